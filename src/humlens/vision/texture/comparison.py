"""The features that the dissertation compares its own with (2.2.1, 2.7). Each takes a grey uint8 tile.

They are statistics of a window, of which the dissertation gives no size. It is 40 pixels here, moved in steps of 8.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import uniform_filter
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern

from .grids import cells

STEP = 8
_WINDOW = 5  # steps
_FUZZINESS = 75
_GREY_LEVELS = 16


def lbp(grey: np.ndarray) -> np.ndarray:
    """The joint histogram of the uniform, rotation-invariant patterns (P, R) = (8, 1) and (16, 2.4): 180 bins."""
    padded = np.pad(grey, 3, "symmetric")
    near, far = (local_binary_pattern(padded, p, r, "uniform")[3:-3, 3:-3] for p, r in ((8, 1), (16, 2.4)))
    return _histogram(np.eye(10, dtype=np.float32)[near.astype(int)], np.eye(18, dtype=np.float32)[far.astype(int)])


def fuzzy_lbp(grey: np.ndarray) -> np.ndarray:
    """The 3×3 patterns, with each bit true to a degree that goes from 0 to 1 as its difference goes from −75 to 75."""
    around = sliding_window_view(np.pad(grey, 1, "symmetric").astype(np.float32), (3, 3)).reshape(*grey.shape, 9)
    degrees = (0.5 + (around[..., [0, 1, 2, 5, 8, 7, 6, 3]] - around[..., 4:5]) / (2 * _FUZZINESS)).clip(0, 1)
    bits = np.stack([1 - degrees, degrees], -1)
    while bits.shape[2] > 2:  # from 8 bits to 4 pairs to 2 nibbles
        bits = (bits[:, :, ::2, :, None] * bits[:, :, 1::2, None, :]).reshape(*grey.shape, bits.shape[2] // 2, -1)
    return _histogram(bits[:, :, 0], bits[:, :, 1])


def gmrf(grey: np.ndarray, orders: Sequence[int]) -> np.ndarray:
    """For each order, the least-squares weights of a symmetric Gaussian Markov random field and its residual spread.

    Order n holds the n nearest rings of neighbours, so orders 1 to 7 give 73 values.
    """
    half = [(y, x) for y in range(6) for x in range(-5, 6) if (y, x) > (0, 0)]
    half.sort(key=lambda offset: offset[0] ** 2 + offset[1] ** 2)
    counts = np.cumsum(np.unique([y * y + x * x for y, x in half], return_counts=True)[1])[np.array(orders) - 1]
    around = sliding_window_view(np.pad(grey / np.float32(255) - 0.5, 5, "symmetric"), (11, 11))
    pairs = [around[..., 5 + y, 5 + x] + around[..., 5 - y, 5 - x] for y, x in half[: counts.max()]]
    terms = np.stack([np.ones(grey.shape, np.float32), around[..., 5, 5], *pairs], -1)
    moments = _mean_products(terms, terms).astype(np.float64)
    covariance = moments[..., 1:, 1:] - moments[..., 1:, :1] * moments[..., :1, 1:] + 1e-5 * np.eye(len(pairs) + 1)
    values = []
    for count in counts:
        target = covariance[..., 1 : count + 1, :1]
        weights = np.linalg.solve(covariance[..., 1 : count + 1, 1 : count + 1], target)
        residual = covariance[..., 0, :1] - (weights * target).sum(-2)
        values += [weights[..., 0], np.sqrt(residual.clip(0))]
    return np.moveaxis(np.concatenate(values, -1, dtype=np.float32), -1, 0)


def glcm(grey: np.ndarray) -> np.ndarray:
    """Contrast, homogeneity, energy and correlation of 16 grey levels at distance 1, for each of four directions."""
    rows, columns = cells(grey.shape, STEP)
    margin, side = _WINDOW // 2 * STEP, _WINDOW * STEP
    padded = np.pad(grey // (256 // _GREY_LEVELS), (margin, margin + STEP), "symmetric")
    angles, values = np.arange(4) * np.pi / 4, []
    for y in range(0, rows * STEP, STEP):
        windows = (padded[y : y + side, x : x + side] for x in range(0, columns * STEP, STEP))
        matrices = np.concatenate([graycomatrix(w, [1], angles, _GREY_LEVELS, symmetric=True) for w in windows], 2)
        contrast, *others = (
            graycoprops(matrices, name) for name in ("contrast", "homogeneity", "energy", "correlation")
        )
        values.append(np.hstack([np.sqrt(contrast) / 4, *others]))
    return np.moveaxis(np.array(values, np.float32), -1, 0)


def _histogram(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    joint = _mean_products(one, other).clip(0)
    return np.moveaxis(joint.reshape(*joint.shape[:2], -1), -1, 0)


def _mean_products(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Each window's mean of the outer product of two vectors that every pixel has."""
    rows, columns = cells(one.shape, STEP)

    def blocks(vectors: np.ndarray) -> np.ndarray:
        whole = np.pad(vectors, [(0, -vectors.shape[0] % STEP), (0, -vectors.shape[1] % STEP), (0, 0)], "symmetric")
        return whole.reshape(rows, STEP, columns, STEP, -1).swapaxes(1, 2).reshape(rows, columns, STEP**2, -1)

    return np.asarray(uniform_filter(blocks(one).mT @ blocks(other) / STEP**2, _WINDOW, axes=(0, 1)))
