"""What a search leaves out unless asked: documents whose files were deleted, and the lower part of a stack."""

import json
from collections.abc import Iterable

from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.locations import NOT_MISSING
from humlens.catalogue.rights import Right
from humlens.search.query import Filter, Node, leaves
from humlens.search.scope import EVERYTHING, Scope, Sql, joined
from humlens.text import fold

_ASKING_FOR_MISSING = ("missing", "offline", "off-line")
_ASKING_FOR_MEMBERS = ("stack", "in", "name")


def missing(scope: Scope) -> list[int]:
    """The documents that have no file left, although every source that had one is on line."""
    query = scope.select(
        "DISTINCT d.n",
        tables="sources s CROSS JOIN locations l INDEXED BY locations_away ON l.source = s.id "
        "CROSS JOIN documents d ON d.n = l.document",
        where=f"s.reachable AND NOT l.present AND NOT {NOT_MISSING}",
    )
    return scope.db.cached(query.identity, query.column)


def without_missing(scope: Scope, parts: Iterable[Node], filters: Sql) -> Sql:
    if any(one.field == "is" and fold(one.value) in _ASKING_FOR_MISSING for one in _filters(parts)):
        return filters
    return _without(filters, missing(scope))


def stacks_in(scope: Scope, parts: Iterable[Node], filters: Sql = EVERYTHING) -> list[list[int]]:
    """The stacks of which several documents meet a condition, each in its order. Some queries want every member."""
    if any(one.field in _ASKING_FOR_MEMBERS for one in _filters(parts)):
        return []
    query = scope.select(
        "s.name, d.n",
        tables="series s CROSS JOIN documents d ON d.n = s.document",
        where=filters.text,
        then="ORDER BY s.name, s.rank, d.folded_name, d.id",
        values=filters.values,
        right=Right.METADATA,
    )

    def grouped() -> list[list[int]]:
        stacks: dict[bytes, list[int]] = {}
        for name, number in query:
            stacks.setdefault(name, []).append(number)
        return [numbers for numbers in stacks.values() if len(numbers) > 1]

    return scope.db.cached(query.identity, grouped)


def only_tops(filters: Sql, stacks: list[list[int]]) -> Sql:
    return _without(filters, [number for stack in stacks for number in stack[1:]])


def present(scope: Scope) -> Sql:
    """The condition that a document is not missing."""
    return _without(EVERYTHING, missing(scope))


def listed(scope: Scope) -> Sql:
    """The condition that the hits of an empty query meet."""
    there = present(scope)
    return only_tops(there, stacks_in(scope, (), there))


def _filters(parts: Iterable[Node]) -> list[Filter]:
    return [leaf for part in parts for leaf in leaves(part) if isinstance(leaf, Filter)]


def _without(filters: Sql, numbers: list[int]) -> Sql:
    return joined("AND", (filters, Sql(f"d.n NOT IN {JSON_LIST}", (json.dumps(numbers),)))) if numbers else filters
