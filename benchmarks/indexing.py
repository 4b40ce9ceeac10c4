"""The quick pass on 12 MP JPEGs, beside Pillow's bare draft decode and thumbnail.

python benchmarks/indexing.py PHOTOS [COUNT]

Each JPEG is a mosaic of the photos in a folder, so it has real detail at every pixel, and the size of a phone's.
"""

import io
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from measure import cpu_clock, seconds
from PIL import Image

from humlens import Library


def write_photos(samples: list[Path], folder: Path, count: int) -> list[Path]:
    rng, paths = random.Random(0), [folder / f"{i}.jpg" for i in range(count)]
    tiles = [Image.open(path).convert("RGB").resize((504, 378)) for path in rng.sample(samples, min(len(samples), 200))]
    exif, mosaics = Image.Exif(), []
    exif.update({0x010F: "Maker", 0x0110: "Camera", 0x8769: {0x9003: "2024:01:28 18:58:08"}})
    for _ in range(10):
        mosaic, buffer = Image.new("RGB", (4032, 3024)), io.BytesIO()
        for cell in range(64):
            mosaic.paste(rng.choice(tiles), (cell % 8 * 504, cell // 8 * 378))
        mosaic.save(buffer, "JPEG", quality=92, exif=exif)
        mosaics.append(buffer.getvalue())
    for i, path in enumerate(paths):
        data = bytearray(mosaics[i % 10])
        data[data.index(b"\xff\xdb\x00\x43") + 5] = 1 + i // 10  # another DC step makes it another picture
        path.write_bytes(data)
    return paths


def bare(paths: list[Path]) -> None:
    for path in paths:
        with Image.open(path) as image:
            image.draft("RGB", (256, 256))
            image.thumbnail((256, 256))
            image.save(io.BytesIO(), "JPEG")


def main(samples: str, count: str = "400") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "photos")).mkdir()
        paths = write_photos(sorted(Path(samples).rglob("*.jpg")), folder, int(count))
        peer = seconds(lambda: bare(paths), repeat=1, clock=cpu_clock)
        with Library(Path(scratch, "library")) as library:
            start = time.perf_counter()
            ours = seconds(lambda: library.add(folder, quick=True), repeat=1, clock=cpu_clock)
            wall = time.perf_counter() - start
            largest_worker = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
            assert library.status().documents == len(paths)
        print(f"{len(paths)} JPEGs of {paths[0].stat().st_size / 1e6:.1f} MB")
    print(f"Pillow   {1000 * peer / len(paths):.1f} CPU ms each")
    print(f"Humlens  {1000 * ours / len(paths):.1f} CPU ms each, start-up included: {ours / peer:.2f}x")
    print(f"cores busy {ours / wall:.2f}; largest worker {largest_worker >> 10} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
