"""From a contour to notes."""

from itertools import pairwise

import numpy as np

from humlens.jit import kernel
from humlens.music.notes import Note, midi_to_hz
from humlens.music.transcription.contour import Contour, running_median
from humlens.music.transcription.spectra import FRAME_SECONDS

_SHORTEST = 3  # frames
_LONGEST = 500  # between two possible cuts
_CUT_ODDS = 0.3  # an onset that the model believes in more than this is cut even where the pitch stays
_PITCH_WEIGHT = 0.15  # nats for a frame that lies a semitone off its note
_GLIDING = 0.12  # semitones a frame, at which that weight is halved
_VIBRATO = 9  # frames in about one cycle


def notes_of(contour: Contour) -> list[Note]:
    """Cut each sounding stretch where the model hears a note start, or where the pitch settles somewhere else."""
    edges = np.flatnonzero(np.diff(contour.presence > 0, prepend=False, append=False)).reshape(-1, 2)
    notes = []
    for first, end in edges[np.diff(edges)[:, 0] >= _SHORTEST].tolist():
        midi = contour.midi[first:end]
        cuts = [*_cuts(*_steadied(midi), _cut_costs(contour.onset[first:end])).tolist(), end - first]
        for start, stop in pairwise(cuts):
            notes.append(Note(_seconds(first + start), _seconds(first + stop), midi_to_hz(_pitch(midi[start:stop]))))
    return notes


def _seconds(frame: int) -> float:
    """Where a frame begins, half a hop before its centre."""
    return round(max(frame - 0.5, 0) * FRAME_SECONDS, 3)


def _steadied(midi: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A running median, which flattens vibrato and keeps steps, and each frame's weight, which is low in a glide."""
    median = running_median(midi, _VIBRATO)
    return median, _PITCH_WEIGHT / (1 + (np.gradient(median) / _GLIDING) ** 2)


def _cut_costs(onset: np.ndarray) -> np.ndarray:
    """Only the crest of a likely onset pays for a cut."""
    padded = np.pad(onset, 1)
    is_crest = (onset > padded[:-2]) & (onset >= padded[2:])
    costs = np.log(_CUT_ODDS / (onset.astype(float) + 1e-3))
    return np.asarray(np.where(is_crest, costs, np.maximum(costs, 0) + 0.5))


@kernel
def _cuts(midi: np.ndarray, weights: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The starts of the steady pieces for which the cuts' costs and the pitch's squared deviations are least."""
    count = len(midi)
    least, starts = np.zeros(count + 1), np.zeros(count + 1, np.int64)
    for end in range(1, count + 1):
        least[end], weight, total, squares = np.inf, 0.0, 0.0, 0.0
        for start in range(end - 1, max(end - _LONGEST, 0) - 1, -1):
            weight += weights[start]
            total += weights[start] * midi[start]
            squares += weights[start] * midi[start] ** 2
            cost = least[start] + costs[start] + squares - total * total / weight
            if end - start >= _SHORTEST and cost < least[end]:
                least[end], starts[end] = cost, start
    cuts, found = np.empty(count, np.int64), count
    while count:
        count, found = starts[count], found - 1
        cuts[found] = count
    return cuts[found:]


def _pitch(midi: np.ndarray) -> float:
    """The centre of the note's body, leaving out the glides into and out of it."""
    body = np.sort(midi[len(midi) // 5 : len(midi) - len(midi) // 8])
    return float(body[len(body) // 5 : len(body) - len(body) // 5].mean())
