"""Showing how a sentence was read, with the queries that would take each phrase back."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from humlens.model.reading import Phrase
from humlens.search.query import quoted
from humlens.search.reading import leftovers
from humlens.search.reading.leftovers import Run
from humlens.search.reading.logic import Clause, Wish
from humlens.search.reading.sentence import Sentence

_NEGATIONS = ("no", "not", "without", "except", "excluding", "minus")


def phrases_of(query: str, sentence: Sentence, shared: Clause, clauses: list[Clause]) -> Iterator[Phrase]:
    choices = [*shared, *(choice for clause in clauses for choice in clause)]
    alternatives = [wish for choice in choices for wish in choice[1:]] + [clause[0][0] for clause in clauses[1:]]
    wishes = sorted((wish for choice in choices for wish in choice), key=lambda wish: wish.indexes[0])
    for wish, following in zip(wishes, [*wishes[1:], None], strict=True):
        what, indexes = wish.what, wish.indexes
        is_plain = isinstance(what, Run) and not any(sentence.tokens[index].slip for index in indexes)
        yield Phrase(
            topic=wish.topic,
            label=leftovers.text_of(sentence, what) if isinstance(what, Run) else what.label,
            typed=_typed(query, sentence, indexes),
            excluded=wish.excluded,
            alternative=wish in alternatives,
            without=_replaced(query, sentence, _removed(sentence, wish, following, is_only=len(wishes) == 1), ""),
            literal=None if is_plain and not _negation(sentence, wish) else _literal(query, sentence, wish, is_plain),
        )


def _typed(query: str, sentence: Sentence, indexes: Iterable[int]) -> str:
    spans = sorted({(sentence.tokens[index].start, sentence.tokens[index].end) for index in indexes})
    pieces = (" " * (i > 0 and start > spans[i - 1][1]) + query[start:end] for i, (start, end) in enumerate(spans))
    return "".join(pieces)


def _negation(sentence: Sentence, wish: Wish) -> list[int]:
    """The words from its own negation up to a wish."""
    lead = range(wish.lead, wish.indexes[0]) if wish.excluded else range(0)
    return next((list(lead[i:]) for i, index in enumerate(lead) if sentence.word(index) in _NEGATIONS), [])


def _literal(query: str, sentence: Sentence, wish: Wish, is_plain: bool) -> str:
    """A date or a name that is excluded stays excluded, as words. Of excluded words, the negation becomes a word."""
    indexes = [*(_negation(sentence, wish) if is_plain else []), *wish.indexes]
    typed = _typed(query, sentence, indexes)
    sign = typed[0] if sentence.tokens[indexes[0]].excluded else ""
    return _replaced(query, sentence, indexes, sign + quoted(re.sub('["“”„«»]', "", typed[len(sign) :])))


def _removed(sentence: Sentence, wish: Wish, following: Wish | None, *, is_only: bool) -> list[int]:
    """A wish goes with what leads up to it. If another is joined to it, that one takes its place."""
    if is_only:
        return list(range(len(sentence.tokens)))
    own = [*range(wish.lead, wish.indexes[0]), *wish.indexes]
    if not following or following.lead != wish.indexes[-1] + 1:
        return own
    gap = range(following.lead, following.indexes[0])
    if following.link and following.excluded == wish.excluded and not _negation(sentence, following):
        return [*wish.indexes, *gap]
    is_first = not wish.lead
    return [*own, *takewhile(sentence.filler.__contains__, gap)] if is_first and not following.excluded else own


def _replaced(query: str, sentence: Sentence, indexes: Iterable[int], text: str) -> str:
    """The text takes the place of the first of some tokens, and the others go."""
    spans = sorted({(sentence.tokens[index].start, sentence.tokens[index].end) for index in indexes})
    for start, end in reversed(spans):
        middle = text if start == spans[0][0] else ""
        before, after = query[:start].rstrip(), query[end:].lstrip()
        if not middle and before.endswith("(") and after.startswith(")"):
            before, after = before[:-1].removesuffix("^").removesuffix("-").rstrip(), after[1:].lstrip()
        query = " ".join(filter(None, [before, middle, after]))
    return query
