"""Reading what sort of document is wanted: its kind, format and state, its rating and length, and the order."""

import re

from humlens.catalogue.collections import FAVOURITES, collections_of
from humlens.catalogue.rights import Right
from humlens.search.query import Filter, any_of
from humlens.search.reading import english
from humlens.search.reading.english import listed, number_of
from humlens.search.reading.names import key_of
from humlens.search.reading.sentence import Part, Sentence


def _table(*rows: tuple[str, str, str, str]) -> dict[str, tuple[str, Filter]]:
    return {phrase: (label, Filter(field, value)) for label, field, value, said in rows for phrase in listed(said)}


KINDS = _table(
    (
        *("photos", "kind", "photo"),
        """photo, photos, photograph, photographs, picture, pictures, pic, pics, pix, image, images, shots, snaps,
        snapshot, snapshots, foto, fotos, fotos van, bilder""",
    ),
    (
        *("videos", "kind", "video"),
        "video, videos, vid, vids, clip, clips, video clip, video clips, movie, movies, film, films, footage",
    ),
    (
        *("music", "kind", "audio"),
        """music, song, songs, track, tracks, tune, tunes, audio, audio file, audio files, music files, sound files,
        recording, recordings, audio recordings""",
    ),
    ("texts", "kind", "text", "texts, text files, text documents"),
    ("screenshots", "is", "screenshot", "screenshot, screenshots, screen shot, screen shots, screengrabs"),
    ("documents", "is", "document", "documents, scanned documents, paperwork"),
)
_ALSO_THINGS = listed("tune, clip, film")
_FORMATS = listed("raw, jpg, jpeg, png, gif, heic, tiff, dng, webp, mp3, flac, wav, mp4, mov, midi")
_STATES = _table(
    ("undated", "is", "undated", "undated, without date, without a date, without dates, no date, missing a date"),
    (
        *("without a place", "is", "unplaced"),
        """without location, without a location, no location, without gps, no gps, without a place, missing location,
        without a position""",
    ),
    ("untagged", "is", "untagged", "untagged, without tags, no tags, without any tags, not tagged"),
)
_ORDERS = _table(
    ("newest first", "sort", "-taken", "latest, newest, recent, most recent, recently, newest first, latest first"),
    ("oldest first", "sort", "taken", "oldest, earliest, oldest first, in chronological order, chronologically"),
    ("last added first", "sort", "-added", "recently added, recently uploaded, added recently, newly added"),
    ("shuffled", "sort", "random0", "shuffled, in random order"),
)
_ORDERS_BEFORE_A_KIND = {"new": "newest", "last": "newest", "old": "oldest", "first": "oldest", "random": "shuffled"}
_FAVOURITES = listed("favourite, favourites, favorite, favorites, favs, faves, liked, favourited, favorited")
_BEST = listed("best, top, top rated, top-rated, best rated, highest rated, highly rated, starred, good, great")
_AT_LEAST = listed("at least, minimum, min, rated at least")
_ABOVE = listed("more than, above")
_RATED = listed("rated, rating")
_STARS = re.compile(r"(?P<count>[0-5]|one|two|three|four|five)(?P<plus>\+)?(?P<unit>-?stars?)?")
_OR_MORE = listed("or more, or higher, or better, or above, and up, and above, and more, or up")
_SECONDS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600}
_LONGER, _SHORTER = listed("longer than, over, more than, at least"), listed("shorter than, under, less than, at most")
_COLLECTION = listed("album, playlist, collection, photo album")


def read_kind(sentence: Sentence, first: int) -> Part | None:
    word = sentence.word(first)
    if word.removesuffix("s") in _FORMATS and (
        word != "raw" or not sentence.is_common(first + 1) or _is_files(sentence, first)
    ):
        name, stop = word.removesuffix("s"), sentence.skip(first + 1, {"file", "files"})
        return Part("kind", name.upper(), Filter("format", name), first, stop, "format")
    if not (stop := sentence.match(first, KINDS)) or _is_shown(sentence, first, stop):
        return None
    label, node = KINDS[sentence.phrase(first, stop)]
    return Part("kind", label, node, first, stop, node.field)


def _is_files(sentence: Sentence, index: int) -> bool:
    return sentence.word(index + 1) in ("file", "files")


def _is_shown(sentence: Sentence, first: int, stop: int) -> bool:
    """As in "railway tracks" and "a wall with a picture": it is in the picture, and not the kind of the hits."""
    word = sentence.word(first)
    earlier = [index for index in range(first) if sentence.is_common(index)]
    if word in ("track", "tracks") and not _is_of_music(sentence, first):
        return any(map(sentence.is_common, {*range(len(sentence.tokens))} - {first}))
    if word in _ALSO_THINGS and first - 1 in earlier:
        return True
    if not earlier or sentence.word(first - 1) in ("no", "not", "without", "except", "only"):
        return False
    is_held = any(sentence.word(index) in ("a", "an") for index in range(earlier[0] + 1, first))
    return is_held or sentence.word(first - 1) in ("of", "with") or (sentence.is_description and stop - 1 > earlier[0])


