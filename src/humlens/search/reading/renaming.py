"""Rewriting the sentences of a query for something that is about to get another name."""

import re
from collections.abc import Iterator

from humlens.errors import UsageError
from humlens.search.fields import all_fields
from humlens.search.query import Words, leaves, parse
from humlens.search.reading.names import Name, Names, key_of
from humlens.search.reading.reader import sentence_of, wishes_in
from humlens.search.reading.sentence import Sentence
from humlens.search.scope import Scope
from humlens.text import readable

_SYNTAX = re.compile(r'[()"“”„«»^:]|(?<!\S)-')


def with_name(scope: Scope, query: str, topic: str, old: str, new: str) -> str:
    """The query with the new name wherever its words were read as the old one. Ask before the name changes.

    `topic` is that of the phrases which can hold the name: `person`, `event`, `collection`, or `words` for a tag.
    """
    if not any(map(str.isalpha, new)):  # a sentence would pass over such a name, and find more than it did
        return query
    query = readable(query)
    try:
        tree = parse(query, {*all_fields(), "sort"})
        sentences = [sentence_of(scope, leaf) for leaf in leaves(tree) if isinstance(leaf, Words)]
    except UsageError:
        return query
    renamed = Names(frozenset([Name(topic, new)]))
    edits = []
    for sentence in sentences:
        for first, stop in _mentions(sentence, topic, old):
            if not renamed.meant_by(topic, sentence.key(first, stop)):  # "Emma" still means her under another surname
                edits.append(_edit(sentence, first, stop, " ".join(_SYNTAX.sub(" ", new).split())))
    for start, end, text in sorted(edits, reverse=True):
        query = query[:start] + text + query[end:]
    return query


def _mentions(sentence: Sentence, topic: str, name: str) -> Iterator[tuple[int, int]]:
    """The first token and the stop of each mention. A phrase may hold several, as "only Emma and Tom" does."""
    for wish in wishes_in(sentence, is_alone=True):
        first, end = wish.indexes[0], wish.indexes[-1] + 1
        while wish.topic == topic and first < end:
            sentence.move_to(first)
            stops = (stop for stop in sentence.stops(first) if stop <= end)
            stop = next((stop for stop in stops if _means(sentence, first, stop, topic, name)), 0)
            if stop:
                yield first, stop
            first = stop or first + 1


def _means(sentence: Sentence, first: int, stop: int, topic: str, name: str) -> bool:
    """An everyday word also asks what a picture shows, so it stays when a tag of that spelling is renamed."""
    key = sentence.key(first, stop)
    if not key or {sentence.word(first), sentence.word(stop - 1)} & {"the", "and", ",", "-"}:
        return False
    if topic == "person":
        meant = {key_of(one) for among in ("person", "stated") for one in sentence.tagged.meant_by(among, key)}
        return meant == {key_of(name)}
    return key == key_of(name) and not (topic == "words" and sentence.is_ordinary(first, stop))


def _edit(sentence: Sentence, first: int, stop: int, name: str) -> tuple[int, int, str]:
    """From where to where the query gets which text. A minus before the name stays, and so does a possessive."""
    opening, closing = sentence.tokens[first], sentence.tokens[stop - 1]
    return opening.start + opening.excluded, closing.end, name + "'s" * closing.possessive
