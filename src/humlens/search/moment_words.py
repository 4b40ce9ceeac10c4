"""Bare words, matched against the moments of videos."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from humlens.search.moments import Moments, note_unsplit
from humlens.search.query import Filter, Node, Not, Words
from humlens.search.scope import Scope
from humlens.search.stored_text import text_match
from humlens.search.vectors import best
from humlens.vision.embedding import windows
from humlens.vision.embedding.things import WITNESSES, Thing, combined

_SOFTNESS = 0.5  # in log odds
_BEHIND_THE_BEST = 2.2
_LOOKED_INTO = 1024  # moments whose windows a search reads
_WITHOUT_SURROUNDINGS = -0.4  # log odds: a photo's windows get from -0.7 to 0.5, by how like the best hits it is


@dataclass(frozen=True)
class InMoments:
    """What the moments of some videos say of a thing.

    Attributes:
        videos: Their numbers.
        odds: For each, the log odds of its best moment.
        owed: How much of those it owes to having many moments.
        evidence: The same odds or those of its best window, towards the proof that the thing is there at all.
        vectors: Those of the very best moments of all.
        best_odds: The log odds of these.
    """

    videos: np.ndarray
    odds: np.ndarray
    owed: np.ndarray
    evidence: np.ndarray
    vectors: np.ndarray
    best_odds: np.ndarray

    def discount(self, pictures: np.ndarray, odds: np.ndarray) -> np.ndarray:
        """The pictures' log odds to rank by. A moment that would be a confident hit as a photo stays one, but lower."""
        positions = np.searchsorted(pictures, self.videos)
        odds[positions] = np.where(odds[positions] > 0, odds[positions] / (1 + self.owed), odds[positions] - self.owed)
        return odds


def in_moments(scope: Scope, thing: Thing, pictures: np.ndarray) -> InMoments:
    note_unsplit(scope)
    moments = Moments(scope, pictures)
    if not moments:
        none = np.zeros(0, np.float32)
        return InMoments(pictures[:0], none, none, none, moments.vectors(), none)
    margins, in_windows = _margins(moments, thing)
    odds, clearest = moments.best(margins), best(margins, WITNESSES)
    owed = odds - moments.pooled(margins, _SOFTNESS)
    evidence = np.maximum(odds, moments.best(in_windows))
    return InMoments(moments.numbers, odds, owed, evidence, moments.vectors(clearest), margins[clearest])


def _margins(moments: Moments, thing: Thing) -> tuple[np.ndarray, np.ndarray]:
    """For each moment its log odds as a whole picture, which its windows may raise, and those of its best window.

    From 0 up, the model sees the thing.
    """
    margins = thing.in_whole(moments.dots(thing.vector))
    in_windows = np.full_like(margins, -np.inf)
    if thing.is_name:
        rows, records = moments.windows(margins, _LOOKED_INTO)
        in_windows[rows] = thing.in_a_window(moments.dots(thing.anywhere)[rows], windows.dots(records, thing.anywhere))
        margins[rows] = np.maximum(margins[rows], _as_whole(in_windows[rows] + _WITHOUT_SURROUNDINGS))
    return margins, in_windows


def _as_whole(in_windows: np.ndarray) -> np.ndarray:
    """The log odds of a whole picture that would rank as high."""
    wholes = np.linspace(-20, 20, 401)
    return np.asarray(np.interp(in_windows, combined(wholes), wholes))


def details(scope: Scope, worded: Sequence[Node], document: int) -> dict[str, object]:
    """Where a video shows what the words ask for. One that is found by its name alone plays from its beginning."""
    moments = Moments(scope, np.array([document]))
    wanted = [words for node in worded for words in _wanted(node)] if moments else []
    if not wanted:
        return {}
    unwritten = [[term for term in words.terms if not _is_written(scope, term, document)] for words in wanted]
    texts = [
        " ".join(rest) if 0 < len(rest) < len(words.terms) else words.sentence
        for rest, words in zip(unwritten, wanted, strict=True)
    ]
    margins = np.max([_margins(moments, Thing.named(text))[0] for text in texts], axis=0)
    if margins.max() < 0 and not all(unwritten):
        return {}
    return moments.details(document, margins, margins >= max(margins.max() - _BEHIND_THE_BEST, 0))


def _is_written(scope: Scope, term: str, document: int) -> bool:
    return document in scope.numbers(text_match(scope, term))


def _wanted(node: Node) -> list[Words]:
    if isinstance(node, Filter | Not):
        return []
    return [node] if isinstance(node, Words) else [words for part in node.parts for words in _wanted(part)]
