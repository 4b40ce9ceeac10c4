"""Whether two files hold the same recording, although one was re-encoded, made louder, trimmed or continued."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 8000
ENDING_SECONDS = 5
_OPENING_SECONDS = 20
_SILENCE = 1e-4
_WINDOW, _HOP = 4096, 800  # frames overlap widely, so that a shift by half a hop changes little
_BANDS = 24
_EDGES_HZ = np.geomspace(100, 3000, _BANDS + 2)
_HZ = np.fft.rfftfreq(_WINDOW, 1 / RATE)
_FILTERS = np.array([np.interp(_HZ, _EDGES_HZ[band : band + 3], [0, 1, 0]) for band in range(_BANDS)], np.float32)

_PADDING_FRAMES = 3  # encoders pad differently
_LEAST_FRAMES = 12  # a shorter sound turns up in another by chance
_SAME_SPECTRUM = 0.97  # the cosine between the mean spectra
_SAME_COURSE = 0.9  # the correlation between their changes over time
_STEADY = 0.02  # a sound that changes by less than this share of its level has no course to compare


@dataclass(frozen=True, eq=False)
class Excerpts:
    """Coarse spectrograms of (frames, 24) bytes, ten frames a second. That of silence has no frames.

    The `opening` is of the first 20 seconds. Only a longer recording, which is not `whole` in that, has an `ending`.
    """

    opening: np.ndarray
    ending: np.ndarray
    whole: bool

    @classmethod
    def of(cls, blocks: Iterable[np.ndarray], last_blocks: Iterable[np.ndarray]) -> Self:
        """From mono blocks at `RATE`: all of them, and those of the end. Each is read only as far as it is needed."""
        first = last = np.zeros(0, np.float32)
        for block in blocks:
            first = np.concatenate([first, block])[: _OPENING_SECONDS * RATE]
            if len(first) == _OPENING_SECONDS * RATE:
                break
        whole = len(first) < _OPENING_SECONDS * RATE
        for block in () if whole else last_blocks:
            last = np.concatenate([last, block])[-ENDING_SECONDS * RATE :]
        # Some programs fill a file with silence before they copy into it.
        return cls(_spectrogram(np.trim_zeros(first, "b")), _spectrogram(last), whole)

    def to_bytes(self) -> bytes:
        """Empty for silence."""
        frames = self.opening.tobytes() + self.ending.tobytes()
        return frames and bytes([self.whole, len(self.opening)]) + frames

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        frames = np.frombuffer(data, np.uint8, offset=2).reshape(-1, _BANDS)
        return cls(frames[: data[1]], frames[data[1] :], whole=bool(data[0]))

    def is_edit_of(self, old: "Excerpts", *, same_length: bool) -> bool:
        """Recordings of one length must agree at both ends. Of two others, the whole of one must be in the other.

        So two that merely share an introduction stay apart, at the price of not knowing a long one once it is trimmed.
        """
        if same_length:
            ends = [(self.opening, old.opening), (self.ending, old.ending)]
            return all(_agree_in_place(*pair) for pair in ends if len(pair[1]))  # an old silence may have been filled
        pairs = [(self, old), (old, self)]
        return any(part.whole and _holds(other.opening, part.opening) for part, other in pairs)


def _spectrogram(samples: np.ndarray) -> np.ndarray:
    if abs(samples).max(initial=0) < _SILENCE:
        return np.zeros((0, _BANDS), np.uint8)
    samples = np.pad(samples, (0, max(_WINDOW - len(samples), 0)))
    frames = sliding_window_view(samples, _WINDOW)[::_HOP] * np.hanning(_WINDOW)
    loudness = (abs(np.fft.rfft(frames)) ** 2 @ _FILTERS.T) ** 0.25
    return np.asarray(np.rint(255 * loudness / max(loudness.max(), 1e-9)), np.uint8)


def _agree_in_place(new: np.ndarray, old: np.ndarray) -> bool:
    for shift in range(_PADDING_FRAMES):
        for one, other in ((new[shift:], old), (new, old[shift:])):
            overlap = min(len(one), len(other))
            if overlap and _agree(one[:overlap], other[:overlap], steady_counts=True):
                return True
    return False


def _holds(whole: np.ndarray, part: np.ndarray) -> bool:
    length = len(part) - _PADDING_FRAMES
    starts = range(len(whole) - length + 1) if length >= _LEAST_FRAMES else ()
    return any(_agree(whole[start : start + length], part[:length], steady_counts=False) for start in starts)


def _agree(one: np.ndarray, other: np.ndarray, *, steady_counts: bool) -> bool:
    one, other = one.astype(float), other.astype(float)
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
