"""Edge Histogram: the shares of five kinds of edge in each of 4x4 parts of the picture."""

import math

import numpy as np
from PIL import Image

from humlens.vision.mpeg7.common import city_block, mean_grey

_BLOCKS = 1100
_THRESHOLD = 11
_LEAST_SIDE = 70

# Vertical, horizontal, 45 degrees, 135 degrees and undirected, over a block's four quarters in reading order.
_ROOT2 = math.sqrt(2)
_FILTERS = np.array([[1, -1, 1, -1], [1, 1, -1, -1], [_ROOT2, 0, 0, -_ROOT2], [0, _ROOT2, -_ROOT2, 0], [2, -2, -2, 2]])
LEVELS = np.array(
    [
        [0.010867, 0.057915, 0.099526, 0.144849, 0.195573, 0.260504, 0.358031, 0.530128],
        [0.012266, 0.069934, 0.125879, 0.182307, 0.243396, 0.314563, 0.411728, 0.564319],
        [0.004193, 0.025852, 0.046860, 0.068519, 0.093286, 0.123490, 0.161505, 0.228960],
        [0.004174, 0.025924, 0.046232, 0.067163, 0.089655, 0.115391, 0.151904, 0.217745],
        [0.006778, 0.051667, 0.108650, 0.166257, 0.224226, 0.285691, 0.356375, 0.450972],
    ]
)
"""The share that each of the eight codes stands for, for each kind of edge."""


def _groups() -> np.ndarray:
    """From the 16 parts to themselves, to five times their mean, and to the means of 13 groups of four."""
    parts = np.eye(16, dtype=np.float32).reshape(4, 4, 16)
    squares = [parts[y : y + 2, x : x + 2].mean(axis=(0, 1)) for y, x in ((0, 0), (0, 2), (2, 0), (2, 2), (1, 1))]
    return np.vstack([*parts, 5 * parts.mean(axis=(0, 1)), parts.mean(axis=0), parts.mean(axis=1), *squares])


GROUPS = np.kron(_groups(), np.eye(5, dtype=np.float32)).T


def edge_histogram(picture: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    """80 uint8 codes from 0 to 7, or shares: five kinds of edge for each part, the parts in reading order.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.

    Returns:
        The descriptor.
    """
    grey = mean_grey(picture)
    if min(grey.shape) < _LEAST_SIDE:
        size = [min(round(side * _LEAST_SIDE / min(grey.shape)), max(side, 4096)) for side in grey.shape[::-1]]
        grey = np.asarray(Image.fromarray(grey).resize((size[0], size[1]), Image.Resampling.BILINEAR))
    height, width = grey.shape
    half = max(min(math.isqrt(height * width // _BLOCKS), height // 4, width // 4) // 2, 1)
    rows, columns = height // (2 * half), width // (2 * half)
    grey = grey[: 2 * half * rows, : 2 * half * columns]
    sums = grey.reshape(2 * rows, half, -1).sum(axis=1, dtype=np.int32).reshape(2 * rows, -1, half).sum(axis=2)
    quarters = sums.reshape(rows, 2, columns, 2).transpose(0, 2, 1, 3).reshape(rows, columns, 4)
    strengths = abs(quarters @ _FILTERS.T)
    kinds = np.where(strengths.max(axis=2) < _THRESHOLD * half**2, 5, strengths.argmax(axis=2))
    parts = (np.arange(rows) * 8 * half // height)[:, None] * 4 + np.arange(columns) * 8 * half // width
    counts = np.bincount((parts * 6 + kinds).ravel(), minlength=96).reshape(16, 6)
    shares = counts[:, :5] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    if not quantised:
        return np.asarray(shares.ravel())
    return np.asarray((shares[..., None] > (LEVELS[:, 1:] + LEVELS[:, :-1]) / 2).sum(axis=2), np.uint8).ravel()


def edge_histogram_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The city-block distance of the 80 local, 5 global and 65 semi-global shares that the codes stand for.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    levels, kinds = LEVELS.astype(np.float32).ravel(), np.arange(80, dtype=np.uint8) % 5 * 8
    return city_block(levels[first + kinds] @ GROUPS, levels[second + kinds] @ GROUPS)
