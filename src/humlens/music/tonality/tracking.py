"""The default method's decisions: where there is a key, where it changes, and which is that of the whole."""

import math

import numpy as np

from humlens.jit import kernel
from humlens.music.tonality.chroma import ALL, STEP_SECONDS, Chromagram
from humlens.music.tonality.estimates import KeyEstimate, KeySpan
from humlens.music.tonality.names import KEYS
from humlens.music.tonality.profiles import Profiles, shipped_profiles

CHANGE_COST = 60.0
"""How much better, summed over the steps, a new key must fit. Two chords outside the key do not pay that."""

_GREATEST_ODDS, _PAUSE_COST = 4.0, 12.0  # so that a silence counts from three seconds on
_LEAST_TONAL_SHARE = 0.2  # of what sounds: a talk does not take the key of its jingle


def track(heard: Chromagram, profiles: Profiles | None = None, change_cost: float = CHANGE_COST) -> KeyEstimate | None:
    """The key of the whole is the one most likely to hold at a moment taken at random."""
    profiles = profiles or shipped_profiles()
    sounding = heard.sums[:, ALL] > 0
    if not sounding.any():
        return None
    odds = np.where(sounding, profiles.tonal_odds(heard), -np.inf).clip(-_GREATEST_ODDS, _GREATEST_ODDS)
    tonal = _best_path(np.stack([np.zeros(len(odds)), odds], axis=1), np.full(len(odds), _PAUSE_COST)) == 1
    if (tonal & sounding).sum() < _LEAST_TONAL_SHARE * sounding.sum():
        return None
    numbers = np.full(len(tonal), -1)
    resumes = np.diff(np.flatnonzero(tonal), prepend=-1) > 1  # after a pause, a new key is less of a surprise
    numbers[tonal] = _best_path(profiles.fits(heard.chroma[tonal]), np.where(resumes, 0.5, 1) * change_cost)

    def chances(chroma: np.ndarray) -> np.ndarray:
        return np.asarray(profiles.probabilities(chroma.mean(axis=0, keepdims=True), np.array([len(chroma)]))[0])

    def span(start: float, end: float, number: int) -> KeySpan:
        if number < 0:
            return KeySpan(start, end, None)
        first = round(start / STEP_SECONDS)
        chroma = heard.chroma[first : max(math.ceil(end / STEP_SECONDS), first + 1)]
        return KeySpan(start, end, KEYS[number], round(float(chances(chroma)[number]), 3))

    timeline = tuple(span(*run) for run in runs(numbers, STEP_SECONDS, heard.seconds))
    # For the whole, a key that returns after a pause or a modulation is judged on all its stretches together.
    visited, steps = np.unique(numbers[tonal], return_counts=True)
    shares = steps @ np.array([chances(heard.chroma[numbers == number]) for number in visited]) / steps.sum()
    semitones = np.angle(heard.phasor[tonal].sum()) / (2 * np.pi)
    return ranked(shares, timeline, round(float(440 * 2 ** (semitones / 12)), 1))


def runs(numbers: np.ndarray, step_seconds: float, seconds: float) -> list[tuple[float, float, int]]:
    """Start, end and value of each run of equal numbers. The last ends with the recording, at `seconds`."""
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[:1] - 1))
    times = np.round([*(starts * step_seconds), seconds], 3).tolist()
    return list(zip(times[:-1], times[1:], numbers[starts].tolist(), strict=True))


def ranked(shares: np.ndarray, timeline: tuple[KeySpan, ...], tuning_hz: float | None = None) -> KeyEstimate:
    """The estimate whose key and runner-up have the largest of the 24 shares."""
    first, second = np.argsort(-shares, kind="stable")[:2]
    confidence, rest = shares[[first, second]].round(3).tolist()
    return KeyEstimate(KEYS[first], confidence, KEYS[second] if shares[second] else None, rest, tuning_hz, timeline)


@kernel
def _best_path(scores: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Viterbi's path through (steps, states), where any change of state costs that step's `costs`."""
    steps, states = scores.shape
    totals, origins = np.zeros(states), np.empty((steps, states), np.int8)
    best = 0
    for step in range(steps):
        changed, previous = totals[best] - costs[step], best
        for state in range(states):
            origins[step, state] = state if totals[state] >= changed else previous
            totals[state] = max(totals[state], changed) + scores[step, state]
        for state in range(states):
            if totals[state] > totals[best]:
                best = state
    path = np.empty(steps, np.int64)
    for step in range(steps - 1, -1, -1):
        path[step] = best
        best = origins[step, best]
    return path
