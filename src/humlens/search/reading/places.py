"""Reading where. Nearly every word is some village, so the library and the words around a name decide."""

from dataclasses import replace

from humlens.catalogue.geography.names import Place, places_named
from humlens.catalogue.rights import Right
from humlens.search import places
from humlens.search.query import And, Filter, Node, Not, Words, any_of
from humlens.search.reading import calendar, english
from humlens.search.reading.english import listed
from humlens.search.reading.names import key_of
from humlens.search.reading.sentence import Part, Sentence
from humlens.search.scope import Sql, joined
from humlens.search.stored_text import text_match

_CUES = listed("in, at, from, to, near, around, outside, visiting, visited, en, im, aus, uit, au, nel, em")
_NEAR = listed("near, around, close to, nearby, near to, not far from")
_SOMEWHERE_IN = listed(
    """north of, south of, east of, west of, northern, southern, eastern, western, central, centre of, center of,
    downtown, city of, town of, village of, island of"""
)
_NEAR_KM = 25
_LONGEST = 5
_SHORT_NAME = 4
_MOST_NAMESAKES = 20
_LANDMARKS = listed("bridge, tower, opera, eye, cathedral, castle, palace, wall, gate, skyline, flag, harbour, harbor")
_SMALLEST_TOWN = 15_000


def read(sentence: Sentence, first: int) -> Part | None:
    if sentence.is_about_music:
        return None
    if at := sentence.match(first, _NEAR):
        return _near(sentence, first, sentence.skip(at, {"the"}))
    part = _named(sentence, first)
    if not part and (at := sentence.match(first, _SOMEWHERE_IN)):
        part = _named(sentence, sentence.skip(at, {"the"}), is_cued=True)
        return replace(part, first=first) if part else None
    if not part:
        return None
    at = sentence.skip(part.stop, {",", "in", "in the", ", the"})
    outer = _named(sentence, at, is_cued=True)
    if outer and (sentence.word(part.stop) == "in" or _is_inside(sentence, part, outer)):
        node = And((part.node, outer.node))
        return Part("place", f"{part.label}, {outer.label}", node, first, outer.stop, "place", part.note or outer.note)
    return part


def _near(sentence: Sentence, first: int, at: int) -> Part | None:
    if not (part := _named(sentence, at, is_cued=True)):
        return None
    meant = _meant(sentence, sentence.text(at, part.stop))
    if not meant or meant[0].kind != "town":
        return None
    around = Filter("near", f"{meant[0].latitude:.5f},{meant[0].longitude:.5f},{_NEAR_KM}km")
    return Part("place", f"near {part.label}", any_of([around, part.node]), first, part.stop, "place")


def _is_inside(sentence: Sentence, inner: Part, outer: Part) -> bool:
    small, large = (places_named(sentence.text(part.first, part.stop)) for part in (inner, outer))
    return any(one.contains(other.path) for one in large for other in small)


def _meant(sentence: Sentence, text: str) -> list[Place]:
    """The places of a name, with those first that the user has been to: Lagos may be the one in Portugal."""
    key = key_of(text)

    def rank(place: Place) -> tuple[bool, bool]:
        return not places.holds(sentence.scope, place.path), key_of(place.name) != key or not place.is_well_known

    named = places_named(text)
    return sorted(named[:_MOST_NAMESAKES], key=rank) if len(named) > 1 else list(named)


def _named(sentence: Sentence, first: int, *, is_cued: bool = False) -> Part | None:
    word = sentence.word(first)
    if not word[:1].isalpha() or word in english.ARTICLES | english.PREPOSITIONS | {"and", "or"}:
        return None
    is_cued |= sentence.before(first) in _CUES
    for stop in sentence.stops(first, _LONGEST):
        is_whole = stop - 1 not in sentence.filler or stop == first + 1
        if is_whole and "," not in sentence.phrase(first, stop) and (part := _of(sentence, first, stop, is_cued)):
            return part
    return None


