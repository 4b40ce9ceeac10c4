"""Reading events, and the names of several words that must not be taken apart."""

from datetime import date, timedelta

from humlens.catalogue.rights import Right
from humlens.search.conditions import condition
from humlens.search.query import Filter, Node, Words, any_of
from humlens.search.reading import english, periods, places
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


def read_time_beside(sentence: Sentence, first: int) -> Part | None:
    """Such as "before the wedding" and "since our trip to Rome", which go by the days of its pictures."""
    word, at = sentence.word(first), first + 1
    if word not in ("before", "after", "since", "until") or sentence.is_description:
        return None
    while at in sentence.filler or sentence.word(at) in english.OCCASIONS:
        at += 1
    occasion = (read_event(sentence, at) or places.read(sentence, at)) if sentence.word(at) else None
    if not occasion or not (days := _days_of(sentence, occasion)):
        return None
    spans = {
        "before": (date.min, days[0] - timedelta(1)),
        "after": (days[1] + timedelta(1), date.max),
        "since": (days[0], date.max),
        "until": (date.min, days[1]),
    }
    node = periods.filter_of(periods.between(*spans[word]), sentence.today)
    label = f"{word} {occasion.label} of {periods.between(*days).label}"
    return Part(occasion.topic, label, node, first, occasion.stop)


def _days_of(sentence: Sentence, occasion: Part) -> tuple[date, date] | None:
    """The first and the last, of those that are known to the day."""
    where = condition(sentence.scope, occasion.node)
    [(first, last)] = sentence.scope.select(
        "min(substr(d.captured, 1, 10)), max(substr(d.captured, 1, 10))",
        where=f"{where.text} AND length(d.captured) >= 10 AND d.captured BETWEEN '1' AND '9'",
        values=where.values,
        right=Right.METADATA,
    )
    return (date.fromisoformat(first), date.fromisoformat(last)) if first else None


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
