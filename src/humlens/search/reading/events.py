"""Reading events, and the names of several words that must not be taken apart."""

from humlens.search.query import Filter, Node, Words, any_of
from humlens.search.reading import english
from humlens.search.reading.sentence import Part, Sentence


def read_event(sentence: Sentence, first: int) -> Part | None:
    """A wedding that nobody has named is still found by its picture. "Ann and Bob" are two people first."""
    if first in sentence.filler or sentence.is_about_music:
        return None
    for stop in sentence.stops(first):
        key, text = sentence.key(first, stop), sentence.text(first, stop)
        names = sentence.tagged.called("event", key) or sentence.tagged.called("event", key.removesuffix("s"))
        if not names or stop - 1 in sentence.filler or _is_all_people(sentence, key):
            continue
        ways: list[Node] = [Filter("event", names[0]), *sentence.written(text)]
        if sentence.is_ordinary(first, stop):
            if sentence.is_common(stop) or sentence.is_description:
                return None
            ways += [Words(tuple(text.split()))] if sentence.is_thing(key) else []
        return Part("event", names[0], any_of(ways), first, stop, "event")
    return None


def _is_all_people(sentence: Sentence, key: str) -> bool:
    return all(sentence.tagged.meant_by("person", word) for word in key.split())


def read_expression(sentence: Sentence, first: int) -> Part | None:
    """Such as "guinea pig", or a tag "No entry": plain words, whatever they would mean one by one."""
    tags = (stop for stop in sentence.stops(first) if stop > first + 1 and _is_a_tag(sentence, first, stop))
    stop = sentence.match(first, english.FIXED_EXPRESSIONS) or next(tags, 0)
    return Part("words", "", Words(()), first, stop) if stop else None


def _is_a_tag(sentence: Sentence, first: int, stop: int) -> bool:
    key = sentence.key(first, stop)
    is_trimmed = not {sentence.word(first), sentence.word(stop - 1)} & {"the", "and", ",", "-"}
    return is_trimmed and bool(sentence.tagged.called("tag", key)) and not _is_all_people(sentence, key)
