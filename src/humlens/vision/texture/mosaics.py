"""Pictures with known regions, and the score of a segmentation against them."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from .grids import Shape, blurred, cells, resampled


def layout(count: int, shape: Shape, random: np.random.Generator, waviness: float = 10) -> np.ndarray:
    """Region numbers for `count` cells around scattered centres, with borders bent by about `waviness` pixels."""
    centres = random.random((1, 2)) * shape
    while len(centres) < count:
        tries = random.random((6, 1, 2)) * shape
        centres = np.vstack([centres, tries[np.linalg.norm(tries - centres, axis=2).min(1).argmax()]])
    bends = blurred(random.standard_normal((2, *cells(shape, 8)), np.float32), random.uniform(2, 5))
    bends = resampled(bends * (waviness / bends.std()), 8, 1, shape)
    y, x = np.indices(shape, np.float32) + bends
    return np.asarray(np.argmin([(y - cy) ** 2 + (x - cx) ** 2 for cy, cx in centres.tolist()], axis=0), np.uint8)


def mosaic(textures: Sequence[np.ndarray], regions: np.ndarray) -> np.ndarray:
    """A picture in which region n shows texture n. The textures are all grey or all RGB, and large enough."""
    height, width = regions.shape
    picture = textures[0][:height, :width].copy()
    for number, texture in enumerate(textures):
        picture[regions == number] = texture[:height, :width][regions == number]
    return picture


def accuracy(found: np.ndarray, truth: np.ndarray) -> float:
    """The share of pixels in the right region (2.12), when each true region is matched with at most one found."""
    overlap = overlaps(found, truth)
    return float(overlap[linear_sum_assignment(overlap, maximize=True)].sum() / truth.size)


def overlaps(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """How many pixels each found region has in each true one."""
    rows, columns = int(found.max()) + 1, int(truth.max()) + 1
    return np.bincount((found.astype(int) * columns + truth).ravel(), minlength=rows * columns).reshape(rows, columns)
