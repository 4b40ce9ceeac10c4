"""The pitch of one voice or whistle alone: peaks of the normalised autocorrelation, joined by a Viterbi path."""

from dataclasses import dataclass

import numpy as np

from humlens.music.notes import hz_to_midi

SAMPLE_RATE = 16_000
FRAME_RATE = 32

_WINDOW, _FFT = 768, 1024
_FINE = 2  # lags are interpolated, since the period of a whistle is only a few samples
_LOWEST_HZ, _HIGHEST_HZ = 65, 4200
_CANDIDATES = 4
_OCTAVE_COST = 0.04  # every multiple of a period is a period too, so the shortest is favoured
_SEMITONE_COST, _VOICING_COST = 0.03, 0.12
_VOICED, _RANGE_DB = 0.5, 30
_SHORTEST_FRAMES = 3


@dataclass(frozen=True, eq=False)
class Contour:
    """At `FRAME_RATE`: `semitones` as MIDI numbers, NaN in silence, and how surely a note begins, from 0 to 1."""

    semitones: np.ndarray
    onsets: np.ndarray


def track(samples: np.ndarray) -> Contour:
    """From mono samples at `SAMPLE_RATE`."""
    padded = np.pad(samples.astype(np.float32), _WINDOW // 2)
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[:: SAMPLE_RATE // FRAME_RATE]
    pieces = [_candidates(frames[first : first + 512]) for first in range(0, len(frames), 512)]
    pitches, strengths, decibels = (np.concatenate(column) for column in zip(*pieces, strict=True))
    periodic = strengths.max(axis=1) > _VOICED
    loud = np.percentile(decibels[periodic], 90) if periodic.any() else np.inf
    silence = _VOICED + np.clip((loud - _RANGE_DB + 8 - decibels) / 16, 0, 1)
    choice = _path(pitches, np.column_stack([strengths, silence]))
    semitones = np.column_stack([pitches, np.full(len(choice), np.nan)])[np.arange(len(choice)), choice]
    for first, stop in np.flatnonzero(np.diff(np.isfinite(semitones), prepend=False, append=False)).reshape(-1, 2):
        if stop - first < _SHORTEST_FRAMES:
            semitones[first:stop] = np.nan
    return Contour(semitones, _onsets(np.isfinite(semitones), decibels))


def from_tune(notes: np.ndarray) -> Contour:
    """The contour of a tune, from its time 0."""
    starts = np.rint(notes["start"] * (FRAME_RATE / 1000)).astype(np.int64)
    stops = starts + np.maximum(np.rint(notes["length"] * (FRAME_RATE / 1000)).astype(np.int64), 1)
    contour = Contour(np.full(stops.max(initial=0), np.nan), np.zeros(stops.max(initial=0)))
    for start, stop, cents in zip(starts, stops, notes["cents"], strict=True):
        contour.semitones[start:stop] = cents / 100
    contour.onsets[starts] = 1
    return contour


def _correlation(windowed: np.ndarray) -> np.ndarray:
    power = abs(np.fft.rfft(windowed, _FFT)) ** 2
    return np.fft.irfft(power, _FINE * _FFT)[..., : _FINE * SAMPLE_RATE // _LOWEST_HZ + 2]


def _candidates(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each frame the best few pitches, their strengths, and its level in decibels."""
    window = np.hanning(_WINDOW).astype(np.float32)
    correlation = _correlation((frames - frames.mean(axis=1, keepdims=True)) * window)
    energy, taper = correlation[:, :1] + np.float32(1e-12), _correlation(window)
    correlation = correlation / energy * (taper[0] / taper)
    shortest = _FINE * SAMPLE_RATE // _HIGHEST_HZ
    before, here, after = correlation[:, shortest - 1 : -2], correlation[:, shortest:-1], correlation[:, shortest + 1 :]
    # Ripples on the slope from lag 0, which low rumble makes broad, are no periods.
    fallen = np.minimum.accumulate(correlation, axis=1)[:, shortest:-1] < 0.2
    shift = (0.5 * (after - before) / np.maximum(2 * here - before - after, 1e-9)).clip(-1, 1)
    lags = np.arange(shortest, shortest + here.shape[1], dtype=np.float32) + shift
    heights = np.minimum(here + 0.25 * (after - before) * shift, 1) - _OCTAVE_COST * np.log2(lags / 128)
    heights[~((here > before) & (here >= after) & fallen)] = -1
    best = np.argpartition(-heights, _CANDIDATES, axis=1)[:, :_CANDIDATES]
    lags, heights = (np.take_along_axis(values, best, axis=1).astype(np.float64) for values in (lags, heights))
    return hz_to_midi(_FINE * SAMPLE_RATE / lags), heights, 10 * np.log10(energy[:, 0])


def _path(pitches: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """The candidate to take in each frame. The last one is silence."""
    moves = np.full((len(pitches), _CANDIDATES + 1, _CANDIDATES + 1), _VOICING_COST)
    moves[1:, :-1, :-1] = _SEMITONE_COST * abs(pitches[1:, :, None] - pitches[:-1, None, :])
    moves[:, -1, -1] = 0
    total, origins = np.zeros(_CANDIDATES + 1), np.zeros(strengths.shape, np.intp)
    for frame, gains in enumerate(strengths[:, :, None] - moves):
        reached = total + gains
        origins[frame], total = reached.argmax(axis=1), reached.max(axis=1)
    choice = [total.argmax()]
    for row in origins[:0:-1]:
        choice.append(row[choice[-1]])
    return np.array(choice[::-1])


def _onsets(voiced: np.ndarray, decibels: np.ndarray) -> np.ndarray:
    """A note begins where the voice sets in, or where it swells fastest after a dip."""
    padded = np.pad(decibels, 2, mode="edge")
    rise = padded[3:-1] - np.minimum(padded[1:-3], padded[:-4])
    peaks = (rise >= np.roll(rise, 1)) & (rise > np.roll(rise, -1)) & (voiced | np.roll(voiced, -1))
    return np.asarray(np.clip((rise - 3) / 8, 0, 1) * peaks)
