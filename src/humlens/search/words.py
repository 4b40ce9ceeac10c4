"""Bare words, matched against stored text and against what a picture shows.

Every part of a query gives each document a strength: 0 is no match, up to `SURE` the picture is only the least
bad, up to 1 the model sees the thing, and above 1 the text says it. `and` takes the least strength, and
`or` the greatest.
"""

from collections import Counter

import numpy as np

from humlens.search.colours import of_another_colour
from humlens.search.conditions import condition
from humlens.search.query import And, Filter, Node, Not, Words, leaves
from humlens.search.scope import Scope, Sql
from humlens.search.stored_text import typed_match
from humlens.search.things import shown
from humlens.search.vectors import among
from humlens.search.written import written_match

SURE = 0.5

_CERTAIN = np.float32(2)
_READ, _READ_AND_SEEN = 0.53, 0.1  # words in a picture are sure, but come after clear pictures of what they name
_NEARLY = 0.49  # the right thing in another colour is the least bad of all
_PARTIAL_READINGS = 3
_LONGEST_MIXED_QUERY = 8


def strengths(scope: Scope, node: Node, numbers: np.ndarray) -> np.ndarray:
    if isinstance(node, Filter) or not any(isinstance(leaf, Words) for leaf in leaves(node)):
        return np.where(_meeting(scope, condition(scope, node), numbers), _CERTAIN, 0)
    if isinstance(node, Words):
        return _of_words(scope, node, numbers)
    if isinstance(node, Not):
        return (strengths(scope, node.part, numbers) < SURE) * _CERTAIN
    if len(node.parts) == 1:
        return strengths(scope, node.parts[0], numbers)
    combine = np.minimum if isinstance(node, And) else np.maximum
    return np.asarray(combine.reduce([strengths(scope, part, numbers) for part in node.parts]))


def _meeting(scope: Scope, where: Sql, numbers: np.ndarray) -> np.ndarray:
    return among(numbers, scope.numbers(where))


def _seen(scope: Scope, text: str, numbers: np.ndarray, *, as_subject: bool = False) -> np.ndarray:
    if any(map(str.isdigit, text)) and not any(map(str.isalpha, text)):  # to the model, any receipt shows 11.79
        return np.zeros(len(numbers), np.float32)
    strength = shown(scope, text, numbers, as_subject=as_subject)
    sure = np.flatnonzero(strength >= SURE)
    strength[sure[of_another_colour(scope, text, numbers[sure])]] = _NEARLY
    return strength


def _of_words(scope: Scope, words: Words, numbers: np.ndarray) -> np.ndarray:
    """Text may answer for some words and the picture for the rest: `ann boat` finds a boat tagged Ann."""
    terms, strength = words.terms, _seen(scope, words.sentence, numbers, as_subject=words.is_subject)
    if not terms:
        return strength
    typed = np.array([_meeting(scope, typed_match(scope, term), numbers) for term in terms])
    written = typed | np.array([_meeting(scope, written_match(scope, term), numbers) for term in terms])
    partly = np.flatnonzero(written.any(axis=0) & ~written.all(axis=0))
    if len(terms) <= _LONGEST_MIXED_QUERY:
        patterns = np.packbits(written[:, partly], axis=0, bitorder="little")[0]
        commonest = [*Counter(patterns[typed[:, partly].any(axis=0)].tolist()).most_common(_PARTIAL_READINGS)]
        commonest += Counter(patterns.tolist()).most_common(_PARTIAL_READINGS)  # screenshots must not crowd out tags
        for pattern in list(dict(commonest))[: _PARTIAL_READINGS + 1]:
            rest = " ".join(term for i, term in enumerate(terms) if not pattern >> i & 1)
            group = partly[patterns == pattern]
            strength[group] = np.maximum(strength[group], _seen(scope, rest, numbers[group]))
    read = np.flatnonzero(written.all(axis=0) & ~typed.all(axis=0))
    strength[read] = np.maximum(strength[read], _READ + _READ_AND_SEEN * strength[read])
    return np.asarray(strength + typed.all(axis=0))
