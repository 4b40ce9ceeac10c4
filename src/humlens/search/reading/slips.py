"""Forgiving slips of the finger. A word that English or the user's library knows is never one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from humlens.catalogue.geography.names import places_named
from humlens.search import places
from humlens.search.reading import calendar, english, kinds, names, relatives
from humlens.search.reading.sentence import Sentence
from humlens.search.reading.spelling import Speller, one_slip_from
from humlens.search.reading.tokens import Token
from humlens.search.stored_text import is_written
from humlens.text import words

if TYPE_CHECKING:
    from humlens.ontology.taxonomy import Taxonomy

_SHORTEST, _SHORT, _LONG, _LONGEST = 3, 5, 10, 30
_MOST_MENDED = 8
_LARGE_TOWN = 15_000
"""In people. Whoever asks for Genk is not shown Gent, but a slip is bound to be some village."""

_PLACES = 2
"""The rank of places among the names that a slip may mean: after people and tags, and after music and cameras."""


def mended(sentence: Sentence) -> list[Token]:
    tokens: list[Token] = []
    tries = 0
    for index, token in enumerate(sentence.tokens):
        is_suspect = tries < _MOST_MENDED and _is_suspect(sentence, index)
        tries += is_suspect
        meant = _meant(sentence, index) if is_suspect else None
        if not meant:
            tokens.append(token)
            continue
        for i, word in enumerate(meant.split()):
            text = word.title() if token.capital else word
            tokens.append(replace(token, text=text, word=word, slip=token.text, excluded=token.excluded and not i))
    return tokens


def _is_suspect(sentence: Sentence, index: int) -> bool:
    token = sentence.tokens[index]
    word = token.word
    if token.quoted or not word.isalpha() or not _SHORTEST <= len(word) <= _LONGEST or len(words(token.text)) > 2:
        return False
    if english.is_ordinary(word) and not sentence.is_marked_as_name(index):
        return False
    if word in english.FILLER or word in _keywords().words or word in calendar.MONTHS or word in calendar.SEASONS:
        return False
    return word not in sentence.tagged.speller.words and not is_written(sentence.scope, [token.text.removesuffix("'s")])


def _meant(sentence: Sentence, index: int) -> str | None:
    word = sentence.tokens[index].word
    spellers = [sentence.tagged.speller, sentence.described.speller, names.of_places(sentence.scope).speller]
    if any(word in speller.words for speller in spellers[:2]):
        return None
    beside = {sentence.word(index - 1), sentence.word(index + 1)} - english.FILLER
    may_complete = any(not speller.words.isdisjoint(beside) for speller in spellers)
    is_real = _is_real(sentence, index)
    if is_real and not may_complete:
        return None
    most = 1 if len(word) < _SHORT else 2 if len(word) < _LONG or is_real else 3
    near = [(count, rank, known) for rank, one in enumerate(spellers) for count, known in one.near(word, most)]
    near = [one for one in near if _is_close_enough(sentence, word, *one)]
    if completing := [one for one in near if _completes_a_name(sentence, index, one[2], spellers[one[1]])]:
        return None if min(completing)[2] == word else min(completing)[2]
    if is_real:
        return None
    if any(town.people >= _LARGE_TOWN and names.key_of(town.name) == word for town in places_named(word)):
        near = [(count, rank, known) for count, rank, known in near if rank < _PLACES or sorted(known) == sorted(word)]
    near += [(count, len(spellers), known) for count, known in _ordinary_words_near(sentence, word)]
    return min(near, key=lambda one: (one[0], set(word) != set(one[2]), *one[1:]))[2] if near else None


def _is_real(sentence: Sentence, index: int) -> bool:
    """Tim is not Tom, and Bern is not Berlin."""
    word = sentence.tokens[index].word
    if english.is_word(word) or english.is_name(word):
        return True
    if word.endswith("s") and sentence.tagged.meant_by("person", word[:-1]):
        return True
    known_as = {names.key_of(place.name) for place in places_named(word) if place.is_well_known}
    if word in known_as or places.holds(sentence.scope, word):
        return True
    return bool(known_as) and not _may_be_somebody(sentence, index)


def _may_be_somebody(sentence: Sentence, index: int) -> bool:
    """Sofie is Sofia in some language, but in a library with a Sophie only "in Sofie" means the town."""
    word = sentence.tokens[index].word
    near = sentence.tagged.speller.near(word, 1 if len(word) < _SHORT else 2)
    is_cued = sentence.word(index - 1) in ("in", "at", "to", "from", "near")
    return not is_cued and any(sentence.tagged.meant_by("person", known) for _, known in near)


def _is_close_enough(sentence: Sentence, word: str, count: int, rank: int, known: str) -> bool:
    """Two slips take a longer name, and a place's own name rather than a foreign one."""
    if len(known) < _SHORTEST or not known[0].isalpha() or known in english.FILLER - english.PRAISE:
        return False
    if count < 2:
        return rank < _PLACES or len(known) > 4 or _is_own_name(sentence, known)
    is_long = len(known) >= 6 or len(word) >= 6
    return is_long and (rank < _PLACES or _is_own_name(sentence, known))


def _is_own_name(sentence: Sentence, known: str) -> bool:
    own = places.names_held(sentence.scope).get(known, "")
    return names.key_of(own) == known or (english.is_name(known) and bool(own))


def _completes_a_name(sentence: Sentence, index: int, known: str, speller: Speller) -> bool:
    """Beside "Mara", even the word "Land" is a slip for "Lind"."""
    before, after = sentence.word(index - 1), sentence.word(index + 1)
    return not speller.phrases.isdisjoint([f"{before} {known}", f"{known} {after}", f"{before} {known} {after}"])


def _ordinary_words_near(sentence: Sentence, word: str) -> Iterator[tuple[int, str]]:
    """The picture model reads other languages too, so "plage" must not become "plate"."""
    if len(word) < 4:
        return
    most = 1 if len(word) < 8 else 2
    found = [*_keywords().near(word, most), *_things(sentence.knowledge.vocabulary.taxonomy).near(word, most)]
    written = (other for other in sorted(one_slip_from(word)) if english.is_ordinary(other))
    found += [(1, other) for other in written if is_written(sentence.scope, [other])]
    for count, known in found:
        if known[0] == word[0] and (len(word) >= 6 or set(word) == set(known) or _lacks_a_letter(word, known)):
            yield count, known


def _lacks_a_letter(word: str, known: str) -> bool:
    return len(word) == 5 and len(known) == 6


@cache
def _keywords() -> Speller:
    dates = [*map(str.lower, calendar.MONTH_NAMES), *calendar.SEASONS.values(), *calendar.HOLIDAYS, *calendar.WEEKDAYS]
    others = ["without", "except", "between", "before", "after", "yesterday", "favourites", "favorites"]
    return Speller(word for phrase in (*dates, *others, *kinds.KINDS, *relatives.WORDS) for word in phrase.split())


@lru_cache(8)
def _things(taxonomy: "Taxonomy") -> Speller:
    return Speller(
        word for phrase in taxonomy.words_for(taxonomy.concepts) for word in phrase.split() if english.is_word(word)
    )
