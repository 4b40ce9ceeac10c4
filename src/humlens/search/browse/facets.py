"""The values that fields take among some documents, with counts."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from humlens.analysers import all_scalars
from humlens.catalogue import documents, scalars
from humlens.catalogue.faces import automatic_tags
from humlens.catalogue.rights import Right
from humlens.catalogue.view import Query
from humlens.media.metadata import Metadata
from humlens.model.analysis import Scalar
from humlens.model.overviews import Facet, FacetValue
from humlens.search.fields.tags import TAG_FIELDS
from humlens.search.query import term
from humlens.search.scope import EVERYTHING, Scope, Sql
from humlens.text import fold, join_levels, split_levels

Counts = Iterable[tuple[str, int]]


def _select(scope: Scope, among: Sql, columns: str, where: str = "1", **more: Any) -> Query:
    """Rows about the documents that are counted, by default those whose metadata the user may see."""
    more.setdefault("right", Right.METADATA)
    return scope.select(columns, where=f"{among.text} AND {where}", values=among.values, **more)


def _column(column: str, right: Right, scope: Scope, where: Sql) -> Counts:
    rows = _select(scope, where, f"{column} AS v, count(*)", "v NOT NULL", then="GROUP BY v", right=right)
    return [(str(value), count) for value, count in rows]


def _scalar(scalar: Scalar, scope: Scope, where: Sql) -> Counts:
    rows = _select(
        scope,
        where,
        f"round(s.value / {scalar.step!r}) AS steps, count(*)",
        f"s.name = '{scalar.name}'",
        tables="scalars s JOIN documents d ON d.n = s.document",
        then="GROUP BY steps",
        right=scalars.right_for(scalar),
    )
    return [(scalar.format(steps * scalar.step), count) for steps, count in rows]


def _described(column: str, spelled: Callable[[Metadata], list[str | None]], scope: Scope, where: Sql) -> Counts:
    """Counted by the folded column, and spelled as one of the documents has it."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    groups = _select(scope, where, "min(d.n), count(*)", f"d.{column} NOT NULL", then=f"GROUP BY d.{column}")
    for document, count in groups.all():
        names = spelled(documents.metadata_of(scope.db, document))
        for name in {spellings.setdefault(fold(name), name) for name in names if name}:
            counts[name] += count
    return counts.items()


def _tags(field: str, scope: Scope, where: Sql) -> Counts:
    """Every level of a hierarchy counts the documents below it, each once. Places include those of GPS positions."""
    tagged = f"SELECT document, term FROM annotations WHERE term NOT NULL AND NOT removed AND {TAG_FIELDS[field]}"
    tagged += f" UNION ALL SELECT document, term FROM {automatic_tags(scope)} WHERE {TAG_FIELDS[field]}"
    tagged += " UNION ALL SELECT document, term FROM located" if field == "where" else ""
    holders: dict[str, set[int]] = {}
    spellings: dict[str, str] = {}
    for path, numbers in _select(
        scope,
        where,
        "m.path, json_group_array(d.n)",
        tables=f"({tagged}) t JOIN documents d ON d.n = t.document JOIN terms m ON m.id = t.term",
        then="GROUP BY t.term ORDER BY m.path",
    ):
        levels, numbers = split_levels(path), json.loads(numbers)
        names = [join_levels(levels[: depth + 1]) for depth in range(len(levels))]
        for name in levels[-1:] if field in ("who", "event") else names:
            holders.setdefault(spellings.setdefault(fold(name), name), set()).update(numbers)
    return [(name, len(numbers)) for name, numbers in holders.items()]


def _scenes(scope: Scope, where: Sql) -> Counts:
    tables = "scene_shares s JOIN documents d ON d.n = s.document"
    rows = _select(
        scope, where, "s.label, count(*)", "s.label != 'other'", tables=tables, then="GROUP BY 1", right=Right.CONTENT
    )
    return [(label, count) for label, count in rows]


COUNTED: dict[str, tuple[str, Callable[[Scope, Sql], Counts]]] = {
    "kind": ("Kind", partial(_column, "d.kind", Right.KNOW)),
    "year": ("Year", partial(_column, "d.year", Right.METADATA)),
    "who": ("People", partial(_tags, "who")),
    "event": ("Events", partial(_tags, "event")),
    "where": ("Places", partial(_tags, "where")),
    "tag": ("Tags", partial(_tags, "tag")),
    "scene": ("Scene", _scenes),
    "camera": ("Camera", partial(_described, "folded_camera", lambda metadata: [metadata.model or metadata.make])),
    "artist": (
        "Artist",
        partial(_described, "folded_artist", lambda metadata: [*metadata.artist, metadata.album_artist]),
    ),
    "album": ("Album", partial(_described, "folded_album", lambda metadata: [metadata.album])),
    "genre": ("Genre", partial(_described, "folded_genre", lambda metadata: [*metadata.genre])),
    **{scalar.name: (scalar.title, partial(_scalar, scalar)) for scalar, _ in all_scalars()},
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


def facets(scope: Scope, where: Sql, limit: int | None) -> list[Facet]:
    """The facets that have any value."""
    found = (Facet(field, title, values_of(scope, field, where)[:limit]) for field, (title, _) in COUNTED.items())
    return [facet for facet in found if facet.values]
