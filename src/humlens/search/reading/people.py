"""Reading who: people by a name or a part of it, their relatives, and who is alone."""

from dataclasses import dataclass, replace
from itertools import count, dropwhile

from humlens.search.query import And, Filter, Node, Not, Words, any_of
from humlens.search.reading import english, relatives
from humlens.search.reading.english import listed
from humlens.search.reading.names import key_of
from humlens.search.reading.sentence import Part, Sentence

ANYBODY = any_of([Filter("people", "1.."), And((Words((), "people"), Words((), "person")))])
"""By one of these words alone, the model also sees somebody in a herd of horses."""

_NOBODY = listed("nobody, no one, no-one, noone")
_ALONE = listed(
    """alone, only, solo, by himself, by herself, by themselves, on his own, on her own, on their own, and nobody else,
    and no one else, without anyone else, without others, with nobody else"""
)
_TITLES = listed("mr, mrs, ms, miss, dr, little")
_MOST_NAMESAKES = 12
_MOST_EVENTS = 50


@dataclass(frozen=True)
class _Somebody:
    """`names` are all whom the tokens up to `stop` can mean."""

    names: list[str]
    stop: int


def read(sentence: Sentence, first: int) -> Part | None:
    if sentence.is_about_music:
        return None
    if stop := sentence.match(first, _NOBODY):
        return Part("person", "nobody", Not(ANYBODY), first, stop)
    return (
        _alone(sentence, first) or _relative(sentence, first) or _addressed(sentence, first) or _person(sentence, first)
    )


def _addressed(sentence: Sentence, first: int) -> Part | None:
    """In "aunt Rose" and "Mr Hill" the name says it all, unless the library has the title as part of one."""
    is_title = sentence.word(first) in _TITLES or sentence.word(first) in relatives.WORDS
    if not is_title or sentence.tokens[first].possessive or _somebody(sentence, first, ("person",)):
        return None
    person = _person(sentence, first + 1)
    return replace(person, first=first) if person else None


def _person(sentence: Sentence, first: int) -> Part | None:
    if not (found := _somebody(sentence, first, ("person",))):
        return None
    text, token = sentence.text(first, found.stop), sentence.tokens[first]
    ways = [_any(found.names, text)]
    if sentence.word(first) in ("me", "myself"):
        return Part("person", found.names[0], ways[0], first, found.stop)
    if not (sentence.is_ordinary(first, found.stop) and sentence.is_thing(key_of(text))):
        ways += _mentioned(sentence, first, found.stop)
    elif not (token.capital or token.possessive or _is_in_company(sentence, first, found.stop)):
        ways.append(Words((text,)))
    return Part("person", _label(found.names, text), any_of(ways), first, found.stop)


def _mentioned(sentence: Sentence, first: int, stop: int) -> list[Node]:
    """A caption that names somebody counts. That a picture is from "Emma's birthday" does not put her in it."""
    text = sentence.text(first, stop)
    events = sentence.tagged.having("event", sentence.key(first, stop))[:_MOST_EVENTS]
    if not events or _is_beside_an_event(sentence, first, stop):
        return sentence.written(text)
    elsewhere = Not(any_of(Filter("event", name) for name in events))
    of_the_picture = any_of([elsewhere, Filter("caption", text), Filter("title", text)])
    return [And((written, of_the_picture)) for written in sentence.written(text)]


def _is_beside_an_event(sentence: Sentence, first: int, stop: int) -> bool:
    """As in "Emma's 6th birthday" and "the wedding of Emma and Tom", but not in "Emma at the wedding"."""

    def leads_on(word: str) -> bool:
        return word in ("and", "of", "for") or word[:1].isdigit() or bool(sentence.tagged.meant_by("person", word))

    ends = [next(dropwhile(leads_on, map(sentence.word, way))) for way in (count(stop), count(first - 1, -1))]
    said = (word for word in ends if word not in english.FILLER)
    return any(sentence.tagged.having("event", one) for word in said for one in (word, word.removesuffix("s")))


def _any(names: list[str], typed: str) -> Node:
    return any_of(Filter("who", name) for name in (names if len(names) <= _MOST_NAMESAKES else [typed]))


def _label(names: list[str], typed: str) -> str:
    return " or ".join(names) if 0 < len(names) <= 3 else typed


def _somebody(sentence: Sentence, first: int, topics: tuple[str, ...]) -> _Somebody | None:
    if sentence.word(first) in ("me", "myself"):
        is_shown = sentence.word(first - 1) in ("of", "with", "without", "and", "") or sentence.word(first + 1) == "and"
        own = _user(sentence, topics) if is_shown else []
        return _Somebody(own, first + 1) if own else None
    opening = sentence.key(first, first + 1).partition(" ")[0] if sentence.word(first) else ""
    if sentence.tagged.speller.words.isdisjoint([opening, opening[:-1]]):
        return None
    for stop in sentence.stops(first):
        if sentence.word(first) in ("the", "and", ",") or sentence.word(stop - 1) in ("and", ",", "-"):
            continue
        key = sentence.key(first, stop)
        names = _called(sentence, key, topics)
        if not names and key.endswith("s") and (not english.is_ordinary(key) or sentence.word(stop) in relatives.WORDS):
            names = _called(sentence, key[:-1], topics)  # a possessive without its apostrophe
        if names and not _is_used_as_a_word(sentence, first, stop, names):
            return _Somebody(names, stop)
    return None


def _called(sentence: Sentence, key: str, topics: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(name for topic in topics for name in sentence.tagged.meant_by(topic, key)))


