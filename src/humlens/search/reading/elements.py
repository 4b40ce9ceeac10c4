"""Cutting a sentence into elements: parts that a reader took, runs of other words, and the links between them."""

from dataclasses import dataclass, replace

from humlens.search.reading import cameras, dates, english, events, kinds, music, people, places
from humlens.search.reading.english import listed
from humlens.search.reading.leftovers import Run
from humlens.search.reading.sentence import Part, Sentence

READERS = (
    music.read_title,
    kinds.read_collection,
    dates.read,
    events.read_time_beside,
    dates.read_weekday,
    dates.read_time_of_day,
    kinds.read_state,
    kinds.read_order,
    kinds.read_best,
    kinds.read_rating,
    kinds.read_duration,
    kinds.read_kind,
    music.read_musical_key,
    places.read,
    people.read,
    events.read_event,
    music.read_artist,
    cameras.read,
    events.read_expression,
)
"""Of offers that are equally long, the first wins."""

_SOFT_NEGATIONS = listed("no, not, without, w/o, isnt, arent, wasnt, werent, dont, doesnt, didnt, never, instead of")
_LINKS = {
    **dict.fromkeys(_SOFT_NEGATIONS, "no"),
    **dict.fromkeys(
        listed(
            """but not, but no, but without, and not, except, except for, excluding, exclude, minus, other than, sans,
            apart from, aside from, neither, nor, leave out, leaving out, rather than, anything but,
            everything but, all but, everyone but, everybody but, everywhere but, anywhere but, ohne, zonder"""
        ),
        "not",
    ),
    **dict.fromkeys(listed("and, plus, as well as, and also, und, et"), "and"),
    **dict.fromkeys(listed("or, and/or, oder, ou"), "or"),
    ",": ",",
    ", and": "and",
    ", or": "or",
    "but": "but",
}
_OUTSIDE = listed("outside, outside of, outside the, outside of the")
_MISSED = listed("shirt, top, clothes, clothing, shoes, socks, trousers, pants, hair, teeth, head, hands, leaves, roof")
_VAGUE_AFTER_A_NEGATION = listed("everyone, everybody, everywhere, else, those")
_LONGEST_LISTED = 2


@dataclass(frozen=True)
class Link:
    """`how` is `and`, `or`, `but`, a comma, `not`, or `no` for a negation that may be part of a description."""

    how: str
    first: int
    stop: int


Element = Part | Run | Link


def elements_of(sentence: Sentence) -> list[Element]:
    found = _scanned(sentence)
    if any(isinstance(one, Part) and one.topic in ("place", "date") for one in found):
        found = [_without_occasions(sentence, one, found) if isinstance(one, Run) else one for one in found]
    return _glued(sentence, _with_dangling_negations(sentence, found))


def _scanned(sentence: Sentence) -> list[Element]:
    found: list[Element] = []
    index = 0
    while index < len(sentence.tokens):
        sentence.move_to(index)
        token, element = sentence.tokens[index], _element_at(sentence, index)
        if token.excluded:
            found.append(Link("not", index, index))
        last = found[-1] if found else None
        if isinstance(element, Run) and isinstance(last, Run) and not sentence.tokens[last.indexes[0]].excluded:
            found[-1] = last + element
        else:
            found.append(element)
        index = stop_of(element)
    sentence.move_to(-1)
    return found


def first_of(element: Element) -> int:
    return element.indexes[0] if isinstance(element, Run) else element.first


def stop_of(element: Element) -> int:
    return element.indexes[-1] + 1 if isinstance(element, Run) else element.stop


def _element_at(sentence: Sentence, index: int) -> Element:
    token = sentence.tokens[index]
    offers = [] if token.quoted or token.is_mark else list(filter(None, (read(sentence, index) for read in READERS)))
    part = max(offers, key=lambda offer: offer.stop, default=None)
    link = 0 if token.excluded else sentence.match(index, _LINKS)
    if part and part.stop >= link and not (link and part.stop == index + 1):
        indexes = tuple(range(index, part.stop))
        content = tuple(one for one in indexes if sentence.word(one) not in ("and", ",", "-"))
        return Run(indexes, content) if part.topic == "words" else part
    if link:
        return Link(_LINKS[sentence.phrase(index, link)], index, link)
    if (stop := sentence.match(index, _OUTSIDE)) and places.read(sentence, stop):
        return Link("not", index, stop)
    is_foreign_link = token.word in english.FOREIGN_LINKS and any(read(sentence, index + 1) for read in _LINKED)
    is_vague = token.word in _VAGUE_AFTER_A_NEGATION and sentence.match(index + 1, _LINKS)
    return Run((index,), () if index in sentence.filler or is_foreign_link or is_vague else (index,))


