"""Whether two files hold the same recording, although one was re-encoded, made louder, trimmed or continued."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 8000
_SECONDS = 20
_WINDOW, _HOP = 4096, 800  # frames overlap widely, so that a shift by half a hop changes little
_BANDS = 24
_EDGES_HZ = np.geomspace(100, 3000, _BANDS + 2)
_HZ = np.fft.rfftfreq(_WINDOW, 1 / RATE)
_FILTERS = np.array([np.interp(_HZ, _EDGES_HZ[band : band + 3], [0, 1, 0]) for band in range(_BANDS)], np.float32)

_SAME_LENGTH_FRAMES = 3  # encoders pad differently
_LEAST_OVERLAP_FRAMES = 15
_SAME_SPECTRUM = 0.97  # the cosine between the mean spectra
_SAME_COURSE = 0.9  # the correlation between their changes over time
_STEADY = 0.02  # a sound that changes by less than this share of its level has no course to compare


def opening(blocks: Iterable[np.ndarray]) -> bytes:
    """A coarse spectrogram of the first 20 seconds of mono blocks at `RATE`: 24 bytes for each tenth of a second."""
    samples = np.zeros(0, np.float32)
    for block in blocks:
        samples = np.concatenate([samples, block])[: _SECONDS * RATE]
        if len(samples) == _SECONDS * RATE:
            break
    samples = np.trim_zeros(samples, "b")  # some programs fill a file with silence before they copy into it
    samples = np.pad(samples, (0, max(_WINDOW - len(samples), 0)))
    frames = sliding_window_view(samples, _WINDOW)[::_HOP] * np.hanning(_WINDOW)
    loudness = (abs(np.fft.rfft(frames)) ** 2 @ _FILTERS.T) ** 0.25
    return bytes(np.rint(255 * loudness / max(loudness.max(), 1e-9)).astype(np.uint8).tobytes())


def is_edit_of(new: bytes, old: bytes) -> bool:
    """Whether two openings agree as they are, or in half of the shorter once one of them is shifted."""
    one, other = (np.frombuffer(data, np.uint8).reshape(-1, _BANDS).astype(float) for data in (new, old))
    shorter = min(len(one), len(other))
    same_length = abs(len(one) - len(other)) <= _SAME_LENGTH_FRAMES
    if same_length and _agree(one[:shorter], other[:shorter], steady_counts=True):
        return True
    least = max(shorter // 2, _LEAST_OVERLAP_FRAMES)
    for whole, part in ((one, other), (other, one)):
        for start in range(len(whole)):
            overlap = min(len(whole) - start, len(part))
            if overlap >= least and _agree(whole[start : start + overlap], part[:overlap], steady_counts=False):
                return True
    return False


def _agree(one: np.ndarray, other: np.ndarray, *, steady_counts: bool) -> bool:
    if len(one) > 4:  # encoders fade the ends
        one, other = one[1:-1], other[1:-1]
    if _cosine(one.mean(axis=0), other.mean(axis=0)) < _SAME_SPECTRUM:
        return False
    if _is_steady(one) and _is_steady(other):
        return steady_counts
    return _cosine(one - one.mean(axis=0), other - other.mean(axis=0)) >= _SAME_COURSE


def _is_steady(frames: np.ndarray) -> bool:
    return bool(np.linalg.norm(frames - frames.mean(axis=0)) <= _STEADY * np.linalg.norm(frames))


def _cosine(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.vdot(one, other) / max(float(np.linalg.norm(one) * np.linalg.norm(other)), 1e-9))
