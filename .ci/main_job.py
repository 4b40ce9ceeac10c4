"""The main job with an installed Humlens: serve the demo, wait for indexing, and find the red boat."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    humlens = Path(sys.executable).with_name("humlens")
    command = [humlens, "--library", folder, "serve", "--demo", "--port", "0", "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | {"PYTHONPATH": ""})
    try:
        url, token = server.stdout.readline().split()[-1].split("/?token=")

        def get(path):
            request = urllib.request.Request(url + path, headers={"Authorization": f"Bearer {token}"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as answer:
                return answer.read()

        deadline = time.monotonic() + 300
        while json.loads(get("/api/indexing"))["stage"]:
            assert time.monotonic() < deadline, "indexing did not end"
            time.sleep(0.5)
        assert not json.loads(get("/api/status"))["failures"]
        boat = json.loads(get("/api/search?q=red+boat"))[0]
        assert (boat["name"], boat["confident"]) == ("IMG_0014.jpg", True), boat
        assert get(f"/api/documents/{boat['id']}/thumbnail").startswith(b"\xff\xd8")
        assert len(json.loads(get("/api/search?q=kind:audio"))) == 3
        assert b"Humlens" in get("/")
    finally:
        server.terminate()
        server.wait()
print("The installed package runs the main job.")
