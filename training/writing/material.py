"""What the gate learns from: the embedding model's view of pictures, and which of their patches hold text."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from humlens.media.pictures import WORKING_PIXELS, Picture, reduced
from humlens.vision.embedding.towers import see
from humlens.vision.writing.reading import read_lines
from training.writing.samples import SORTS

_MADE_UP = {"sign": 480, "receipt": 30, "page": 20, "whiteboard": 30, "screenshot": 30}


@dataclass(frozen=True)
class Material:
    """For each picture: its `sort`, the index of its photo, its vector, its tokens, and how much of each patch is text.

    The sort of a real photo is `text`, `none`, or `unclear` if the reader was in doubt.
    """

    sorts: np.ndarray
    photos: np.ndarray
    vectors: np.ndarray
    tokens: np.ndarray
    covered: np.ndarray


def split(data: Path) -> tuple[list[Path], list[Path]]:
    """The photos to learn from, and those that are left for the benchmark."""
    corel, everyday = sorted((data / "corel1k").rglob("*.jpg")), sorted((data / "captions").glob("*.jpg"))
    outdoor = sorted((data / "msrc" / "images").glob("*.jpg"))
    return [*corel[::3], *everyday[::2], *outdoor], [*corel[1::9], *everyday[1::2]]


def labelled(image: Image.Image) -> tuple[str, Image.Image]:
    """The sort of a real photo and the mask of its text, as the reader sees them."""
    picture = Picture(image, *image.size)
    lines, _ = read_lines(picture, lambda pixels: picture)
    mask = Image.new("L", image.size)
    for line in lines:
        ImageDraw.Draw(mask).polygon([(point.real, point.imag) for point in line.box.grown(-2).corners()], 255)
    is_clear = any(line.confidence > 0.85 and len(line.text) > 2 for line in lines)
    return "text" if is_clear else "unclear" if lines else "none", mask


def _pictures(paths: list[Path]) -> Iterator[tuple[str, int, Image.Image, Image.Image]]:
    rng, bare = np.random.default_rng(0), []
    for index, path in enumerate(paths):
        image = Image.open(path).convert("RGB")
        sort, mask = labelled(image)
        bare += [index] * (sort == "none")
        yield sort, index, image, mask
    for sort, count in _MADE_UP.items():
        for index in rng.choice(bare, count):
            scene = Image.open(paths[index]).convert("RGB")
            sample = SORTS[sort](rng, scene.resize((2 * scene.width, 2 * scene.height)))
            yield sort, index, sample.image, sample.mask


def gather(data: Path, cache: Path) -> Material:
    if not cache.exists():
        rows = []
        for sort, index, image, mask in _pictures(split(data)[0]):
            seen = see(np.asarray(reduced(image, WORKING_PIXELS)))
            covered = np.asarray(mask.resize((14, 14), Image.Resampling.BOX)).ravel() / 255
            rows.append((sort, index, seen.vector, seen.tokens.reshape(196, -1).astype(np.float16), covered))
        np.savez(cache, *zip(*rows, strict=True))
    with np.load(cache) as stored:
        return Material(*stored.values())
