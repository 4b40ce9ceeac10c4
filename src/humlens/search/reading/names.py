"""The names that one user can see: of people, events, tags, artists, albums and cameras."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from humlens.catalogue.rights import Right
from humlens.ontology.terms import HL, NAMED, text_of
from humlens.search import places
from humlens.search.reading.spelling import Speller
from humlens.search.scope import Scope
from humlens.text import split_levels, words

_KNOWN_BY_A_PART = ("person", "stated", "artist")
_MOST_WORDS = 8

_ANNOTATED = {
    "person": "a.context = 'who'",
    "event": "a.kind = 'event' AND a.context = 'what'",
    "place": "a.context = 'where'",
    "tag": "a.context IN ('what', 'when', 'misc') AND a.kind != 'event'",
}


@dataclass(frozen=True, order=True)
class Name:
    topic: str
    text: str


def key_of(text: str) -> str:
    """What two spellings of a name share: "The Mamas & the Papas" has the key "mamas the papas"."""
    found = words(text)
    return " ".join(word for i, word in enumerate(found) if word != "and" and (i or word != "the"))


class Names:
    def __init__(self, names: frozenset[Name]) -> None:
        self._whole: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._partly: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name in sorted(names):
            key = key_of(name.text)
            if (name.topic, key) in self._whole or not key:
                continue
            self._whole[name.topic, key].append(name.text)
            for part in _parts(key.split()) if name.topic in _KNOWN_BY_A_PART else ():
                self._partly[name.topic, part].append(name.text)

    def called(self, topic: str, key: str) -> list[str]:
        """The name that has just this key, if there is one."""
        return self._whole.get((topic, key), [])

    def meant_by(self, topic: str, key: str) -> list[str]:
        """As `called`, or else all that have it as a part, as Tom Hill has "Tom"."""
        return self.called(topic, key) or self._partly.get((topic, key), [])

    def of(self, topic: str) -> list[str]:
        return self._by_topic.get(topic, [])

    @cached_property
    def _by_topic(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for (topic, _), texts in self._whole.items():
            found[topic] += texts
        return found

    @cached_property
    def speller(self) -> Speller:
        return Speller(key for _, key in self._whole)


def _parts(name: list[str]) -> set[str]:
    """Each run of its words, and the first with the last."""
    count = min(len(name), _MOST_WORDS)
    runs = {" ".join(name[first:stop]) for first in range(count) for stop in range(first + 1, count + 1)}
    return runs | {f"{name[0]} {name[-1]}"} if count > 2 else runs


def tagged(scope: Scope) -> Names:
    """People, events, places and tags, and the people of whom the user has only stated something."""
    return _cached(scope, _tagged)


def described(scope: Scope) -> Names:
    """Artists, albums, genres and cameras. Finding them takes a pass over all documents."""
    return _cached(scope, _described)


def of_places(scope: Scope) -> Names:
    """The places of the user's positions, under their names in the Latin alphabet."""
    return _cached(scope, _of_places)


def _cached(scope: Scope, read: Callable[[Scope], Iterator[Name]]) -> Names:
    return scope.db.cached(("names", read, scope.user), lambda: _indexed(frozenset(read(scope))))


@lru_cache(16)
def _indexed(names: frozenset[Name]) -> Names:
    """Most changes to a library leave its names as they were."""
    return Names(names)


def _tagged(scope: Scope) -> Iterator[Name]:
    for topic, condition in _ANNOTATED.items():
        seen = scope.select(
            "1",
            tables="annotations a CROSS JOIN documents d ON d.n = a.document",
            where=f"a.term = t.id AND a.removed = 0 AND {condition}",
            right=Right.METADATA,
        )
        for path in scope.db.column(f"SELECT path FROM terms t WHERE EXISTS ({seen.text})"):
            levels = split_levels(path)
            yield from (Name(topic, level) for level in (levels[-1:] if topic == "person" else levels))
    stated = "SELECT subject, object FROM statements WHERE author = ? AND document IS NULL AND predicate = ?"
    for subject, name in scope.db.all(stated, scope.user.id, HL.name):
        if subject in NAMED:
            yield Name("stated", text_of(name))


def _of_places(scope: Scope) -> Iterator[Name]:
    return (Name("place", name) for name in places.names_held(scope) if name.isascii())


def _described(scope: Scope) -> Iterator[Name]:
    columns = "d.folded_camera, d.folded_artist, d.folded_album, d.folded_genre"
    samples = scope.select(
        "min(d.n)", where=f"coalesce({columns}) NOT NULL", then=f"GROUP BY {columns}", right=Right.METADATA
    )
    for merged in scope.db.column(f"SELECT merged FROM descriptions WHERE document IN ({samples.text})"):
        said = json.loads(merged)
        found = {
            "camera": [f"{said.get('make', '')} {said.get('model', '')}".strip()],
            "artist": [*said.get("artist", ()), said.get("album_artist")],
            "album": [said.get("album")],
            "genre": said.get("genre", ()),
        }
        yield from (Name(topic, text) for topic, texts in found.items() for text in texts if text)
