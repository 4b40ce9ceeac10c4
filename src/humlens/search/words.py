"""Bare words, matched against stored text and against what a picture shows.

Every part of a query gives each document a strength: 0 is no match, up to `SURE` the picture is only the least
bad, up to 1 the model sees the thing, and above 1 the text says it. `and` takes the least strength, and
`or` the greatest.
"""

from collections import Counter

import numpy as np

from humlens.catalogue.rights import Right
from humlens.search.filters import condition, text_match
from humlens.search.moment_words import shown_in_moments
from humlens.search.query import And, Filter, Node, Not, Words, leaves
from humlens.search.scope import Scope, Sql
from humlens.search.vectors import Vectors
from humlens.vision.embedding.towers import embed_text, logits

SURE = 0.5
PROMPT = "this is a picture of {}."

_CERTAIN = np.float32(2)
_SURE_LOGIT = -5.4
_PARTIAL_READINGS = 3
_LONGEST_MIXED_QUERY = 8


def strengths(scope: Scope, node: Node, numbers: np.ndarray) -> np.ndarray:
    if isinstance(node, Filter) or not any(isinstance(leaf, Words) for leaf in leaves(node)):
        return np.where(_meeting(scope, condition(scope, node), numbers), _CERTAIN, 0)
    if isinstance(node, Words):
        return _of_words(scope, node.terms, numbers)
    if isinstance(node, Not):
        return (strengths(scope, node.part, numbers) < SURE) * _CERTAIN
    if len(node.parts) == 1:
        return strengths(scope, node.parts[0], numbers)
    combine = np.minimum if isinstance(node, And) else np.maximum
    return np.asarray(combine.reduce([strengths(scope, part, numbers) for part in node.parts]))


def _meeting(scope: Scope, where: Sql, numbers: np.ndarray) -> np.ndarray:
    return _among(numbers, scope.numbers(where))


def _among(numbers: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Like `np.isin`, for ascending document numbers."""
    if not len(numbers) or not len(others):
        return np.zeros(len(numbers), bool)
    marked = np.zeros(max(numbers[-1], others[-1]) + 1, bool)
    marked[others] = True
    return np.asarray(marked.take(numbers))


def _of_words(scope: Scope, terms: tuple[str, ...], numbers: np.ndarray) -> np.ndarray:
    """Text may answer for some words and the picture for the rest: `ann boat` finds a boat tagged Ann."""
    written = np.array([_meeting(scope, text_match(scope, term), numbers) for term in terms])
    strength = _shown(scope, " ".join(terms), numbers)
    partly = np.flatnonzero(written.any(axis=0) & ~written.all(axis=0))
    if len(terms) <= _LONGEST_MIXED_QUERY:
        patterns = np.packbits(written[:, partly], axis=0, bitorder="little")[0]
        for pattern, _ in Counter(patterns.tolist()).most_common(_PARTIAL_READINGS):
            rest = " ".join(term for i, term in enumerate(terms) if not pattern >> i & 1)
            group = partly[patterns == pattern]
            strength[group] = np.maximum(strength[group], _shown(scope, rest, numbers[group]))
    return np.asarray(strength + written.all(axis=0))


def _shown(scope: Scope, text: str, numbers: np.ndarray) -> np.ndarray:
    vectors = Vectors(scope.db)

    def visible() -> np.ndarray:
        return _among(numbers, vectors.held(scope.numbers(right=Right.CONTENT)))

    everything = numbers is scope.numbers()
    seen = scope.db.cached(("embedded", scope.user), visible, annotations=False) if everything else visible()
    strength = np.zeros(len(numbers), np.float32)
    if seen.any():
        (query,) = embed_text([PROMPT.format(text)])
        strength[seen] = 1 / (1 + np.exp((_SURE_LOGIT - logits(vectors.dots(numbers[seen], query))) / 3))
    return np.asarray(np.maximum(strength, shown_in_moments(scope, text, numbers)))
