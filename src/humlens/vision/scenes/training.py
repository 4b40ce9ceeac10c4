"""Learning classes from labelled pixels, for both methods at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from humlens.errors import UsageError
from humlens.learn.hierarchy import HierarchicalSOM
from humlens.media.pictures import as_rgb, reduced
from humlens.media.regions import Region, region_pixels
from humlens.text import clean_name

from . import published
from .models import SceneModel
from .parts import appearance, region_vector
from .patches import FEATURES, SIDE, patch_features, views

UNLABELLED = 255
MOST_CLASSES = 200

_RIDGE = 0.005  # beside features of unit variance
_PRIOR_PATCHES = 200  # few examples get a stronger ridge
_RARITY = 0.3  # regression slights rare classes, so this much of their log prior is given back
_SHARPNESS = 8.0  # turns the regression's values, which lie around 0 to 1, into log odds
_VECTORS_FROM_A_PICTURE = 120
_VECTORS_OF_A_CLASS = 3000
_ALIKE = 0.5
_COLOUR_GAIN = 5.0  # three colour values would drown among 64 of texture


def class_shares(mask: np.ndarray, size: tuple[int, int], classes: int) -> np.ndarray:
    """The share of each class in each cell of a grid of (columns, rows), as (cells, classes)."""
    shares = np.zeros((size[0] * size[1], classes), np.float32)
    for label in np.unique(mask[mask < classes]):
        inside = Image.fromarray((mask == label).astype(np.float32))
        shares[:, label] = np.asarray(inside.resize(size, Image.Resampling.BOX)).ravel()
    return shares


@dataclass
class Lessons:
    """What is kept of the examples: the sums of a regression on patches, and a sample of texture vectors."""

    classes: int
    squares: np.ndarray = field(default_factory=lambda: np.zeros((FEATURES + 1, FEATURES + 1)))
    products: np.ndarray = field(default_factory=lambda: np.zeros((FEATURES + 1, 1)))
    vectors: list[tuple[int, np.ndarray]] = field(default_factory=list)

    def add_patches(self, features: np.ndarray, shares: np.ndarray) -> None:
        """A patch counts by as much of it as is labelled."""
        rows = np.hstack([features.reshape(-1, FEATURES), np.ones((len(shares), 1))], dtype=np.float32)
        weighted = rows * np.sqrt(shares.sum(1, keepdims=True))
        self.squares += weighted.T @ weighted
        self.products = self.products + rows.T @ shares

    def add_textures(self, vectors: np.ndarray, mask: np.ndarray) -> None:
        shares = class_shares(mask, (vectors.shape[1], vectors.shape[0]), self.classes)
        random = np.random.default_rng(len(self.vectors))
        for label in np.flatnonzero(shares.max(0) > 0.9).tolist():
            pure = vectors.reshape(len(shares), -1)[shares[:, label] > 0.9]
            self.vectors.append((label, random.permutation(pure)[:_VECTORS_FROM_A_PICTURE]))

    def __add__(self, other: "Lessons") -> "Lessons":
        sums = self.squares + other.squares, self.products + other.products
        return Lessons(self.classes, *sums, self.vectors + other.vectors)

    def regression(self) -> dict[str, np.ndarray]:
        """Ridge regression of the classes' shares on standardised features."""
        total = self.squares[-1, -1]
        mean, targets = self.squares[-1, :-1] / total, self.products[-1] / total
        covariance = self.squares[:-1, :-1] / total - np.outer(mean, mean)
        penalty = (_RIDGE + _PRIOR_PATCHES / total) * np.diag(np.maximum(np.diag(covariance), 1e-4))
        weights = np.linalg.solve(covariance + penalty, self.products[:-1] / total - np.outer(mean, targets))
        bias = targets - mean @ weights - _RARITY / _SHARPNESS * np.log(targets + 0.01)
        return {"weights": (_SHARPNESS * weights).astype(np.float32), "bias": (_SHARPNESS * bias).astype(np.float32)}

    def maps(self) -> dict[str, np.ndarray]:
        """The hierarchical map, on as many vectors of each class."""
        random, labels = np.random.default_rng(0), sorted({label for label, _ in self.vectors})
        if not labels:
            raise UsageError("No labelled region is large enough to learn from. Label at least 8x8 pixels.")
        pooled = (np.vstack([vectors for label, vectors in self.vectors if label == wanted]) for wanted in labels)
        samples = [random.permutation(vectors)[:_VECTORS_OF_A_CLASS] for vectors in pooled]
        vectors = np.vstack(samples)
        scale = 1 / (vectors.std(0) + 0.003)
        scale[-3:] *= _COLOUR_GAIN
        som = HierarchicalSOM().fit(vectors * scale, np.repeat(labels, [len(sample) for sample in samples]))
        return SceneModel.arrays_of(som) | {"scale": scale.astype(np.float32)}


