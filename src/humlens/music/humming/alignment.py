"""The exact comparison of a phrase with passages: the cheapest path through time and key together.

Each passage is first brought to the phrase's tempo and key, so what is paid for is an uneven tempo, a drifting key,
wrong pitches, and onsets and rests where the tune has none.
"""

import numpy as np

from humlens.jit import fast_kernel, kernel
from humlens.music.humming.phrases import REST_WEIGHT, Phrase
from humlens.music.humming.repertoire import MID_NOTE, RATE, Repertoire
from humlens.music.humming.scanning import Passages

ROWS_PER_SECOND = 16
_BAND = 12  # rows by which the phrase may be ahead of an even tempo, or behind it
_KEYS, _KEY_STEP = 9, 0.4
_LANES = 16  # passages that are aligned side by side

_SLACK, _WORST_ERROR = 0.2, 1.15  # semitones
_WORST_IN_A_REST = 0.75  # a rest may be a note that the transcription missed
# Costs, in semitones of error for one row.
_WARP = 0.9  # for a row gained or lost
_DRIFT = 1.0  # for a step in key
_STRAY_ONSET = 2.0
_STRAY_REST = 0.25
_ENTRY = 1.5  # times the repertoire's `entries`
_TEMPO = 6.0  # for twice or half the speed


def align(repertoire: Repertoire, passages: Passages, phrase: Phrase) -> np.ndarray:
    """Each passage's cost, in semitones of error summed over rows."""
    semitones, weights, onsets = (
        values.astype(np.float32) for values in phrase.rows(round(phrase.seconds * ROWS_PER_SECOND))
    )
    costs = np.empty(len(passages.tunes), np.float32)
    for first in range(0, len(costs), _LANES):
        some = passages[np.arange(first, first + _LANES).clip(max=len(costs) - 1)]
        stored, sounding, plain, entries = _stretched(
            *(repertoire.notes, repertoire.note_bounds, repertoire.clock, repertoire.ends),
            *(repertoire.entries, repertoire.frame_bounds, some.tunes, some.firsts, some.stops, some.keys),
            len(weights),
        )
        found = _cheapest(stored, sounding, plain, entries, semitones, weights, onsets)
        costs[first : first + _LANES] = found[: len(costs) - first]
    tempos = (passages.stops - passages.firsts) / (RATE * phrase.seconds)
    return np.asarray(costs + _TEMPO * np.log2(tempos) ** 2)


@kernel
def _stretched(
    notes: np.ndarray,
    bounds: np.ndarray,
    clock: np.ndarray,
    ends: np.ndarray,
    frame_entries: np.ndarray,
    frame_bounds: np.ndarray,
    tunes: np.ndarray,
    firsts: np.ndarray,
    stops: np.ndarray,
    keys: np.ndarray,
    rows: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """By row and then lane, with `_BAND` rows to spare at both ends: the pitch (huge outside the tune), whether a note
    sounds, how far the row is from any onset (0 to 1), and how unlikely a start there is."""
    size = (rows + 2 * _BAND) * _LANES
    pitches, sounding = np.empty(size, np.float32), np.empty(size, np.float32)
    plain, entries = np.empty(size, np.float32), np.empty(size, np.float32)
    for lane in range(_LANES):
        tune, step = tunes[lane], (stops[lane] - firsts[lane]) / rows
        note, high = bounds[tune], bounds[tune + 1]
        while high - note > 1:
            middle = (note + high) // 2
            note, high = (middle, high) if clock[middle] <= firsts[lane] - _BAND * step else (note, middle)
        for row in range(rows + 2 * _BAND):
            now, cell = firsts[lane] + (row - _BAND + 0.5) * step, row * _LANES + lane
            while note + 1 < bounds[tune + 1] and clock[note + 1] <= now:
                note += 1
            since = (now - clock[note]) / step
            until = (clock[note + 1] - now) / step if note + 1 < bounds[tune + 1] else 9.0
            pitches[cell] = notes[note]["cents"] / 100 + keys[lane] if 0 <= now < ends[tune] + RATE else 1e6
            sounding[cell] = 0 <= now - clock[note] <= RATE * (notes[note]["length"] + 30) / 1000
            plain[cell] = min(max(min(since, until) - 1, 0.0), 1.0)
            entries[cell] = frame_entries[frame_bounds[tune] + int(clock[note] + 0.5)] if 0 <= since < 2 else MID_NOTE
    return pitches, sounding, plain, entries


@fast_kernel
def _cheapest(
    stored: np.ndarray,
    sounding: np.ndarray,
    plain: np.ndarray,
    entries: np.ndarray,
    semitones: np.ndarray,
    weights: np.ndarray,
    onsets: np.ndarray,
) -> np.ndarray:
    """Costs are kept by key, then offset in time, then lane, inside a border that no path can afford."""
    f32 = np.float32
    slack, drift = f32(_SLACK), f32(_DRIFT)
    width = (2 * _BAND + 1) * _LANES
    old, new = np.empty((_KEYS + 2, width + 2 * _LANES), f32), np.empty((_KEYS + 2, width + 2 * _LANES), f32)
    errors, caps, extras = np.empty(width, f32), np.empty(width, f32), np.empty(width, f32)
    for key in range(_KEYS + 2):
        for cell in range(width + 2 * _LANES):
            inside = 0 < key <= _KEYS and _LANES <= cell < width + _LANES
            old[key, cell] = new[key, cell] = _ENTRY * entries[cell - _LANES] if inside else 1e9
    for row in range(len(weights)):
        line, heard, far = stored[row * _LANES :], sounding[row * _LANES :], plain[row * _LANES :]
        pitch, weight, attack = semitones[row], weights[row], f32(_STRAY_ONSET * onsets[row])
        warp = f32(_WARP * (0.3 + 0.7 * weight))
        rest = f32(_STRAY_REST if weight < REST_WEIGHT + 0.01 else 0)
        for cell in range(width):
            apart = pitch - line[cell]
            errors[cell] = apart - f32(12) * np.floor(apart * f32(1 / 12) + f32(0.5)) if apart > -1000 else f32(9)
            extras[cell] = attack * far[cell] + rest * heard[cell]
            caps[cell] = f32(_WORST_ERROR) if heard[cell] else f32(_WORST_IN_A_REST)
        for key in range(1, _KEYS + 1):
            shift = f32((key - 1 - _KEYS // 2) * _KEY_STEP)
            same, lower, higher, result = old[key], old[key - 1], old[key + 1], new[key]
            for cell in range(width):
                warped = min(same[cell], same[cell + 2 * _LANES]) + warp
                drifted = min(lower[cell + _LANES], higher[cell + _LANES]) + drift
                error = min(max(abs(errors[cell] - shift), slack), caps[cell]) - slack
                result[cell + _LANES] = min(same[cell + _LANES], min(warped, drifted)) + weight * error + extras[cell]
        old, new = new, old
    costs = np.empty(_LANES, f32)
    for lane in range(_LANES):
        best = f32(1e9)
        for key in range(1, _KEYS + 1):
            for cell in range(_LANES + lane, _LANES + width, _LANES):
                best = min(best, old[key, cell])
        costs[lane] = best
    return costs