_LINKED = (dates.read, places.read, people.read)


def _without_occasions(sentence: Sentence, run: Run, found: list[Element]) -> Run:
    """All that is from Rome is "our trip to Rome". With a date alone, a tag "holiday" still counts."""
    has_place = any(isinstance(one, Part) and one.topic == "place" for one in found)
    if sentence.is_description:
        return run
    content = list(run.content)
    while content and (word := sentence.word(content[-1])) in english.OCCASIONS:
        if not has_place and word not in ("day", "days", "time") and sentence.written(word):
            break
        content.pop()
        if content and sentence.word(content[-1]) in ("family", "city", "road", "school", "business", "work", "day"):
            content = content if sentence.written(sentence.word(content[-1])) else content[:-1]
    return replace(run, content=tuple(content))


def _with_dangling_negations(sentence: Sentence, found: list[Element]) -> list[Element]:
    """A negation of nothing belongs to what went before, as in "where Emma is not", or else is a word."""
    start = len(found)
    while start and not says_something(found[start - 1]):
        start -= 1
    negations = [one for one in found[start:] if isinstance(one, Link) and one.how in ("no", "not")]
    if not negations or negations[0].first == negations[0].stop:
        return found
    link = negations[0]
    is_verbal = sentence.word(link.first - 1) in ("is", "are", "does", "do") or sentence.word(link.first).endswith("nt")
    if start and is_verbal:
        return [
            *found[: start - 1],
            Link("not", first_of(found[start - 1]), first_of(found[start - 1])),
            found[start - 1],
        ]
    if start and link.stop == len(sentence.tokens) and link.how == "not":
        return found[:start]
    indexes = tuple(range(link.first, len(sentence.tokens)))
    return [*found[: found.index(link)], Run(indexes, tuple(i for i in indexes if not sentence.tokens[i].is_mark))]


def says_something(element: Element) -> bool:
    return isinstance(element, Part) or (isinstance(element, Run) and bool(element.content))


def _glued(sentence: Sentence, found: list[Element]) -> list[Element]:
    """A link between plain words may be one of them, as in "bread and butter"."""
    glued: list[Element] = []
    for i, element in enumerate(found):
        before, after = glued[-1] if glued else None, found[i + 1] if i + 1 < len(found) else None
        if isinstance(element, Link) and isinstance(after, Run) and after.content:
            indexes = tuple(range(element.first, element.stop))
            if element.how == "no" and _is_described_by_its_lack(sentence, before, after):
                element = Run(indexes, indexes)
            elif element.how in ("and", ",", "but") and isinstance(before, Run) and before.content:
                is_negated = len(glued) > 1 and isinstance(glued[-2], Link) and glued[-2].how in ("no", "not")
                if element.how != "but" and _is_a_list(sentence, found, i):
                    element = replace(element, how="or")
                elif not is_negated:
                    element = Run(indexes, ())
        if isinstance(element, Run) and isinstance(before, Run) and not sentence.tokens[before.indexes[0]].excluded:
            glued[-1] = before + element
        else:
            glued.append(element)
    return glued


def _is_described_by_its_lack(sentence: Sentence, before: Element | None, after: Run) -> bool:
    """One sees "a man with no shirt" or "a no entry sign", but "a beach with no people" leaves them out."""
    said = [sentence.word(index) for index in after.content]
    if (
        said[0] in _MISSED
        or (said[0].isdigit() and len(said[0]) < 4)
        or (len(said) > 1 and said[1] in ("sign", "signs"))
    ):
        return True
    is_of_people = said[0] in ("people", "person", "humans")
    return sentence.is_description and isinstance(before, Run) and bool(before.content) and not is_of_people


def _is_a_list(sentence: Sentence, found: list[Element], link: int) -> bool:
    """Either will do for "horses and elephants", but "a cat and a dog" are in one picture."""
    runs = [one for one in found[max(link - 3, 0) : link + 4] if isinstance(one, Run) and one.content]
    neighbours = [one for one in (found[link - 1], found[link + 1]) if isinstance(one, Run) and one.content]
    if sentence.is_description or any(len(run.trimmed) > _LONGEST_LISTED for run in neighbours):
        return False
    if neighbours[-1].content[0] - first_of(neighbours[-1]) > _LONGEST_LISTED:
        return False
    if any("together" in map(sentence.word, run.indexes) for run in runs):
        return False
    ends_in_or = any(isinstance(one, Link) and one.how == "or" for one in found[link : link + 5])
    is_comma = sentence.phrase(first_of(found[link]), stop_of(found[link])) == ","
    return (is_comma and ends_in_or) or any(english.is_plural(sentence.word(run.content[-1])) for run in runs)
