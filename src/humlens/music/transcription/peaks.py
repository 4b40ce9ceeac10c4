"""Pitch candidates: the salient peaks of the summary correlogram, and their subharmonic adjustment (3.3.2)."""

from dataclasses import dataclass

import numpy as np

PITCHES = 4  # n
LOWEST_HZ, HIGHEST_HZ = 60, 1300
_BONUS = 0.2  # γ
_DEGREES = (2, 5)  # η
_TOLERANCE_CENTS = 50
_CLEAR_EVIDENCE, _CLEAR_FRAMES = 0.25, 6  # noise keeps up about 0.12, and music over 0.45


@dataclass(frozen=True, eq=False)
class Pitches:
    """Both are (frames, n), the highest peak first. Where a frame has fewer peaks, both are 0."""

    hz: np.ndarray
    evidence: np.ndarray

    @property
    def power(self) -> np.ndarray:
        """P, each frame's total evidence (equation 3.5)."""
        return np.asarray(self.evidence.sum(axis=1))


def salient_peaks(summary: np.ndarray, rate: float, count: int = PITCHES) -> Pitches:
    """The highest peaks of (frames, lags), placed by a parabola. Evidence is a peak's height over that at lag 0."""
    left, middle, right = summary[:, :-2], summary[:, 1:-1], summary[:, 2:]
    lag = np.arange(1, summary.shape[1] - 1)
    is_peak = (middle > left) & (middle >= right) & (rate / HIGHEST_HZ <= lag) & (lag <= rate / LOWEST_HZ)
    best = np.argsort(np.where(is_peak, -middle, np.inf), axis=1)[:, :count]
    left, middle, right, is_peak = (np.take_along_axis(x, best, axis=1) for x in (left, middle, right, is_peak))
    found = is_peak & (middle > 0)
    shift = 0.5 * (left - right) / np.where(found, (left - middle) + (right - middle), np.inf)
    evidence = (middle - 0.25 * (left - right) * shift) / np.where(found, summary[:, :1], np.inf)
    return Pitches(found * rate / (lag[best] + shift), abs(evidence))


def adjust_for_subharmonics(pitches: Pitches) -> Pitches:
    """Multiply a pitch's evidence by 1 + γ/η for each other peak that lies near its ηth subharmonic."""
    hz = np.where(pitches.hz > 0, pitches.hz, np.nan)
    ratio = hz[:, :, None] / hz[:, None, :]
    degree = np.clip(np.round(ratio), *_DEGREES)
    near = 1200 * abs(np.log2(ratio / degree)) < _TOLERANCE_CENTS
    return Pitches(pitches.hz, pitches.evidence * np.where(near, 1 + _BONUS / degree, 1).prod(axis=2))


def is_pitched(pitches: Pitches) -> bool:
    """Whether any pitch is clear for a moment. The method's own thresholds are all relative, and would pass noise."""
    clear = pitches.evidence.max(axis=1) >= _CLEAR_EVIDENCE
    return bool(np.convolve(clear, np.ones(_CLEAR_FRAMES)).max() == _CLEAR_FRAMES)