def _of(sentence: Sentence, first: int, stop: int, is_cued: bool) -> Part | None:
    text, key = sentence.text(first, stop), sentence.key(first, stop)
    is_ordinary = sentence.is_ordinary(first, stop)
    tagged = sentence.tagged.called("place", key)
    if is_ordinary and stop == first + 1 and _is_used_as_a_word(sentence, first, is_cued):
        return None
    has_positions = bool(places.names_held(sentence.scope))
    if not (tagged or has_positions or is_cued or not is_ordinary):
        return None
    named = places_named(text)
    is_held = bool(tagged) or bool(named and places.holds(sentence.scope, text))
    is_someone = bool(sentence.tagged.meant_by("person", key))
    if (is_someone and (not is_cued or not is_held)) or not (named or tagged):
        return None
    if not is_held and not _is_surely_a_place(sentence, first, stop, named[0], is_cued):
        return None
    label = _meant(sentence, text)[0].name if named and not tagged else tagged[0]
    ways: list[Node] = [Filter("where", tagged[0] if tagged and not named else text)]
    if is_ordinary and not sentence.tokens[first].capital and not is_cued and sentence.is_thing(key):
        ways.append(Words((text,)))
    elif not is_someone and not (is_ordinary and is_held):
        ways += [And((written, Not(Filter("kind", "audio")))) for written in sentence.written(text)]
    note = "" if is_held or len(ways) > 1 else f"Nothing here is known to be from {label}."
    return Part("place", label, any_of(ways), first, stop, "place", note)


def _is_used_as_a_word(sentence: Sentence, index: int, is_cued: bool) -> bool:
    """As in "nice flowers", "a turkey" and "photos of us"."""
    token, following = sentence.tokens[index], sentence.word(index + 1)
    if token.word == "us":
        return not (sentence.word(index - 1) == "the" or (token.text == "US" and (is_cued or token.capital)))
    if index in sentence.filler and token.word not in english.PRAISE:
        return True
    if sentence.is_marked_as_name(index):
        return sentence.word(index - 1) in ("a", "an")
    if sentence.has_article(index) or sentence.word(index - 1) in english.POSSESSIVES:
        return True
    if token.word in english.PRAISE:
        is_of_pictures = following.removesuffix("s") in ("photo", "picture", "pic", "shot", "image", "video", "one")
        if sentence.is_common(index + 1):
            return not (token.capital and _has_been_seen_in(sentence, token.word, following))
        things = [sentence.word(later) for later in range(index + 2, index + 6) if sentence.is_common(later)]
        is_from_there = token.capital and (not things or _has_been_seen_in(sentence, token.word, things[-1]))
        return is_of_pictures and not is_from_there
    return not is_cued and not token.capital and sentence.is_common(index + 1) and not _is_a_country(token.text)


def _has_been_seen_in(sentence: Sentence, place: str, thing: str) -> bool:
    """Whether a picture from a place is known to show a thing, as for "Nice beach"."""
    from humlens.knowledge import suggestions

    scope = sentence.scope
    if not places.holds(scope, place):
        return False
    shows = [text_match(scope, thing)]
    if sentence.knowledge.vocabulary.taxonomy.named(thing):
        shows.append(joined("AND", (Sql(*suggestions.condition(scope, thing)), Sql(scope.may(Right.CONTENT)))))
    both = joined("AND", (places.located(scope, place), joined("OR", shows)))
    return bool(scope.select("1", where=both.text, then="LIMIT 1", values=both.values, right=Right.METADATA).value())


def _is_a_country(text: str) -> bool:
    return any(place.kind == "country" for place in places_named(text))


def _is_surely_a_place(sentence: Sentence, first: int, stop: int, place: Place, is_cued: bool) -> bool:
    """Of a place that the library lacks. To take it for one means to find nothing."""
    key, is_large = sentence.key(first, stop), place.kind in ("continent", "country")
    is_tagged = any(sentence.tagged.called(topic, key) for topic in ("tag", "event"))
    is_a_time = any(key in names for names in (calendar.HOLIDAYS, calendar.MONTHS, calendar.SEASONS))
    if is_tagged or is_a_time or sentence.word(stop) in _LANDMARKS:
        return False
    if sentence.is_description and not (is_cued and places.names_held(sentence.scope)):
        return False
    if sentence.is_ordinary(first, stop):
        is_marked = sentence.is_marked_as_name(first)
        if is_large:
            return is_cued or is_marked or not sentence.is_thing(key)
        return place.is_well_known and ((is_cued and is_marked) or (stop > first + 1 and (is_cued or is_marked)))
    if is_cued:
        if english.is_word(key) or sentence.before(first) in english.FOREIGN_LINKS:
            return place.is_well_known
        return place.is_well_known or place.people >= _SMALLEST_TOWN or key_of(place.name) == key
    if sentence.word(first - 1) in ("a", "an") or sentence.is_thing(key):
        return False
    if not is_large and len(key) <= _SHORT_NAME and english.is_name(key) and key not in key_of(place.name).split():
        return False  # Ben is Bern in some language
    return place.is_well_known and not sentence.described.called("artist", key)