def _is_of_music(sentence: Sentence, index: int) -> bool:
    """As in "jazz tracks", "tracks by Queen" and "tracks in A minor"."""
    before, last = sentence.word(index - 1), sentence.tokens[-1].word
    if sentence.word(index + 1) == "by" or last in ("major", "minor"):
        return not sentence.is_common(index - 1) or bool(sentence.described.called("genre", before))
    return any(sentence.described.meant_by(topic, before) for topic in ("genre", "artist")) if before else False


def read_state(sentence: Sentence, first: int) -> Part | None:
    if not (stop := sentence.match(first, _STATES)):
        return None
    return Part("state", *_STATES[sentence.phrase(first, stop)], first, stop)


def read_order(sentence: Sentence, first: int) -> Part | None:
    word, stop = sentence.word(first), sentence.match(first, _ORDERS)
    if sentence.is_description or sentence.tokens[first].excluded:
        return None
    if stop:
        return Part("order", *_ORDERS[sentence.phrase(first, stop)], first, stop)
    if word in _ORDERS_BEFORE_A_KIND and sentence.match(first + 1, KINDS):
        return Part("order", *_ORDERS[_ORDERS_BEFORE_A_KIND[word]], first, first + 1)
    return None


def read_best(sentence: Sentence, first: int) -> Part | None:
    """Not in "best friend" or "top of the hill". Where nothing has four stars, it only orders the hits."""
    if not (stop := sentence.match(first, _BEST)):
        return None
    said = sentence.phrase(first, stop)
    stands_alone = "rated" in said or (said in ("best", "starred") and not sentence.is_common(stop))
    if not (stands_alone or sentence.match(stop, KINDS)):
        return None
    if sentence.scope.select("1", where="d.rating >= 4", then="LIMIT 1", right=Right.METADATA).value():
        return Part("rating", "4 stars or more", Filter("rating", "4.."), first, stop)
    return Part("order", "best rated first", Filter("sort", "-rating"), first, stop)


def read_rating(sentence: Sentence, first: int) -> Part | None:
    """Such as "5 stars", "4+ stars", "rated 3 or more" and "at least two stars"."""
    at = sentence.skip(first, _AT_LEAST | _ABOVE | _RATED)
    lead, found = sentence.phrase(first, at), _STARS.fullmatch(sentence.word(at))
    if not found:
        return None
    stop = at + 1 if found["unit"] else sentence.match(at + 1, {"star", "stars"})
    if not stop and _RATED.isdisjoint(lead.split()):
        return None
    stop = sentence.skip(stop or at + 1, _RATED)
    if sentence.is_common(stop):  # a five star hotel
        return None
    stars, end = (number_of(found["count"]) or 0) + (lead in _ABOVE), sentence.skip(stop, _OR_MORE)
    if found["plus"] or end > stop or lead in _AT_LEAST | _ABOVE:
        return Part("rating", f"{stars} stars or more", Filter("rating", f"{stars}.."), first, end, "rating")
    return Part("rating", f"{stars} stars", Filter("rating", str(stars)), first, stop, "rating")


def read_duration(sentence: Sentence, first: int) -> Part | None:
    longer = sentence.match(first, _LONGER)
    at = longer or sentence.match(first, _SHORTER)
    count, unit = number_of(sentence.word(at)), sentence.word(at + 1).removesuffix("s")
    if not at or count is None or unit not in _SECONDS:
        return None
    seconds, label = count * _SECONDS[unit], sentence.text(first, at + 2)
    node = Filter("duration", f"{seconds}.." if longer else f"..{seconds}")
    return Part("duration", label, node, first, sentence.skip(at + 2, {"long"}))


def read_collection(sentence: Sentence, first: int) -> Part | None:
    """The favourites, "the album Road trip" and "my Road trip playlist"."""
    if sentence.word(first) in _FAVOURITES and not sentence.is_description:
        return Part("collection", "favourites", Filter("in", FAVOURITES), first, first + 1)
    start = sentence.skip(sentence.skip(first, _COLLECTION), {"called", "named"})
    if not any(token.word in _COLLECTION for token in sentence.tokens) or sentence.word(start) in english.PREPOSITIONS:
        return None
    for stop in sentence.stops(start):
        end = stop if start > first else sentence.match(stop, _COLLECTION)
        if end and (found := collections_called(sentence, sentence.key(start, stop))):
            return Part("collection", found[0].value, any_of(found), first, end)
        if end and (albums := sentence.described.called("album", sentence.key(start, stop))):
            return Part("title", albums[0], Filter("album", albums[0]), first, end)
    return None


def collections_called(sentence: Sentence, key: str) -> list[Filter]:
    """The user's albums and playlists, and those that are shared with them, but no saved search."""
    scope = sentence.scope

    def by_key() -> dict[str, list[Filter]]:
        found: dict[str, list[Filter]] = {}
        for one in collections_of(scope):
            if one.query is None:
                name = one.name.partition("/")[2] if one.owner else one.name
                found.setdefault(key_of(name), []).append(Filter("in", one.name))
        return found

    return scope.db.cached(("collections by key", scope.user), by_key).get(key, []) if key else []
