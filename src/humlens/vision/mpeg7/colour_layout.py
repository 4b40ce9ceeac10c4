"""Color Layout: the lowest DCT terms of the picture's 8x8 grid of mean colours."""

import numpy as np

from humlens.media.pictures import as_rgb

_DCT = np.cos(np.pi * np.outer(np.arange(8), np.arange(8) + 0.5) / 8) / 2
_DCT[0] /= np.sqrt(2)
_ZIGZAG = ([0, 0, 1, 2, 1, 0], [0, 1, 0, 0, 1, 2])

_LUMA = np.array([0.299, 0.587, 0.114])
_YCBCR = np.array([219 * _LUMA, 224 * 0.564 * ([0, 0, 1] - _LUMA), 224 * 0.713 * ([1, 0, 0] - _LUMA)]) / 256

# The standard's quantisers are piecewise linear: the knees, and the level at each.
_Y_DC = ([0, 64, 96, 160, 192, 256], [0, 8, 16, 48, 56, 64])
_C_DC = ([64, 96, 112, 144, 160, 188], [0, 8, 16, 48, 56, 63])
_AC = ([0, 64, 128, 256], [0, 64, 96, 128])

WEIGHTS = np.array([3, 3, 3, 1, 1, 1, 2, 2, 2, 4, 2, 2], np.float32)
"""What each value's squared difference counts in the distance."""


def color_layout(picture: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    """12 uint8 codes, or DCT terms: six of Y, three of Cb and three of Cr, each in zigzag order from the DC term.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.

    Returns:
        The descriptor.
    """
    terms = (_DCT @ _grid(as_rgb(picture)) @ _DCT.T)[:, _ZIGZAG[0], _ZIGZAG[1]]
    if not quantised:
        return np.concatenate([terms[0], terms[1, :3], terms[2, :3]])
    terms = np.rint(terms)
    dc = [np.interp(terms[i, 0] // 8, *table) for i, table in enumerate((_Y_DC, _C_DC, _C_DC))]
    ac = np.trunc(terms[:, 1:] / [[2], [1], [1]]).clip(-256, 239)
    ac = (np.sign(ac) * np.floor(np.interp(abs(ac), *_AC)) + 132) // 8
    return np.array([dc[0], *ac[0], dc[1], *ac[1, :2], dc[2], *ac[2, :2]]).astype(np.uint8)


def color_layout_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The sum over Y, Cb and Cr of a weighted Euclidean distance.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    squares = np.subtract(first, second, dtype=np.float32) ** 2 * WEIGHTS
    return np.asarray(np.sqrt(np.add.reduceat(squares, [0, 6, 9], axis=-1)).sum(axis=-1))


def _grid(rgb: np.ndarray) -> np.ndarray:
    """The mean Y, Cb and Cr of each cell, rounded down, as (3, 8, 8)."""
    for axis in (0, 1):
        if rgb.shape[axis] < 8:
            rgb = rgb.repeat(8, axis)
    rows, columns = (-(-np.arange(9) * size // 8) for size in rgb.shape[:2])
    bands = np.array([band.sum(axis=0, dtype=np.uint32) for band in np.split(rgb, rows[1:-1])])
    means = np.add.reduceat(bands, columns[:-1], axis=1, dtype=np.float64)
    means /= np.outer(np.diff(rows), np.diff(columns))[..., None]
    return np.asarray(np.floor(means @ _YCBCR.T + [16, 128, 128] + 1e-9)).transpose(2, 0, 1)
