"""The rough search, over every frame of every tune: time warping in which each path carries its own key.

A path's key is the running mean of the differences in pitch along it, so one pass serves every transposition and
follows a singer who drifts. A path is packed into 32 bits with its cost on top, so that `min` chooses between whole
paths and a row of them is computed by vector instructions.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from humlens.cores import usable_cores
from humlens.jit import kernel
from humlens.music.humming.phrases import Phrase
from humlens.music.humming.repertoire import BLOCK, OCTAVE, RATE, Repertoire

_COST_SHIFT, _START_SHIFT, _STARTS = 17, 8, 512
_UNREACHED = 2**31 - 1
_TOTAL_WEIGHT = 160  # of all rows together, which makes the costs at different tempos comparable
_WORST_ERROR = 40  # about two semitones
_WARP = 26  # with the worst error in every row, a cost still fits its 14 bits
_ENTRY = 28
_KEY_MEMORY_ROWS = 5
_TUNES_IN_A_SHARE = 512


@dataclass(frozen=True, eq=False)
class Passages:
    """In the tunes `tunes`, from frame `firsts` up to `stops`. The query lies `keys` semitones higher, modulo 12."""

    tunes: np.ndarray
    firsts: np.ndarray
    stops: np.ndarray
    keys: np.ndarray
    costs: np.ndarray

    def __getitem__(self, chosen: np.ndarray | slice) -> "Passages":
        return Passages(*(values[chosen] for values in vars(self).values()))


def scan(
    repertoire: Repertoire, tunes: np.ndarray, phrase: Phrase, tempos: tuple[float, ...], count: int | None
) -> Passages:
    """The `count` best passages of some tunes, or with None one for every block and tempo.

    A tempo is a passage's length as a multiple of the phrase's. Warping covers what lies between and a little beyond.
    """
    firsts, stops = repertoire.frame_bounds[tunes], repertoire.frame_bounds[tunes + 1]
    bounds = np.append(0, np.cumsum((stops - firsts) // BLOCK))
    paths, ends = np.empty((2, len(tempos), bounds[-1]), np.int32)
    stored, entries = repertoire.pitches, repertoire.entries
    queries = [_rows(phrase, tempo) for tempo in tempos]

    def some(low: int) -> None:
        share, blocks = slice(low, low + _TUNES_IN_A_SHARE), slice(bounds[low], None)
        for (pitches, weights, gains), found, last in zip(queries, paths[:, blocks], ends[:, blocks], strict=True):
            _warp(stored, entries, firsts[share], stops[share], pitches, weights, gains, found, last)

    with ThreadPoolExecutor(usable_cores()) as threads:
        list(threads.map(some, range(0, len(tunes), _TUNES_IN_A_SHARE)))
    everything = count is None or count >= paths.size
    chosen = np.arange(paths.size) if everything else np.argpartition(paths.ravel(), count or 0)[:count]
    path, end = paths.ravel()[chosen], ends.ravel()[chosen]
    first = end - (end - (path >> _START_SHIFT)) % _STARTS
    owners = tunes[np.searchsorted(bounds, chosen % max(bounds[-1], 1), "right") - 1]
    return Passages(owners, first, end + 1, path % OCTAVE * (12 / OCTAVE), path >> _COST_SHIFT)


def _rows(phrase: Phrase, tempo: float) -> tuple[np.ndarray, ...]:
    """For each row its pitch, its weight in 16ths, and in 256ths how far its error moves the key."""
    semitones, weights, _ = phrase.rows(round(phrase.seconds * RATE * tempo))
    gains = weights / np.minimum(np.cumsum(weights), _KEY_MEMORY_ROWS * tempo)
    rows = (semitones * OCTAVE / 12, weights * (16 * _TOTAL_WEIGHT / weights.sum()), 256 * gains)
    return tuple(np.rint(values).astype(np.int32) for values in rows)


@kernel
def _warp(
    stored: np.ndarray,
    entries: np.ndarray,
    firsts: np.ndarray,
    stops: np.ndarray,
    pitches: np.ndarray,
    weights: np.ndarray,
    gains: np.ndarray,
    paths: np.ndarray,
    ends: np.ndarray,
) -> None:
    """Fill `paths` with the best that ends in each block, and `ends` with its last frame."""
    i32 = np.int32  # without the casts, Numba computes in 64 bits at half the speed
    longest = block = 0
    for tune in range(len(firsts)):
        longest = max(longest, stops[tune] - firsts[tune])
    old, new = np.empty(longest + 2, i32), np.empty(longest + 2, i32)
    old[0] = old[1] = new[0] = new[1] = _UNREACHED
    for tune in range(len(firsts)):
        line, priors = stored[firsts[tune] : stops[tune]], entries[firsts[tune] : stops[tune]]
        for frame in range(len(line)):
            key = (pitches[0] - line[frame]) & (OCTAVE - 1)
            old[frame + 2] = priors[frame] * _ENTRY << _COST_SHIFT | (frame & (_STARTS - 1)) << _START_SHIFT | key
        for row in range(1, len(pitches)):
            pitch, weight, gain = pitches[row], weights[row], gains[row]
            warp = i32(weight * _WARP >> 4 << _COST_SHIFT)
            for frame in range(len(line)):
                path = min(old[frame + 1], i32(min(old[frame], old[frame + 2]) + warp))
                error = max(min(i32(np.int8(pitch - line[frame] - path)), i32(_WORST_ERROR)), i32(-_WORST_ERROR))
                cost = i32(max(error, i32(-error)) * weight) >> 4
                key = (path + (i32(error * gain + 128) >> 8)) & (OCTAVE - 1)
                new[frame + 2] = (path & -OCTAVE | key) + (cost << _COST_SHIFT)
            old, new = new, old
        for first in range(0, len(line), BLOCK):
            best, end = old[first + 2], first
            for frame in range(first, first + BLOCK):
                if old[frame + 2] < best:
                    best, end = old[frame + 2], frame
            paths[block], ends[block] = best, end
            block += 1
