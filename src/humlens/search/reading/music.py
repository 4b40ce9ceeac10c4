"""Reading what is asked of music: artists, titles and keys."""

from humlens.music.tonality.names import read_key
from humlens.search.query import STORED_TEXT, Filter, any_of
from humlens.search.reading import english, kinds
from humlens.search.reading.sentence import Part, Sentence
from humlens.search.stored_text import is_title, is_written

_LONGEST_TITLE = 16
_MOST_NAMESAKES = 12
_NEGATIONS = ("no", "not", "without", "except", "excluding")


def is_about_music(sentence: Sentence) -> bool:
    """Whether it asks for music alone, or names an artist after "by". Paris and June are then words of a title."""
    asked = set()
    for index, token in enumerate(sentence.tokens):
        part = kinds.read_kind(sentence, index) if sentence.word(index - 1) not in _NEGATIONS else None
        if part and part.group == "kind" and not sentence.match(index, english.FIXED_EXPRESSIONS):
            asked.add(part.label)
        if token.word == "by" and (artist := _artist(sentence, index + 1)):
            asked.add("photos" if sentence.tagged.meant_by("person", sentence.key(index + 1, artist.stop)) else "music")
    if sentence.word(0) in ("play", "listen") and len(sentence.tokens) > 1 and not asked:
        return not sentence.is_common(1) or sentence.word(0) == "listen"
    return asked == {"music"} or (asked == {"music", "photos"} and not _wants_pictures(sentence))


def _wants_pictures(sentence: Sentence) -> bool:
    return any(kinds.KINDS[token.word][0] != "music" for token in sentence.tokens if token.word in kinds.KINDS)


def read_artist(sentence: Sentence, first: int) -> Part | None:
    """Unless music is asked for, Queen and The Doors are things, and a Mozart statue is a picture."""
    if not sentence.is_about_music and (sentence.is_description or _wants_pictures(sentence)):
        return None
    if not sentence.is_about_music and sentence.is_ordinary(first, min(first + 2, len(sentence.tokens))):
        return None
    part = _artist(sentence, first)
    if part and not sentence.is_about_music and (sentence.is_common(part.stop) or sentence.is_common(first - 1)):
        return None
    return part


def _artist(sentence: Sentence, first: int) -> Part | None:
    for stop in sentence.stops(first):
        key = sentence.key(first, stop)
        is_whole = bool(sentence.described.called("artist", key))
        is_cued = sentence.word(first - 1) == "by"
        if sentence.word(stop - 1) in ("and", ",", "-") or sentence.word(first) in ("and", ",", "-"):
            continue
        if not is_whole and not is_cued and (sentence.is_ordinary(first, stop) or not key[:1].isalpha()):
            continue
        if all(index in sentence.filler for index in range(first, stop)) and not (is_whole and is_cued):
            continue
        if names := sentence.described.meant_by("artist", key):
            text = sentence.text(first, stop)
            ways = [Filter("artist", name) for name in (names if len(names) <= _MOST_NAMESAKES else [text])]
            node = any_of([*ways, *([] if is_cued else sentence.written(text))])
            return Part("artist", " or ".join(names) if len(names) <= 3 else text, node, first, stop, "artist")
    return None


def read_title(sentence: Sentence, first: int) -> Part | None:
    """In "the song Not Without You", nothing is negated."""
    if not (sentence.is_about_music or sentence.word(first - 1) in ("called", "titled", "named", "entitled")):
        return None
    if sentence.word(first - 1) == "by" and _artist(sentence, first):
        return None
    found = None
    for stop in reversed(sentence.stops(first, _LONGEST_TITLE)):
        text = sentence.text(first, stop)
        if stop == first + 1 and (first in sentence.filler or sentence.word(first) in kinds.KINDS):
            continue
        if not is_written(sentence.scope, [text]):
            break
        is_date = stop == first + 1 and text.isdigit() and sentence.word(first - 1) in ("from", "in", "of")
        if not is_date and not sentence.tokens[stop - 1].is_mark and is_title(sentence.scope, text):
            found = Part("title", text, Filter(STORED_TEXT, text), first, stop)
    return found


def read_musical_key(sentence: Sentence, first: int) -> Part | None:
    """Such as "in A minor" and "F sharp major"."""
    start = sentence.skip(first, {"key of"})
    for stop in sentence.stops(start, 3):
        is_cued = sentence.is_about_music or start > first or stop == len(sentence.tokens)
        if (
            is_cued
            and sentence.word(stop - 1) in ("major", "minor")
            and (key := read_key(sentence.phrase(start, stop)))
        ):
            return Part("key", str(key), Filter("key", str(key)), first, stop, "key")
    return None
