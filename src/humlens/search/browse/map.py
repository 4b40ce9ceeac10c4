"""A user's pictures on a self-organising map, for the dissertation's search by association."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.model.overviews import Cell, Map
from humlens.search.scope import EACH_OF, Scope
from humlens.search.spaces import find_space
from humlens.search.table import table

_LARGEST_SIDE = 12
_PICTURES_PER_CELL = 3
_TRAINING_PICTURES = 3000
_CHUNK = 4096


@dataclass
class _Placement:
    """The node of each of the `numbers`, and its distance from that node's model vector."""

    numbers: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    nodes: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    distances: np.ndarray = field(default_factory=lambda: np.zeros(0))
    side: int = 1


def collection_map(scope: Scope, by: str | None) -> Map:
    """Unless told, by meaning once the model has seen most pictures."""
    if not by:
        embedded, described = (len(_vectors(scope, space)[0]) for space in ("meaning", "colour"))
        by = "meaning" if 2 * embedded > described else "colour"
    placed = _placement(scope, by := by.lower())
    order = np.argsort(placed.distances, kind="stable")
    nodes, first, counts = np.unique(placed.nodes[order], return_index=True, return_counts=True)
    typical = json.dumps(placed.numbers[order[first]].tolist())
    covers = scope.select("d.id", tables=EACH_OF, values=[typical]).column()
    places = (divmod(node, placed.side) for node in nodes.tolist())
    cells = [
        Cell(row, column, count, cover, f"cell:{by}/{row},{column}")
        for (row, column), count, cover in zip(places, counts.tolist(), covers, strict=True)
    ]
    return Map(by, placed.side, cells)


def members(scope: Scope, by: str, row: int, column: int) -> list[int]:
    """The numbers of the documents in one cell."""
    placed = _placement(scope, by)
    inside = (placed.nodes // placed.side == row) & (placed.nodes % placed.side == column)
    return [int(number) for number in placed.numbers[inside]]


def _vectors(scope: Scope, by: str) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """The pictures that can be placed, and what gives the vectors of some of them, in the coding that holds most."""
    if not (codings := find_space(by).codings):
        raise UsageError(f"There is no map by {by}, whose documents are not points in a space. Try meaning or colour.")
    visible = scope.numbers(right=Right.CONTENT)
    tables = (table(scope.db, coding.analyser, coding.convert) for coding in codings)
    stored = max(tables, key=lambda one: len(one.held(visible)))
    return stored.held(visible), lambda numbers: stored.arrays[0][numbers] * stored.arrays[1][numbers, None]


def _placement(scope: Scope, by: str) -> _Placement:
    """Training draws no random numbers and is repeated only when the pictures change, so cells stay where they are."""
    from humlens.learn import SelfOrganizingMap

    numbers, vectors = _vectors(scope, by)
    lock, last = scope.db.long_lived(("map", scope.user.id, by), lambda: (threading.Lock(), [_Placement()]))
    with lock:
        if not len(numbers):
            return _Placement()
        if not np.array_equal(last[0].numbers, numbers):
            side = int(np.clip(np.sqrt(len(numbers) / _PICTURES_PER_CELL), 1, _LARGEST_SIDE))
            sheet = SelfOrganizingMap(side, side).fit(vectors(numbers[:: -(-len(numbers) // _TRAINING_PICTURES)]))
            parts = (sheet.transform(vectors(numbers[i : i + _CHUNK])) for i in range(0, len(numbers), _CHUNK))
            nodes, distances = zip(*((part.argmin(axis=1), part.min(axis=1)) for part in parts), strict=True)
            last[0] = _Placement(numbers, np.concatenate(nodes), np.concatenate(distances), side)
        return last[0]
