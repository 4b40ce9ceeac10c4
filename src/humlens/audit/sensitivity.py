"""What happens to a feature when pictures lose colour, change in coarseness, or are degraded, turned or scaled."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist

from humlens.audit import statistics
from humlens.audit.collection import Collection, in_threads, stacked
from humlens.audit.features import Feature
from humlens.media.pictures import WORKING_PIXELS, read_picture, to_jpeg
from humlens.progress import Watcher

_SAMPLE = 48


def _zoomed(image: Image.Image, factor: float) -> Image.Image:
    left, top = (side * (1 - 1 / factor) / 2 for side in image.size)
    return image.resize(image.size, Image.Resampling.BICUBIC, (left, top, image.width - left, image.height - top))


def _tiled(image: Image.Image) -> Image.Image:
    small = np.asarray(image.reduce(4))
    margins = [(0, image.height - small.shape[0]), (0, image.width - small.shape[1]), (0, 0)]
    return Image.fromarray(np.pad(small, margins, "wrap"))


def _noisy(image: Image.Image) -> Image.Image:
    pixels = np.asarray(image)
    noise = np.random.default_rng(pixels.sum()).standard_normal(pixels.shape, np.float32)
    return Image.fromarray((pixels + 12.75 * noise + 0.5).clip(0, 255).astype(np.uint8))


CHANGES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "monochrome": lambda image: image.convert("L"),
    "few shades": lambda image: image.quantize(8, Image.Quantize.FASTOCTREE),
    "coarse structure": lambda image: _zoomed(image, 4),
    "medium structure": lambda image: _zoomed(image, 2),
    "fine structure": _tiled,
    "noise": _noisy,
    "JPEG": lambda image: Image.open(io.BytesIO(to_jpeg(image, 20))),
    "rotation by 10°": lambda image: _zoomed(image.rotate(10, Image.Resampling.BICUBIC), 1.25),
    "rotation by 90°": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "half size": lambda image: image.reduce(2),
}


@dataclass(frozen=True)
class Sensitivity:
    """`shift` is how far a changed picture's feature moves, where 1 is as far as to another picture.

    `recognised` is the share of changed pictures that are still nearest their original. Among the changed pictures,
    `varying` elements are left, which have an average `deviation` on the scale of the whole collection.
    """

    shift: float
    recognised: float
    varying: int
    deviation: float


def sensitivities(
    collection: Collection, features: Sequence[Feature], watch: Watcher
) -> dict[str, dict[str, Sensitivity]]:
    """By feature and change, on an even sample of the pictures. A table cannot be computed anew, and is left out."""
    features = [feature for feature in features if feature.extract]
    sample = np.unique(np.linspace(0, len(collection.files) - 1, _SAMPLE).astype(int))
    files = [collection.files[position] for position in sample]

    def values(file: str) -> dict[tuple[str, str], np.ndarray]:
        image = Image.fromarray(read_picture(collection.folder / file, pixels=WORKING_PIXELS))
        pictures = {name: np.asarray(change(image).convert("RGB")) for name, change in CHANGES.items()}
        return {(f.name, name): f.of(pictures[name], f"{file} ({name})") for f in features for name in CHANGES}

    changed = list(in_threads(values, files, "Changing pictures", watch))

    def sensitivity(name: str, change: str) -> Sensitivity:
        whole, labels = collection.matrices[name], [files[0], *(f"{file} ({change})" for file in files)]
        after = stacked(name, [whole[sample[0]], *(each[name, change] for each in changed)], labels)[1:]
        return _compared(statistics.normalised(whole[sample], whole), statistics.normalised(after, whole))

    return {f.name: {change: sensitivity(f.name, change) for change in CHANGES} for f in features}


def _compared(before: np.ndarray, after: np.ndarray) -> Sensitivity:
    distances, live = cdist(after, before, "cityblock"), statistics.varies(after)
    usual = cdist(before, before, "cityblock").sum() / (len(before) * (len(before) - 1))
    nearest = distances <= distances.min(axis=1, keepdims=True)
    return Sensitivity(
        float(distances.diagonal().mean() / usual) if usual else 0.0,
        float((nearest.diagonal() / nearest.sum(axis=1)).mean()),
        int(live.sum()),
        float(after[:, live].std(axis=0).mean()) if live.any() else 0.0,
    )
