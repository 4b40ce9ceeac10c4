"""What the moments of a minute of 1080p cost, beside embedding one frame a second. On one thread, in CPU time.

python benchmarks/moments.py PHOTOS FOLDER [--alone]

The videos are made from the photos, and kept in FOLDER. `--alone` leaves out the peer.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import av
import numpy as np
from measure import seconds
from PIL import Image

from humlens.analysers import melody, moments
from humlens.media.subject import Subject
from humlens.vision.embedding.towers import see

WIDTH, HEIGHT, RATE = 1920, 1080, 30
ENCODED_SECONDS, SHOT_SECONDS = 15, 5
VIDEOS = {
    # Whether the camera moves, the sensor's noise in levels, and the encoder's settings.
    "phone": (True, 3, {"g": "30", "b": "17M", "bf": "0", "sc_threshold": "0"}),
    "edited": (True, 0, {"crf": "23"}),
    "still phone": (False, 3, {"g": "30", "b": "10M", "bf": "0", "sc_threshold": "0"}),
    "still edited": (False, 0, {"crf": "23"}),
}


def frames(photos: list[Path], moving: bool, noise: int) -> Iterator[av.VideoFrame]:
    """Pans over photos, each four of them side by side so that there is fine detail."""
    rng = np.random.default_rng(0)
    grain = rng.normal(0, noise, (HEIGHT + 64, WIDTH + 64)).astype(np.int16)
    for shot in range(ENCODED_SECONDS // SHOT_SECONDS):
        if moving or not shot:
            tiles = [Image.open(photos[i]).convert("RGB").resize((1600, 600)) for i in rng.choice(len(photos), 4)]
            wide = av.VideoFrame.from_ndarray(np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])]), "rgb24")
            luma, *chroma = wide.reformat(format="yuv444p").to_ndarray()
            chroma = [plane[::2, ::2] for plane in chroma]
        for index in range(SHOT_SECONDS * RATE):
            left, (x, y) = 8 * index * moving, rng.integers(0, 64, 2)
            noisy = (luma[:HEIGHT, left : left + WIDTH] + grain[y : y + HEIGHT, x : x + WIDTH]).clip(0, 255)
            colours = [plane[: HEIGHT // 2, left // 2 : (left + WIDTH) // 2].reshape(-1, WIDTH) for plane in chroma]
            yield av.VideoFrame.from_ndarray(np.vstack([noisy.astype(np.uint8), *colours]), "yuv420p")


def write(path: Path, photos: list[Path], moving: bool, noise: int, options: dict[str, str]) -> None:
    """A quarter of a minute is encoded, and repeated without encoding."""
    part = path.with_suffix(".part.mp4")
    with av.open(str(part), "w") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "superfast", **options}, width=WIDTH, height=HEIGHT)
        for frame in frames(photos, moving, noise):
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    sound = ["-f", "lavfi", "-i", "anoisesrc=d=60:c=pink", "-c:v", "copy"]
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "3", "-i", part, *sound, path], check=True)
    part.unlink()


def each_second(path: Path) -> None:
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        for index, frame in enumerate(container.decode(video=0)):
            if index % RATE == 0:
                see(frame.reformat(512, 288, "rgb24").to_ndarray())


def measure(name: str, path: Path, with_peer: bool) -> None:
    with Subject(path) as subject:
        start = time.process_time()
        count = len(moments.analyse(subject).segments)
        ours = time.process_time() - start
        sound = seconds(lambda: melody.analyse(subject), repeat=1, clock=time.process_time)
    line = f"{name}, {path.stat().st_size / 7.5e6:.0f} Mbit/s: {count} moments in {ours:.2f} s, melody {sound:.2f} s"
    if with_peer:
        peer = seconds(lambda: each_second(path), repeat=1, clock=time.process_time)
        line += f"; a frame a second {peer:.1f} s: {peer / ours:.0f}x"
    print(line)


def main(photos: str, folder: str, *options: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = {name: Path(folder, f"{name}.mp4") for name in VIDEOS}
    for name, path in paths.items():
        if not path.exists():
            write(path, sorted(Path(photos).rglob("*.jpg")), *VIDEOS[name])
    with Subject(paths["still edited"]) as subject:  # loads the models
        moments.analyse(subject)
        melody.analyse(subject)
    for name, path in paths.items():
        measure(name, path, "--alone" not in options)


if __name__ == "__main__":
    main(*sys.argv[1:])
