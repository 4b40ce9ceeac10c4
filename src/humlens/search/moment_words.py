"""Bare words, matched against the moments of videos."""

from collections.abc import Sequence

import numpy as np

from humlens.search.filters import text_match
from humlens.search.moments import Moments
from humlens.search.query import Filter, Node, Not, Words
from humlens.search.scope import Scope
from humlens.vision.embedding.things import Thing

_SOFTNESS = 0.5  # in log odds
_BEHIND_THE_BEST = 2.2


def _margins(moments: Moments, thing: Thing) -> np.ndarray:
    """For each moment, in log odds. From 0 up, the model sees the thing."""
    return thing.in_whole(moments.dots(thing.vector))


def odds_in_moments(scope: Scope, thing: Thing, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of some documents that have moments, and the log odds that each shows a thing."""
    if moments := Moments(scope, numbers):
        return moments.numbers, moments.pooled(_margins(moments, thing), _SOFTNESS)
    return numbers[:0], np.zeros(0, np.float32)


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
    margins = np.max([_margins(moments, Thing.named(text)) for text in texts], axis=0)
    if margins.max() < 0 and not all(unwritten):
        return {}
    return moments.details(document, margins, margins >= max(margins.max() - _BEHIND_THE_BEST, 0))


def _is_written(scope: Scope, term: str, document: int) -> bool:
    return document in scope.numbers(text_match(scope, term))


def _wanted(node: Node) -> list[Words]:
    if isinstance(node, Filter | Not):
        return []
    return [node] if isinstance(node, Words) else [words for part in node.parts for words in _wanted(part)]
