"""A query as one or more phrases, each short enough to keep one tempo."""

from dataclasses import dataclass

import numpy as np

from humlens.music.humming.pitch import FRAME_RATE, Contour

REST_WEIGHT = 0.2

_LONGEST_SECONDS = 12
_PIECE_SECONDS = 8
_LONGEST_REST_SECONDS = 3
_LEAST_VOICED_SECONDS = 1
_MOST_PHRASES = 64
_GLIDE_SEMITONES = 0.6


@dataclass(frozen=True, eq=False)
class Phrase:
    """Frames from `start` seconds on. `semitones` hold their pitch through rests; `weights` say what a frame counts."""

    start: float
    semitones: np.ndarray
    weights: np.ndarray
    onsets: np.ndarray

    @property
    def seconds(self) -> float:
        return len(self.weights) / FRAME_RATE

    def rows(self, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The same three in `count` rows. Each row takes the pitch of its steadiest frame."""
        rows = np.arange(len(self.weights)) * count // len(self.weights)
        firsts = np.searchsorted(rows, np.arange(count))
        steadiest = np.lexsort((-self.weights, rows))[firsts]
        weights = np.add.reduceat(self.weights, firsts) / np.bincount(rows)
        return self.semitones[steadiest], weights, np.maximum.reduceat(self.onsets, firsts)


def phrases(contour: Contour) -> list[Phrase]:
    """A short query whole, and a long one in pieces that overlap by half. Empty if nothing is sung."""
    voiced = np.flatnonzero(np.isfinite(contour.semitones))
    spans = []
    for sung in np.split(voiced, np.flatnonzero(np.diff(voiced) > _LONGEST_REST_SECONDS * FRAME_RATE) + 1):
        if len(sung) and sung[-1] - sung[0] < _LONGEST_SECONDS * FRAME_RATE:
            spans.append(sung)
        elif len(sung):
            piece = _PIECE_SECONDS * FRAME_RATE
            firsts = np.linspace(sung[0], sung[-1] + 1 - piece, -(-2 * (sung[-1] - sung[0]) // piece) - 1)
            spans += [sung[slice(*np.searchsorted(sung, [first, first + piece]))] for first in firsts]
    spans = [span for span in spans if len(span) >= _LEAST_VOICED_SECONDS * FRAME_RATE]
    chosen = np.linspace(0, len(spans) - 1, min(len(spans), _MOST_PHRASES)).round().astype(int)
    return [_phrase(contour, spans[position]) for position in chosen]


def _phrase(contour: Contour, voiced: np.ndarray) -> Phrase:
    span = slice(voiced[0], voiced[-1] + 1)
    sung = contour.semitones[span]
    steps = np.nan_to_num(abs(np.diff(sung, prepend=np.nan, append=np.nan)), nan=_GLIDE_SEMITONES)
    steadiness = 1 / (1 + ((steps[1:] + steps[:-1]) / (2 * _GLIDE_SEMITONES)) ** 2)
    # A rest holds the pitch from just before the voice fell away.
    latest = np.searchsorted(voiced, np.arange(span.start, span.stop), "right") - 1
    last_three = contour.semitones[voiced[np.maximum(latest[:, None] - np.arange(1, 4), 0)]]
    resting = np.isnan(sung)
    semitones = np.where(resting, np.median(last_three, axis=1), sung)
    weights = np.where(resting, REST_WEIGHT, np.maximum(steadiness, REST_WEIGHT))
    return Phrase(span.start / FRAME_RATE, semitones, weights, contour.onsets[span])
