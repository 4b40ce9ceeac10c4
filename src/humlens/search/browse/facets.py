"""The values that fields take among some documents, with counts."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from humlens.catalogue import documents
from humlens.catalogue.rights import Right, listed
from humlens.media.metadata import Metadata
from humlens.model.overviews import Facet, FacetValue
from humlens.music.tonality.names import WHEEL
from humlens.search.fields.tags import TAG_FIELDS
from humlens.search.query import term
from humlens.search.scope import EVERYTHING, Scope, Sql
from humlens.text import fold

Counts = Iterable[tuple[str, int]]


def _among(scope: Scope, where: Sql, right: Right = Right.METADATA) -> str:
    return f"{listed(scope.user, right)} AND {where.text}"


def _column(column: str, right: Right, scope: Scope, where: Sql) -> Counts:
    sql = (
        f"SELECT {column} AS v, count(*) FROM documents d WHERE {_among(scope, where, right)} AND v NOT NULL GROUP BY v"
    )
    return [(str(value), count) for value, count in scope.db.run(sql, *where.values)]


def _keys(scope: Scope, where: Sql) -> Counts:
    return [(str(WHEEL[int(place)]), count) for place, count in _column("d.wheel", Right.METADATA, scope, where)]


def _described(column: str, spelled: Callable[[Metadata], list[str | None]], scope: Scope, where: Sql) -> Counts:
    """Counted by the folded column, and spelled as one of the documents has it."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for document, count in scope.db.all(
        f"SELECT min(d.n), count(*) FROM documents d WHERE {_among(scope, where)} AND d.{column} NOT NULL "
        f"GROUP BY d.{column}",
        *where.values,
    ):
        names = spelled(documents.metadata_of(scope.db, document))
        for name in {spellings.setdefault(fold(name), name) for name in names if name}:
            counts[name] += count
    return counts.items()


def _tags(field: str, scope: Scope, where: Sql) -> Counts:
    """Every level of a hierarchy counts the documents below it, each once. Places include those of GPS positions."""
    tagged = f"SELECT document, term FROM tags WHERE NOT removed AND {TAG_FIELDS[field]}"
    tagged += " UNION ALL SELECT document, term FROM located" if field == "where" else ""
    holders: dict[str, set[int]] = {}
    spellings: dict[str, str] = {}
    for path, numbers in scope.db.run(
        f"SELECT m.path, json_group_array(d.n) FROM ({tagged}) t JOIN documents d ON d.n = t.document "
        f"JOIN terms m ON m.id = t.term WHERE {_among(scope, where)} GROUP BY t.term ORDER BY m.path",
        *where.values,
    ):
        levels, numbers = [level.strip() for level in path.split("/") if level.strip()], json.loads(numbers)
        names = ["/".join(levels[: depth + 1]) for depth in range(len(levels))]
        for name in levels[-1:] if field in ("who", "event") else names:
            holders.setdefault(spellings.setdefault(fold(name), name), set()).update(numbers)
    return [(name, len(numbers)) for name, numbers in holders.items()]


def _scenes(scope: Scope, where: Sql) -> Counts:
    return scope.db.run(
        "SELECT s.label, count(*) FROM scene_shares s JOIN documents d ON d.n = s.document "
        f"WHERE {_among(scope, where, Right.CONTENT)} AND s.label != 'other' GROUP BY s.label",
        *where.values,
    )


COUNTED: dict[str, tuple[str, Callable[[Scope, Sql], Counts]]] = {
    "kind": ("Kind", partial(_column, "d.kind", Right.KNOW)),
    "year": ("Year", partial(_column, "d.year", Right.METADATA)),
    "who": ("People", partial(_tags, "who")),
    "event": ("Events", partial(_tags, "event")),
    "where": ("Places", partial(_tags, "where")),
    "tag": ("Tags", partial(_tags, "tag")),
    "scene": ("Scene", _scenes),
    "camera": ("Camera", partial(_described, "camera_key", lambda metadata: [metadata.model or metadata.make])),
    "artist": ("Artist", partial(_described, "artist_key", lambda metadata: [*metadata.artist, metadata.album_artist])),
    "album": ("Album", partial(_described, "album_key", lambda metadata: [metadata.album])),
    "genre": ("Genre", partial(_described, "genre_key", lambda metadata: [*metadata.genre])),
    "key": ("Key", _keys),
    "rating": ("Rating", partial(_column, "CASE WHEN d.rating > 0 THEN printf('%g', d.rating) END", Right.METADATA)),
}
"""For each field that has facets: their title, and what counts them."""

_BY_VALUE = ("year", "rating")


def values_of(scope: Scope, field: str, where: Sql) -> list[FacetValue]:
    """The commonest first, but numbers from the highest down. Those of the whole library are kept, for completion."""

    def count() -> list[FacetValue]:
        found = [FacetValue(value, count, term(field, value)) for value, count in COUNTED[field][1](scope, where)]
        return sorted(found, key=lambda one: (-float(one.value) if field in _BY_VALUE else -one.count, fold(one.value)))

    return scope.db.cached(("facet", scope.user, field), count) if where == EVERYTHING else count()


def facets(scope: Scope, where: Sql, limit: int) -> list[Facet]:
    """The facets that have any value."""
    found = (Facet(field, title, values_of(scope, field, where)[:limit]) for field, (title, _) in COUNTED.items())
    return [facet for facet in found if facet.values]
