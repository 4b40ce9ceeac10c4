"""Contour Shape: where an outline's dents vanish as it is smoothed, the peaks of its curvature scale space."""

import numpy as np

from humlens.jit import kernel
from humlens.vision.mpeg7.silhouettes import outline, silhouette

PEAKS = 10
POINTS = 256

_HIGHEST, _LEAST_HIGHEST, _LEAST_SHARE = 1.7, 0.09, 0.05
_LOW, _HIGH = np.array([12, 1] * 2), np.array([110, 10] * 2)  # of circularity and eccentricity

# The standard smooths N points by (1, 2, 1) / 4 up to 65,536 times, and gives pass k the height 3.8 (k / N²)^0.6.
# In the spectrum that is a Gaussian, so any height is reached at once; these are 4% apart.
_HEIGHTS = np.geomspace(0.01, _HIGHEST, 128)
_ORDERS = np.fft.fftfreq(POINTS, 1 / POINTS).astype(np.float32)
_SMOOTHING = np.exp(np.maximum(-np.outer((_HEIGHTS / 3.8) ** (1 / 0.6), (np.pi * _ORDERS) ** 2), -30), dtype=np.float32)


def contour_shape(picture: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    """24 uint8 codes, or floats: the outline's circularity and eccentricity, the same once it is smoothed until
    convex, then the place and height of 10 peaks, highest first. Peaks that do not exist have no height.

    A place is a share of the outline, clockwise from the first peak. The code of the first height has 7 bits, and
    each further one is in sevenths of the one before.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.

    Returns:
        The descriptor.
    """
    return of_outline(outline(silhouette(picture), POINTS), quantised=quantised)


def of_outline(points: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    spectra = np.fft.fft(points - points.mean()).astype(np.complex64) * _SMOOTHING
    speed, bend = np.fft.ifft(spectra * _ORDERS), np.fft.ifft(spectra * _ORDERS**2)
    turning = speed.real * bend.real + speed.imag * bend.imag  # has the curvature's sign
    found = _vanishing(turning < -1e-4 * abs(turning).max(axis=1, keepdims=True), np.zeros((PEAKS, 2), np.int64))
    levels, places = found[found[:, 0] > 0].T
    convex = np.fft.ifft(spectra[found[0, 0]])
    lengths = abs(convex - np.roll(convex, 1)).cumsum()
    peaks = np.zeros((PEAKS, 2))
    if len(levels) and _HEIGHTS[levels[0]] >= _LEAST_HIGHEST:
        heights = np.sqrt(_HEIGHTS[levels - 1] * _HEIGHTS[levels])
        rows = np.column_stack([(lengths[places] - lengths[places[0]]) / lengths[-1] % 1, heights])
        peaks[: len(rows)] = rows * (heights >= _LEAST_SHARE * heights[0])[:, None]
    overall = np.array([*_curvature(points), *(_curvature(convex) if peaks.any() else (0, 0))])
    return _codes(overall, peaks) if quantised else np.append(overall, peaks)


def _curvature(points: np.ndarray) -> tuple[float, float]:
    """Circularity, perimeter² / area, and eccentricity, the ratio of the axes of inertia, from Green's theorem."""
    a = points - points.mean()
    b = np.roll(a, -1)
    triangles = (a.conj() * b).imag / 2
    area = max(triangles.sum(), 1e-9)
    centre = triangles @ (a + b) / (3 * area)
    spread = triangles @ (abs(a) ** 2 + abs(b) ** 2 + (a * b.conj()).real) / (6 * area) - abs(centre) ** 2
    stretch = abs(triangles @ (a * a + a * b + b * b) / (6 * area) - centre**2)
    eccentricity = np.sqrt(max(spread + stretch, 1e-3) / max(spread - stretch, 1e-6))
    return min(abs(b - a).sum() ** 2 / area, 1e4), min(eccentricity, 1e3)


def _codes(overall: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    codes = [*np.clip(64 * (overall - _LOW) / (_HIGH - _LOW), 0, 63)]
    before, steps = _HIGHEST, 127
    for place, height in peaks:
        code = min(int(steps * height / before + 0.5), steps) if before else 0
        codes += [int(63 * place + 0.5) if code else 0, code]
        before, steps = before * code / steps, 7
    return np.array(codes).astype(np.uint8)


@kernel
def _vanishing(dented: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """From the smoothest level down, the dents and bulges that the level above lacks: that level, and their middle."""
    count, size = 0, dented.shape[1]
    for level in range(len(dented) - 1, 0, -1):
        row, above = dented[level - 1], dented[level]
        for start in range(size):
            if row[start] == row[start - 1]:
                continue
            length, survives = 1, False
            while row[(start + length) % size] == row[start]:
                length += 1
            for i in range(start - 2, start + length + 2):  # with room to drift
                survives |= above[i % size] == row[start]
            if not survives:
                peaks[count, 0], peaks[count, 1] = level, (start + length // 2) % size
                count += 1
                if count == len(peaks):
                    return peaks
    return peaks


def contour_shape_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The relative differences of circularity and eccentricity, plus the cost of the best match of the peaks.

    One of the two highest peaks of each outline is laid on one of the other's, mirrored or not. From the highest
    down, each peak then takes the nearest free one within a tenth of the outline. Unmatched ones cost their height.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    first, second = np.broadcast_arrays(first, second)
    a, b = (_LOW[:2] + (codes[..., :2] + 0.5) * (_HIGH - _LOW)[:2] / 64 for codes in (first, second))
    (x, heights), (y, others) = _peaks(first.reshape(-1, 24)), _peaks(second.reshape(-1, 24))
    x = np.stack([x - x[i] for i in (0, 1) for _ in range(4)], axis=1)
    y = np.stack([side * (y - y[i]) for _ in range(2) for i in (0, 1) for side in (1, -1)], axis=1)
    free, cost = others[:, None].repeat(8, axis=1), np.zeros(x.shape[1:], np.float32)
    for place, height in zip(x, heights, strict=True):
        along = abs(y - place - np.rint(y - place))
        gaps = np.where((along < 0.1) & (free > 0) & (height > 0), np.sqrt(along**2 + (free - height) ** 2), np.inf)
        gap = gaps.min(axis=0)
        cost += np.where(np.isfinite(gap), gap, height)
        taken = (gaps == gap) & np.isfinite(gap)
        free[taken & (taken.cumsum(axis=0, dtype=np.uint8) == 1)] = 0
    matched = (cost + free.sum(axis=0)).min(axis=0).reshape(first.shape[:-1])
    return np.asarray(matched + (abs(a - b) / np.maximum(a, b)) @ [0.3, 0.4])


def _peaks(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Places and heights, each as (peaks, descriptors)."""
    ratios = codes[:, 5::2].T / np.array([[127 / _HIGHEST]] + [[7]] * (PEAKS - 1), np.float32)
    return codes[:, 4::2].T / np.float32(63), ratios.cumprod(axis=0)
