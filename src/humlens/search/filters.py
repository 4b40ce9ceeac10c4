"""A query's plan: its sentences read, its saved searches filled in, and its order."""

import random
import re
from dataclasses import dataclass
from functools import cache
from typing import TypeGuard

from humlens import limits
from humlens.analysers import all_scalars
from humlens.catalogue import collections, scalars
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.model.reading import Reading
from humlens.search.fields import all_fields
from humlens.search.query import And, Filter, Node, Not, Or, Words, conjuncts, leaves, parse
from humlens.search.scope import Scope
from humlens.text import natural, readable, suggestion

_COLUMNS = {
    "taken": "d.captured",
    "name": "d.name_order",
    "title": "natural_order(d.folded_title)",
    "artist": "natural_order(d.folded_artist)",
    "album": "natural_order(d.folded_album)",
    "year": "d.year",
    "rating": "d.rating",
    "duration": "d.duration",
    "size": "d.size",
    "added": "d.added",
    "modified": "d.modified",
}

_FILTERS_FOR_A_TERM = 5
"""A word may be read as many filters, as Easter is as one for each year. So many count as one term."""


@dataclass(frozen=True)
class Plan:
    """A query with its sentences read and its saved searches filled in.

    `order` is SQL, and `sorted` says that the user asked for it.
    """

    parts: tuple[Node, ...]
    order: str
    sorted: bool
    reading: Reading


@cache
def all_sorts() -> dict[str, tuple[str, Right]]:
    """For each name that `sort:` takes: its SQL, and the right without which a document comes last."""
    sorts = {name: (column, Right.KNOW if name == "name" else Right.METADATA) for name, column in _COLUMNS.items()}
    return sorts | {scalar.name: (scalars.column(scalar), scalars.right_for(scalar)) for scalar, _ in all_scalars()}


def plan(scope: Scope, query: str) -> Plan:
    budget = [limits.QUERY_TERMS]
    tree, reading = _read(scope, query, budget)
    parts = conjuncts(_expanded(scope, tree, (), budget))
    sorts = [part for part in parts if _is_sort(part)]
    parts = [part for part in parts if not _is_sort(part)]
    order = list(dict.fromkeys(_sort(scope, key) for sort in sorts for key in sort.value.split(",")))
    for part in parts:
        if isinstance(part, Filter) and part.field == "in":
            collection, _ = collections.lookup(scope, part.value, to_read=True)
            order.append(f"(SELECT position FROM collection_items WHERE collection = {collection} AND document = d.n)")
    return Plan(tuple(parts), ", ".join([*order, scope.default_order()]), bool(sorts), reading)


def _read(scope: Scope, query: str, budget: list[int]) -> tuple[Node, Reading]:
    """`budget` holds how many typed terms may still come."""
    tree = parse(query, {*all_fields(), "sort"})
    typed = sum(len(leaf.terms) if isinstance(leaf, Words) else 1 for leaf in leaves(tree))
    budget[0] -= typed
    if budget[0] < 0:
        raise _too_many_terms()
    if not any(isinstance(leaf, Words) for leaf in leaves(tree)):
        return tree, Reading()
    from humlens.search.reading.reader import read

    tree, reading = read(scope, readable(query), tree)
    budget[0] -= max(sum(1 for _ in leaves(tree)) // _FILTERS_FOR_A_TERM - typed, 0)
    if budget[0] < 0:
        raise _too_many_terms()
    return tree, reading


def _too_many_terms() -> UsageError:
    return UsageError(
        f"With its saved searches and dates filled in, a query may have at most {limits.QUERY_TERMS} terms."
    )


def _expanded(scope: Scope, node: Node, within: tuple[int, ...], budget: list[int]) -> Node:
    """`within` are the saved searches being filled in."""
    if isinstance(node, Not):
        return Not(_unsorted(node.part, _expanded(scope, node.part, within, budget)))
    if isinstance(node, Or):
        return Or(tuple(_unsorted(part, _expanded(scope, part, within, budget)) for part in node.parts))
    if isinstance(node, And):
        return And(tuple(_expanded(scope, part, within, budget) for part in node.parts))
    if len(within) > 5:
        raise _too_many_terms()
    if isinstance(node, Words) or node.field != "in":
        return node
    try:
        collection, query = collections.lookup(scope, node.value, to_read=True)
    except NotFoundError as error:
        raise UsageError(str(error)) from None
    if collection in within:
        raise UsageError(f"The saved search '{node.value}' refers to itself.")
    return node if query is None else _expanded(scope, _read(scope, query, budget)[0], (*within, collection), budget)


def _is_sort(node: Node) -> TypeGuard[Filter]:
    return isinstance(node, Filter) and node.field == "sort"


def _unsorted(typed: Node, expanded: Node) -> Node:
    """Inside 'or' and '^' an order means nothing: a saved search's is dropped, and a typed one is a mistake."""
    if any(map(_is_sort, leaves(typed))):
        raise UsageError("'sort:' cannot stand inside 'or' or '^'. Put the rest of the query in parentheses.")
    return And(tuple(part for part in conjuncts(expanded) if not _is_sort(part)))


def _sort(scope: Scope, key: str) -> str:
    name = key.lower().lstrip("+-")
    if shuffle := re.fullmatch(r"random(\d{0,18})", name):
        return _shuffled(random.Random(shuffle[1] or None))
    if name not in all_sorts():
        raise UsageError(f"Hits cannot be sorted by '{name}'. {suggestion(name, [*all_sorts(), 'random'])}")
    column, right = all_sorts()[name]
    if "natural_order" in column:
        scope.db.connection.create_function("natural_order", 1, lambda text: text and natural(text), deterministic=True)
    direction = "DESC" if key.startswith("-") else "ASC"
    return f"CASE WHEN {scope.may(right)} THEN {column} END {direction} NULLS LAST"


def _shuffled(rng: random.Random) -> str:
    """A number after `random` gives the same order each time, so that its pages fit together."""
    prime = 2**31 - 1
    digits = " + ".join(f"unicode(substr(d.id, {place})) * {rng.randrange(prime)}" for place in range(9, 17))
    return f"({digits}) % {prime}"