def train_scenes(
    examples: Iterable[tuple[np.ndarray, np.ndarray]], classes: Sequence[str], *, method: str = "default"
) -> SceneModel:
    """Learn classes from labelled pictures.

    Args:
        examples: Pictures, each with a mask of its size that holds positions in `classes`, or 255 for unlabelled.
        classes: The names of the classes.
        method: With `published` the model serves only that method, and needs no embedding model. Otherwise it serves
            both.

    Returns:
        The model.
    """
    classes = [clean_name(name, "class") for name in classes]
    if not 2 <= len(set(classes)) == len(classes) <= MOST_CLASSES:
        raise UsageError(f"Training needs from 2 to {MOST_CLASSES} classes, each with a name of its own.")
    lessons, seen = Lessons(len(classes)), set()
    for picture, mask in examples:
        if np.shape(mask) != np.shape(picture)[:2] or np.asarray(mask).dtype.kind not in "iub":
            raise UsageError(f"A mask is whole numbers of its picture's size, {np.shape(picture)[:2]}.")
        image = reduced(Image.fromarray(as_rgb(picture)), published.PIXELS)
        mask = np.where((mask >= 0) & (mask < len(classes)), mask, UNLABELLED).astype(np.uint8)
        picture, mask = (
            np.asarray(image),
            np.asarray(Image.fromarray(mask).resize(image.size, Image.Resampling.NEAREST)),
        )
        seen |= set(np.unique(mask).tolist())
        lessons.add_textures(published.texture_vectors(picture), mask)
        for view in views(*mask.shape) if method == "default" else ():
            shares = class_shares(view.of(mask), (SIDE, SIDE), len(classes))
            lessons.add_patches(patch_features(view.of(picture)), shares)
    if missing := [name for label, name in enumerate(classes) if label not in seen]:
        raise UsageError(f"No pixel is labelled '{missing[0]}'. Label some, or leave the class out.")
    return SceneModel(tuple(classes), lessons.maps() | (lessons.regression() if method == "default" else {}))


def boxes_as_masks(
    tagged: Sequence[tuple[np.ndarray, Sequence[tuple[int, Region]]]], other: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Examples from pictures with labelled boxes, in fractions. Pictures without any show what `other` is.

    A box also holds background, and people tag one piece of a wall and not the rest. So only what looks like the
    middle of its box is labelled, and only what looks unlike every box is `other`.
    """
    seen = [appearance(patch_features(picture)) for picture, _ in tagged]
    middles = [
        [region_vector(patches, (x + w / 4, y + h / 4, w / 2, h / 2)) for _, (x, y, w, h) in boxes]
        for patches, (_, boxes) in zip(seen, tagged, strict=True)
    ]
    every = np.array([middle for own in middles for middle in own])
    for (picture, boxes), patches, own in zip(tagged, seen, middles, strict=True):
        height, width = picture.shape[:2]
        cells = np.ix_(np.arange(height) * SIDE // height, np.arange(width) * SIDE // width)
        likeness = (patches @ every.T).max(2)
        mask = np.where(likeness <= max(_ALIKE, likeness.min()), other, UNLABELLED).astype(np.uint8)[cells]
        for (label, box), middle in zip(boxes, own, strict=True):
            left, top, across, down = region_pixels(box, width, height)
            window = slice(top, top + max(down, 1)), slice(left, left + max(across, 1))
            mask[window][(patches @ middle > _ALIKE)[cells][window]] = label
        yield picture, mask
