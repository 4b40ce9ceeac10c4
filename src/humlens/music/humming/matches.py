"""What a search among tunes finds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Passage:
    """From `start` to `end` seconds in a tune. It matches the query from `query_start` to `query_end` seconds.

    The query lies `semitones` higher (-6 to 6: octaves do not count) and goes `tempo` times as fast. Typed notes
    have none of these four.
    """

    start: float
    end: float
    score: float
    query_start: float | None = None
    query_end: float | None = None
    semitones: float | None = None
    tempo: float | None = None


@dataclass(frozen=True, eq=False)
class Matches:
    """Ascending `tunes` of a repertoire, with `scores` from 0 to 1. `passages` gives a tune's, the best first."""

    tunes: np.ndarray
    scores: np.ndarray
    confident: np.ndarray
    passages: Callable[[int], list[Passage]]
