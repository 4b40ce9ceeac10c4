"""One line of pitch through the model's beliefs."""

from dataclasses import dataclass

import numpy as np

from humlens.jit import kernel
from humlens.music.transcription.salience import Beliefs
from humlens.music.transcription.spectra import BINS_PER_SEMITONE, PITCH_MIDI

_SEMITONE_COST, _LEAP_COST = 0.6, 4.0  # in nats
_WAVERING = 0.03  # semitones a frame: a lead whose pitch typically moves more than this is a voice, or plays like one
_AROUND = np.arange(-2, 3)  # the bins over which a belief in one pitch is spread


@dataclass(frozen=True, eq=False)
class Contour:
    """For each frame the likeliest MIDI pitch, also in silence. Where `presence` is positive, it is to be sounded."""

    midi: np.ndarray
    presence: np.ndarray
    onset: np.ndarray


def follow(beliefs: Beliefs) -> Contour:
    """The Viterbi path, on which a leap has to earn its cost, so that no octave jump of a few frames survives."""
    scores = beliefs.voicing[:, None] * np.log(beliefs.pitch + np.float32(1e-5))
    bins = _best_path(scores, _SEMITONE_COST / BINS_PER_SEMITONE, _LEAP_COST)[:, None] + _AROUND
    near = np.take_along_axis(np.pad(beliefs.pitch, ((0, 0), (2, 2))), bins + 2, axis=1) + 1e-12
    sureness = near.sum(axis=1)
    midi = PITCH_MIDI[0] + (near * bins).sum(axis=1) / sureness / BINS_PER_SEMITONE
    # Sounding is right if the lead sounds at this pitch, and silence is right if the lead is silent.
    sounding, silent = beliefs.voicing * sureness, 1 - beliefs.voicing
    sounding *= _in_character(midi, sounding - silent > 0.5)
    return Contour(midi, (sounding - silent) / (sounding + silent), beliefs.onset)


def _in_character(midi: np.ndarray, sure: np.ndarray) -> np.ndarray:
    """A factor on the odds of sounding. Amid a wavering lead, a much steadier pitch is likely the accompaniment."""
    motion = running_median(abs(np.gradient(midi)), 13) + 0.01
    typical = np.median(motion[sure]) if sure.any() else 0
    if typical < _WAVERING + 0.01:
        return np.ones(len(midi))
    return np.asarray(np.clip(motion / (0.6 * typical), 0.14, 1) ** 2)


def running_median(values: np.ndarray, width: int) -> np.ndarray:
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, width // 2, "edge"), width)
    return np.sort(windows)[:, width // 2].astype(float)


@kernel
def _best_path(scores: np.ndarray, step_cost: float, leap_cost: float) -> np.ndarray:
    """A move costs `step_cost` for each bin, but never more than `leap_cost`."""
    frames, bins = scores.shape
    total, origins = np.zeros(bins), np.empty((frames, bins), np.int16)
    best = 0
    for t in range(frames):
        origin, leap = origins[t], total[best] - leap_cost
        for b in range(bins):
            origin[b] = b if total[b] >= leap else best
            total[b] = max(total[b], leap)
        for b in range(1, bins):
            if total[b - 1] - step_cost > total[b]:
                total[b], origin[b] = total[b - 1] - step_cost, origin[b - 1]
        for b in range(bins - 2, -1, -1):
            if total[b + 1] - step_cost > total[b]:
                total[b], origin[b] = total[b + 1] - step_cost, origin[b + 1]
        best = 0
        for b in range(bins):
            total[b] += scores[t, b]
            if total[b] > total[best]:
                best = b
    path = np.empty(frames, np.int64)
    for t in range(frames - 1, -1, -1):
        path[t], best = best, origins[t, best]
    return path
