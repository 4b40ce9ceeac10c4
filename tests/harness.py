"""What the tests share: generated media, the real command line, and a real server."""

import io
import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import av
import httpx
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("HUMLENS_TEST_DATA", ROOT.parent / "shared" / "data"))


def need(present, what):
    """Skip a test that lacks something from outside the project, except in CI, where that is a failure."""
    if not present:
        (pytest.fail if os.environ.get("HUMLENS_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")
    return present


def program(name):
    """The path of an outside program."""
    return need(shutil.which(name), name)


def picture(seed, size=(320, 240)):
    """An RGB picture of coloured shapes, unlike that of any other seed."""
    rng = np.random.default_rng(seed)
    palette = [tuple(colour) for colour in rng.integers(0, 256, (5, 3)).tolist()]
    image = Image.new("RGB", size, palette[0])
    draw = ImageDraw.Draw(image)
    for i in range(40):
        corner, extent = rng.uniform(-0.1, 1, 2) * size, rng.uniform(0.05, 0.35, 2) * size
        (draw.ellipse if i % 2 else draw.rectangle)([*corner, *(corner + extent)], palette[i % 5])
    return image


def photo(path, seed, size=(320, 240), **options):
    """Write `picture(seed)`, and return the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture(seed, size).save(path, **options)
    return path


def dng(path, orientation=1, preview=None):
    """A Bayer mosaic of `picture(1)` in linear light, from a camera whose primaries are those of sRGB."""
    light = (np.asarray(picture(1).resize((640, 480))) / 255) ** 2.2
    rows, columns = np.mgrid[:480, :640]
    mosaic = (light[rows, columns, rows % 2 + columns % 2] * 65535).astype(np.uint16)
    xyz_to_srgb = [32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570]
    tags = [
        (274, "H", 1, orientation),
        (33421, "H", 2, (2, 2)),
        (33422, "B", 4, (0, 1, 1, 2)),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50708, "s", 0, "Test camera"),
        (50721, "2i", 9, [part for value in xyz_to_srgb for part in (value, 10000)]),
        (50728, "2I", 3, (1, 1) * 3),
    ]
    with tifffile.TiffWriter(path) as tiff:
        tiff.write(mosaic, photometric="cfa", extratags=tags)
        if preview:
            jpeg = io.BytesIO()
            preview.save(jpeg, "JPEG")
            shape, strips = (preview.height, preview.width, 3), iter([jpeg.getvalue()])
            tiff.write(strips, shape=shape, dtype="u1", compression="zlib", subfiletype=1, rowsperstrip=shape[0])
    if preview:  # tifffile passes coded strips through, but only under the name of a codec that it has
        with tifffile.TiffFile(path, mode="r+b") as tiff:
            tiff.pages[1].tags["Compression"].overwrite(7)
    return path


def xmp(body="", attributes=""):
    """An XMP packet with the usual namespaces declared."""
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        'xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:exif="http://ns.adobe.com/exif/1.0/" '
        f'xmlns:lr="http://ns.adobe.com/lightroom/1.0/" {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


def tone(hz=440, seconds=1.0, rate=48000):
    return (0.3 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


CODECS = {
    ".mp3": "libmp3lame",
    ".flac": "flac",
    ".ogg": "vorbis",
    ".opus": "libopus",
    ".webm": "libopus",
    ".m4a": "aac",
    ".wav": "pcm_s16le",
    ".aiff": "pcm_s16be",
    ".wma": "wmav2",
}


def recording(path, samples=None, rate=48000, **tags):
    """Encode samples, (n,) or (2, n), in the format of the path's suffix, with tags named as in mediafile."""
    samples = tone(rate=rate) if samples is None else samples
    samples = np.ascontiguousarray(np.broadcast_to(samples, (2, np.shape(samples)[-1])), np.float32)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix], rate, {"strict": "experimental"}, bit_rate=128_000)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.sample_rate, frame.pts = rate, 0
        container.mux(stream.encode(frame) + stream.encode(None))
    if tags:
        retag(path, **tags)
    return path


def retag(path, **tags):
    import mediafile

    file = mediafile.MediaFile(path)
    file.update(tags)
    file.save()


def video(path, seed, seconds=2, *, codec="libx264", sound=None, **metadata):
    """A film of `picture(seed)` that begins with a black frame. `sound` is mono samples at 48 kHz."""
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"preset": "ultrafast"} | ({"x265-params": "log-level=none"} if codec == "libx265" else {})
    with av.open(str(path), "w") as container:
        container.metadata.update(metadata)
        stream = container.add_stream(codec, 10, options, width=320, height=240)
        track = None if sound is None else container.add_stream("aac", 48000, layout="mono")
        for image in [Image.new("RGB", (320, 240)), *[picture(seed)] * (10 * seconds - 1)]:
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode(None))
        if track:
            frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            frame.sample_rate, frame.pts = 48000, 0
            container.mux(track.encode(frame) + track.encode(None))
    return path


def babble(seed, seconds, rate=48000):
    """Tones that change five times a second, unlike those of any other seed. A longer one begins with a shorter."""
    pitches = np.random.default_rng(seed).uniform(150, 1500, round(5 * seconds))
    return np.concatenate([tone(hz, 0.2, rate) for hz in pitches])


def names(hits):
    """The file names of hits from Python or from JSON, in order."""
    return [Path(hit["path"] if isinstance(hit, dict) else hit.path).name for hit in hits]


class Cli:
    """The real command line, on one library."""

    def __init__(self, library):
        self.command = [sys.executable, "-m", "humlens", "--library", str(library)]

    def __call__(self, *words, stdin="", env=None, cwd=None):
        return subprocess.run(
            [*self.command, *map(str, words)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            env=os.environ | (env or {}),
            cwd=cwd,
            timeout=600,
        )

    def json(self, *words, **options):
        done = self(*words, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@contextmanager
def serving(library, *, quick=True, **options):
    """Serve on a free loopback port. Yields an httpx client that holds the user's token."""
    from humlens.services.indexer import Indexer
    from humlens.web.server import Server

    scanned = threading.Event()
    server = Server(library, Indexer(library.session, quick=quick, finished=lambda report: scanned.set()), **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        assert scanned.wait(300)
        headers = {"Authorization": f"Bearer {library.token()}"}
        with httpx.Client(base_url=server.local_url, headers=headers, timeout=120, trust_env=False) as client:
            yield client
    finally:
        server.stop()
        thread.join()
