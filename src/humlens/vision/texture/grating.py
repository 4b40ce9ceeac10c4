"""Grating cells (2.4.3), and the histogram equalisation that makes the enhanced operator (2.4.4)."""

import math

import numpy as np

from humlens.jit import fast_kernel

from .device import on_host
from .simple_cells import SEMI_SATURATION, Contrast

THRESHOLD = 0.9
"""ρ"""
SPREAD = 5
"""β: the subunits are summed over β·σ (2.10)."""
_LEAST_CONTRAST = 0.005  # without it, a blank satisfies 2.9 with 0 ≥ 0
_SAMPLES = 4  # in each half wavelength


def equalisation(counts: np.ndarray) -> np.ndarray:
    """Equation 2.11 as a table from grey level to a value in [0, 1], given the picture's histogram."""
    return np.asarray(np.cumsum(counts) / counts.sum(), np.float32)


def subunits(contrast: Contrast) -> np.ndarray:
    """q(θ) + q(θ + π) of equation 2.9: 1 where six half periods in a row excite on and off cells in turn."""
    distances = ((np.arange(6 * _SAMPLES) + 0.5) / _SAMPLES - 3) * contrast.wavelength / contrast.step / 2
    rows, columns = contrast.inside
    y = rows.start - distances * math.sin(contrast.orientation)
    x = columns.start + distances * math.cos(contrast.orientation)
    active = np.empty((rows.stop - rows.start, columns.stop - columns.start), np.float32)
    places, parts = np.divmod(np.column_stack([y, x]), 1)
    work = np.empty((6, active.shape[1]), np.float32)
    _subunits(on_host(contrast.values), places.astype(np.intp), parts.astype(np.float32), work, active)
    return active


@fast_kernel
def _subunits(contrast: np.ndarray, places: np.ndarray, parts: np.ndarray, work: np.ndarray, out: np.ndarray) -> None:
    """A row at a time, so that the loops vectorise. The firing rate rises with contrast, so it is taken last."""
    on, off = work[0], work[1]  # M of this interval, for centre-on and centre-off cells
    width, zero, half = out.shape[1], np.float32(0), np.float32(SEMI_SATURATION)
    for row in range(len(out)):
        for n in range(6):
            for i in range(width):
                on[i] = off[i] = zero
            for k in range(n * _SAMPLES, (n + 1) * _SAMPLES):
                upper, lower = (
                    contrast[row + places[k, 0], places[k, 1] :],
                    contrast[row + places[k, 0] + 1, places[k, 1] :],
                )
                down, right = parts[k, 0], parts[k, 1]
                for i in range(width):
                    top = upper[i] + right * (upper[i + 1] - upper[i])
                    value = top + down * (lower[i] + right * (lower[i + 1] - lower[i]) - top)
                    on[i], off[i] = max(on[i], value), max(off[i], -value)
            for side in range(2):  # θ and θ + π want opposite cells in each interval
                found, least, most = work[(n + side) % 2], work[2 + side], work[4 + side]
                for i in range(width):
                    least[i] = min(least[i], found[i]) if n else found[i]
                    most[i] = max(most[i], found[i]) if n else found[i]
        for side in range(2):
            least, most, result = work[2 + side], work[4 + side], out[row]
            for i in range(width):
                even = least[i] * (most[i] + half) >= np.float32(THRESHOLD) * most[i] * (least[i] + half)
                result[i] = (result[i] if side else zero) + np.float32(even & (most[i] > np.float32(_LEAST_CONTRAST)))
