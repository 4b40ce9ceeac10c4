"""Bare words, matched against the moments of videos."""

from collections.abc import Sequence

import numpy as np

from humlens.search.filters import text_match
from humlens.search.moments import Moments
from humlens.search.query import Filter, Node, Not, Words
from humlens.search.scope import Scope
from humlens.vision.embedding.towers import embed_text, logits

_PROMPT = "this is a picture of {}."
_SURE_LOGIT = -5.4
_SOFTNESS = 0.7  # in logits
_BEHIND_THE_BEST = 3.0


def _margins(moments: Moments, text: str) -> np.ndarray:
    """For each moment, in logits. From 0 up, the model sees the thing."""
    (query,) = embed_text([_PROMPT.format(text)])
    return np.asarray(logits(moments.dots(query)) - _SURE_LOGIT)


def _strengths(margins: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-margins / 3)))


def shown_in_moments(scope: Scope, text: str, numbers: np.ndarray) -> np.ndarray:
    """The strength of each document, as `words.strengths` counts it. It is 0 for all that have no moments."""
    strength = np.zeros(len(numbers), np.float32)
    if moments := Moments(scope, numbers):
        pooled = moments.pooled(_margins(moments, text), _SOFTNESS)
        strength[np.searchsorted(numbers, moments.numbers)] = _strengths(pooled)
    return strength


def details(scope: Scope, worded: Sequence[Node], document: int) -> dict[str, object]:
    """Where a video shows what the words ask for. One that is found by its name alone plays from its beginning."""
    moments = Moments(scope, np.array([document]))
    wanted = [words for node in worded for words in _wanted(node)] if moments else []
    if not wanted:
        return {}
    unwritten = [[term for term in words.terms if not _is_written(scope, term, document)] for words in wanted]
    texts = [" ".join(rest or words.terms) for rest, words in zip(unwritten, wanted, strict=True)]
    margins = np.max([_margins(moments, text) for text in texts], axis=0)
    if margins.max() < 0 and not all(unwritten):
        return {}
    return moments.details(document, margins, margins >= max(margins.max() - _BEHIND_THE_BEST, 0))


def _is_written(scope: Scope, term: str, document: int) -> bool:
    return document in scope.numbers(text_match(scope, term))


def _wanted(node: Node) -> list[Words]:
    if isinstance(node, Filter | Not):
        return []
    return [node] if isinstance(node, Words) else [words for part in node.parts for words in _wanted(part)]