def _user(sentence: Sentence, topics: tuple[str, ...]) -> list[str]:
    """The person who has the account's name, if there is just one."""
    names = _called(sentence, key_of(sentence.scope.user.name), topics) or _called(sentence, "me", topics)
    return names if len(set(map(key_of, names))) == 1 else []


def _is_used_as_a_word(sentence: Sentence, first: int, stop: int, names: list[str]) -> bool:
    """As in "a rose", "rose garden" and "over the hill", whoever is called Rose or Hill."""
    key, token = sentence.key(first, stop), sentence.tokens[first]
    is_whole = key in map(key_of, names)
    if not key[:1].isalpha() or (len(key) < 3 and not is_whole and not token.capital):
        return True
    is_addressed = sentence.word(first - 1) in relatives.WORDS or sentence.word(first - 1) in _TITLES - {"little"}
    if is_addressed or not sentence.is_ordinary(first, stop) or (stop > first + 1 and is_whole):
        return False
    if all(index in sentence.filler for index in range(first, stop)):
        return not sentence.is_marked_as_name(first)
    if sentence.is_marked_as_name(first) or (token.possessive and not sentence.has_article(first)):
        return False
    is_first_name = any(key_of(name).startswith(key) for name in names)
    if sentence.has_article(first) or not is_first_name:
        return not is_whole or sentence.word(first - 1) != "the" or sentence.is_thing(key)
    is_compound = sentence.is_qualified(first) or sentence.is_common(stop)
    is_compound &= sentence.word(stop) not in relatives.WORDS and not _is_in_company(sentence, first, stop)
    return is_compound and sentence.is_thing(key) and not token.capital


def _is_in_company(sentence: Sentence, first: int, stop: int) -> bool:
    """Whether it stands beside another person, as in "emma and rose" and "aunt rose"."""
    if sentence.word(first - 1) in relatives.WORDS:
        return True
    links = ("and", "or", ",", "with", "without")
    neighbours = [
        sentence.word(index)
        for index, link in ((first - 2, first - 1), (stop + 1, stop))
        if sentence.word(link) in links
    ]
    return any(sentence.tagged.meant_by("person", word) for word in neighbours)


def _alone(sentence: Sentence, first: int) -> Part | None:
    """For "only Emma and Tom" and "Emma by herself", nobody else is named in the picture."""
    start = sentence.skip(first, {"only", "just"})
    company = [one] if (one := _person(sentence, start)) else []
    while company and (at := sentence.match(company[-1].stop, {"and", ",", ", and"})):
        if len(company) > _MOST_NAMESAKES or not (one := _person(sentence, at)):
            break
        company.append(one)
    if not company or not (stop := sentence.match(company[-1].stop, _ALONE) or (start > first and company[-1].stop)):
        return None
    if sentence.tokens[company[-1].stop - 1].possessive:
        return None
    node = And((*(part.node for part in company), Filter("people", f"..{len(company)}")))
    return Part("person", f"only {' and '.join(part.label for part in company)}", node, first, stop)


def _relative(sentence: Sentence, first: int) -> Part | None:
    """Such as "Tom's mother", "the mother of Tom", "and his mother" or "and mum" after Tom, and "my mother"."""
    word, topics = sentence.word(first), ("person", "stated")
    if word in relatives.WORDS and sentence.word(first + 1) == "of":
        whose = _somebody(sentence, first + 2, topics)
        return _related(sentence, whose.names, [word], first, whose.stop, is_meant=False) if whose else None
    is_beside_someone = word in relatives.WORDS and sentence.word(first - 1) in ("and", "with")
    if word in ("his", "her", "their") or is_beside_someone:
        earlier = (_somebody(sentence, index, topics) for index in range(first - 1, max(first - 8, -1), -1))
        names = next((found.names for found in earlier if found), [])
        whose = _Somebody(names, first if is_beside_someone else first + 1)
    elif word in ("my", "our"):
        whose = _Somebody(_user(sentence, topics), first + 1)
    else:
        whose = _somebody(sentence, first, topics)
    if not whose or not whose.names:
        return None
    stop = whose.stop
    while sentence.word(stop) in relatives.WORDS and (stop == whose.stop or sentence.tokens[stop - 1].possessive):
        stop += 1
    steps = sentence.phrase(whose.stop, stop).split()
    if steps == ["family"] and _is_a_surname(sentence, first, whose):
        return Part(
            "person", sentence.text(first, stop), _any(whose.names, sentence.text(first, stop - 1)), first, stop
        )
    is_meant = sentence.tokens[whose.stop - 1].possessive or word in ("his", "her")
    return _related(sentence, whose.names, steps, first, stop, is_meant=is_meant) if steps else None


def _is_a_surname(sentence: Sentence, first: int, whose: _Somebody) -> bool:
    """All of that name belong to "the Visser family", whereas "Emma's family" are the others."""
    if whose.stop == first or sentence.tokens[whose.stop - 1].possessive:
        return False
    return all(key_of(name).endswith(f" {sentence.key(first, whose.stop)}") for name in whose.names)


def _related(
    sentence: Sentence, names: list[str], steps: list[str], first: int, stop: int, *, is_meant: bool
) -> Part | None:
    """Unless a relative surely `is_meant`, the words are left as they are where none is known."""
    asked = "'s ".join([names[0], *steps])
    found = names
    for step in steps:
        found = relatives.of(sentence.knowledge, found, step)
    if not found and not is_meant:
        return None
    node = any_of([*(Filter("who", name) for name in found), *sentence.written(sentence.text(first, stop))])
    note = (
        "" if found else f"Humlens does not know {asked}. Say who that is on the People page or with 'humlens relate'."
    )
    return Part("person", _label(found, asked), node, first, stop, note=note)
