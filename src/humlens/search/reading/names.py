"""The names that one user can see: of people, events, tags, artists, albums and cameras."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.ontology.terms import HL, NAMED, text_of
from humlens.search import places
from humlens.search.reading.spelling import Speller
from humlens.search.scope import Scope
from humlens.text import split_levels, words

_KNOWN_BY_A_PART = ("person", "stated", "artist", "event")
_MOST_WORDS = 8
_DESCRIBED = "d.folded_camera, d.folded_artist, d.folded_album, d.folded_genre"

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

    def having(self, topic: str, key: str) -> list[str]:
        """All that have it as a part or as a whole."""
        return self._partly.get((topic, key), [])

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
    """Artists, albums, genres and cameras."""
    return _cached(scope, _described)


def of_places(scope: Scope) -> Names:
    """The places of the user's positions, under their names in the Latin alphabet."""
    return _cached(scope, _of_places)


def _cached(scope: Scope, read: Callable[[Scope], frozenset[Name]]) -> Names:
    return scope.db.cached(("names", read, scope.user), lambda: _indexed(read(scope)))


@lru_cache(16)
def _indexed(names: frozenset[Name]) -> Names:
    """Most changes to a library leave its names as they were."""
    return Names(names)


@lru_cache(64)
def _named(topic: str, texts: tuple[str, ...]) -> frozenset[Name]:
    return frozenset(Name(topic, text) for text in texts)


@lru_cache(64)
def _of_paths(topic: str, paths: tuple[str, ...]) -> frozenset[Name]:
    wanted = slice(-1, None) if topic == "person" else slice(None)
    return frozenset(Name(topic, level) for path in paths for level in split_levels(path)[wanted])


def _tagged(scope: Scope) -> frozenset[Name]:
    found: frozenset[Name] = frozenset()
    for topic, condition in _ANNOTATED.items():
        seen = scope.select(
            "1",
            tables="annotations a CROSS JOIN documents d ON d.n = a.document",
            where=f"a.term = t.id AND a.removed = 0 AND {condition}",
            right=Right.METADATA,
        )
        found |= _of_paths(topic, tuple(scope.db.column(f"SELECT path FROM terms t WHERE EXISTS ({seen.text})")))
    stated = "SELECT subject, object FROM statements WHERE author = ? AND document IS NULL AND predicate = ?"
    rows = scope.db.all(stated, scope.user.id, HL.name)
    return found | _named("stated", tuple(text_of(name) for subject, name in rows if subject in NAMED))


def _of_places(scope: Scope) -> frozenset[Name]:
    return _named("place", tuple(filter(str.isascii, places.names_held(scope))))


@dataclass(frozen=True)
class _Survey:
    """For each combination of the described columns, the first document that had it, as of one revision."""

    revision: int
    samples: dict[tuple[str | None, ...], int]
    names: frozenset[Name]


def _described(scope: Scope) -> frozenset[Name]:
    """An edit seldom brings a new name or takes the last of one away, and the documents are then not read again."""
    kept: dict[str, _Survey] = scope.db.cached(("survey of names", scope.user), dict, annotations=False)
    revision, survey = scope.db.value("SELECT coalesce(max(serial), 0) FROM revisions"), kept.get("latest")
    if not survey or survey.revision > revision or not _still_holds(scope, survey):
        samples = _samples(scope, "documents d", "1")
        survey = _Survey(revision, samples, frozenset(_names_of(scope, [*samples.values()])))
    kept["latest"] = replace(survey, revision=revision)
    return survey.names


def _samples(scope: Scope, tables: str, where: str) -> dict[tuple[str | None, ...], int]:
    rows = scope.select(
        f"min(d.n), {_DESCRIBED}",
        tables=tables,
        where=f"{where} AND coalesce({_DESCRIBED}) NOT NULL",
        then=f"GROUP BY {_DESCRIBED}",
        right=Right.METADATA,
    )
    return {tuple(columns): document for document, *columns in rows}


def _still_holds(scope: Scope, survey: _Survey) -> bool:
    is_revised = f"r.serial > {survey.revision}"
    revised = scope.db.column(f"SELECT document FROM revisions r WHERE {is_revised}")
    now = _samples(scope, "revisions r CROSS JOIN documents d ON d.n = r.document", is_revised)
    return now.keys() <= survey.samples.keys() and set(revised).isdisjoint(survey.samples.values())


def _names_of(scope: Scope, documents: list[int]) -> Iterator[Name]:
    sql = f"SELECT merged FROM descriptions WHERE document IN {JSON_LIST}"
    for said in map(json.loads, scope.db.column(sql, json.dumps(documents))):
        found = {
            "camera": [f"{said.get('make', '')} {said.get('model', '')}".strip()],
            "artist": [*said.get("artist", ()), said.get("album_artist")],
            "album": [said.get("album")],
            "genre": said.get("genre", ()),
        }
        yield from (Name(topic, text) for topic, texts in found.items() for text in texts if text)
