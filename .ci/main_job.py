"""The main job with an installed Humlens: serve photos, music and video, wait for indexing, find and play them.

The arguments are the command that starts Humlens. Without any it is the `humlens` beside this Python.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import av
import numpy as np
import pillow_heif
from PIL import Image

from humlens.demo import write_demo


def write_media(home):
    """The demo collection, with what phones and shops deliver: a HEIC, an MP3 and an HEVC video with sound."""
    write_demo(home)
    pillow_heif.from_pillow(Image.open(home / "Pictures" / "IMG_0006.jpg")).save(home / "Pictures" / "coffee.heic")
    samples = np.sin(np.arange(96_000, dtype=np.float32) / 20)[None]
    for path, codec in ((home / "Music" / "tone.mp3", "libmp3lame"), (home / "Pictures" / "film.mov", "aac")):
        with av.open(str(path), "w") as container:
            sound = container.add_stream(codec, 48_000, layout="mono")
            if path.suffix == ".mov":
                film = container.add_stream("libx265", 10, {"x265-params": "log-level=none"}, width=320, height=240)
                still = Image.open(home / "Pictures" / "IMG_0013.jpg")
                for _ in range(20):
                    container.mux(film.encode(av.VideoFrame.from_image(still)))
                container.mux(film.encode(None))
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            container.mux(sound.encode(frame) + sound.encode(None))


def use(url, token):
    def get(path, **headers):
        request = urllib.request.Request(url + path, headers={"Authorization": f"Bearer {token}", **headers})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as answer:
            return answer.read()

    deadline = time.monotonic() + 1200
    while json.loads(get("/api/indexing"))["stage"]:
        assert time.monotonic() < deadline, "indexing did not end"
        time.sleep(0.5)
    status = json.loads(get("/api/status"))
    assert (status["failures"], status["kinds"]) == ([], {"photo": 16, "audio": 4, "video": 1}), status
    unfinished = [name for name, part in status["analysis"].items() if part["done"] != part["total"]]
    assert unfinished == ["faces"], status  # whose models it is not given
    boat = json.loads(get("/api/search?q=red+boat"))[0]
    assert (boat["name"], boat["confident"]) == ("IMG_0014.jpg", True), boat
    assert get(f"/api/documents/{boat['id']}/thumbnail").startswith(b"\xff\xd8")
    assert json.loads(get("/api/search?hum=E+E+F+G+G+F+E+D+C+C+D+E"))[0]["title"] == "Ode to Joy"
    for hit in json.loads(get("/api/search?q=^kind:photo")):
        assert len(get(f"/api/documents/{hit['id']}/content", Range="bytes=4-11")) == 8, hit
        assert len(get(f"/api/documents/{hit['id']}/stream")) > 10_000, hit
    assert json.loads(get("/sparql?query=ASK%7B%3Fd+a+hl:Video%7D"))["boolean"]
    assert b"Humlens" in get("/")
    assert "/api/search" in json.loads(get("/openapi.json"))["paths"]


with tempfile.TemporaryDirectory() as name:
    home = Path(name)
    write_media(home)
    command = [*(sys.argv[1:] or [Path(sys.executable).with_name("humlens")]), "--library", home / "library"]
    command += ["serve", home / "Pictures", home / "Music", "--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONPATH": "", "HUMLENS_FACE_MODEL": os.devnull}  # the job needs no faces
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
    try:
        use(*server.stdout.readline().split()[-1].split("/?token="))
    finally:
        server.terminate()
        server.wait()
print(f"The main job runs on Python {sys.version.split()[0]} with PyAV {av.__version__}.")
