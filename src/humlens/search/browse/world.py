"""A search's hits on the map of the world, in clusters.

The map is Web Mercator's square, from 0 to 1 each way, which at zoom `z` is 256 * 2**z pixels wide. It is cut into
cells that do not depend on the area in view, so clusters stay where they are while the map is moved.
"""

import json
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import product, takewhile

import numpy as np

from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.geography.sphere import Area
from humlens.catalogue.rights import Right
from humlens.model.places import Cluster, WorldMap
from humlens.search import ordinary
from humlens.search.engine import matching
from humlens.search.filters import plan
from humlens.search.scope import EACH_OF, Scope

MOST_ZOOM = 20

_CELLS_AT_ZOOM_0 = 4  # of 64 pixels each
_APART = 0.85  # of a cell: clusters that are closer would cover each other
_CELLS_IN_VIEW, _MOST_CELLS_IN_VIEW = 16, 128
_LEVELS_TO_A_TOWN = 4
_POLAR_LATITUDE = 85.05
_MARGIN = 1e-6  # degrees: the precision in which areas are written


@dataclass(frozen=True)
class _Positions:
    """One element for each hit, the best covers first. `places` are numbers in `paths`, or -1 on the high seas.

    The paths are sorted, so what the first and the last of some have in common, all of them have.
    """

    numbers: np.ndarray
    latitudes: np.ndarray
    longitudes: np.ndarray
    places: np.ndarray
    paths: list[list[str]]
    extent: Area | None


@dataclass
class _Group:
    """A cell, with the cells that have joined it. `cover` is an index into the positions."""

    count: int
    latitude: float
    longitude: float
    cover: int
    places: list[int]
    areas: list[Area]


def world_map(scope: Scope, query: str, area: Area | None, zoom: int | None) -> WorldMap:
    positions = _positions(scope, query)
    area = area or positions.extent or Area()
    finest = _zoom_for(area, _MOST_CELLS_IN_VIEW)
    zoom = _zoom_for(area, _CELLS_IN_VIEW) if zoom is None else min(zoom, finest)
    groups = _merged(_cells(positions, area, zoom), zoom)
    covers = scope.select(
        f"iif({_is_viewable(scope)}, d.id, NULL)",
        tables=EACH_OF,
        values=[json.dumps([int(positions.numbers[group.cover]) for group in groups])],
    ).column()
    clusters = [_cluster(positions, group, cover, query) for group, cover in zip(groups, covers, strict=True)]
    return WorldMap(zoom, clusters, str(positions.extent) if positions.extent else None)


def _is_viewable(scope: Scope) -> str:
    return f"({scope.may(Right.CONTENT)} AND d.kind IN ('photo', 'video'))"


def _positions(scope: Scope, query: str) -> _Positions:
    where = matching(scope, query)
    where = ordinary.only_tops(where, ordinary.stacks_in(scope, plan(scope, query).parts, where))
    rows = scope.select(
        "d.n, latitude, longitude, coalesce(term, 0)",
        tables="located CROSS JOIN documents d ON d.n = document",
        where=where.text,
        values=where.values,
        then=f"ORDER BY {_is_viewable(scope)} DESC, coalesce(d.rating, 0) DESC, d.ordering, d.id",
        right=Right.METADATA,
    )

    def fetch() -> _Positions:
        numbers, latitudes, longitudes, terms = np.array(list(map(tuple, rows)), float).reshape(-1, 4).T.copy()
        used, places = np.unique(terms.astype(int), return_inverse=True)
        named = scope.db.all(f"SELECT path, id FROM terms WHERE id IN {JSON_LIST}", json.dumps(used.tolist()))
        in_order = sorted((path.split("/"), term) for path, term in named)
        rank = {term: index for index, (_, term) in enumerate(in_order)}
        places = np.array([rank.get(term, -1) for term in used.tolist()], int)[places]
        paths = [levels for levels, _ in in_order]
        return _Positions(numbers.astype(int), latitudes, longitudes, places, paths, _extent(latitudes, longitudes))

    return scope.db.cached(rows.identity, fetch)


def _extent(latitudes: np.ndarray, longitudes: np.ndarray) -> Area | None:
    """It leaves out the widest stretch of longitude that is empty, which need not be at the date line."""
    if not len(latitudes):
        return None
    ring = np.sort(longitudes)
    gap = int(np.diff(ring, prepend=ring[-1] - 360).argmax())
    return _widened(*map(float, (latitudes.min(), ring[gap], latitudes.max(), ring[gap - 1])))


def _widened(south: float, west: float, north: float, east: float) -> Area:
    """So that it still holds its corners when it has been written out."""
    return Area(
        max(south - _MARGIN, -90), max(west - _MARGIN, -180), min(north + _MARGIN, 90), min(east + _MARGIN, 180)
    )


def _down(latitude: np.ndarray | float) -> np.ndarray:
    radians = np.radians(np.clip(latitude, -_POLAR_LATITUDE, _POLAR_LATITUDE))
    down: np.ndarray = 0.5 - np.arcsinh(np.tan(radians)) / (2 * np.pi)
    return down


def _zoom_for(area: Area, cells: int) -> int:
    """The greatest at which an area is at most so many cells wide and high."""
    size = max(area.width / 360, float(_down(area.south) - _down(area.north)), 2.0**-32)
    return min(math.floor(math.log2(cells / _CELLS_AT_ZOOM_0 / size)), MOST_ZOOM)


def _cells(positions: _Positions, area: Area, zoom: int) -> list[_Group]:
    latitudes, longitudes = positions.latitudes, positions.longitudes
    either = np.logical_or if area.west > area.east else np.logical_and
    between = either(longitudes >= area.west, longitudes <= area.east)
    inside = np.flatnonzero(between & (latitudes >= area.south) & (latitudes <= area.north))
    if not len(inside):
        return []
    side = _CELLS_AT_ZOOM_0 << zoom
    columns, rows = ((longitudes[inside] + 180) / 360 * side).astype(int), (_down(latitudes[inside]) * side).astype(int)
    cells = rows * (side + 1) + columns
    order = np.argsort(cells)
    members, starts = inside[order], np.flatnonzero(np.diff(cells[order], prepend=-1))
    counts = np.diff(starts, append=len(members))

    def each(operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        reduced: np.ndarray = operation.reduceat(values, starts)
        return reduced

    north, east, places = latitudes[members], longitudes[members], positions.places[members]
    edges = [each(operation, values) for operation in (np.minimum, np.maximum) for values in (north, east)]
    first_and_last = [each(np.minimum, np.where(places < 0, places.max(), places)), each(np.maximum, places)]
    return list(
        map(
            _Group,
            counts.tolist(),
            (each(np.add, north) / counts).tolist(),
            (each(np.add, east) / counts).tolist(),
            each(np.minimum, members).tolist(),
            [pair if pair[1] >= 0 else [] for pair in np.transpose(first_and_last).tolist()],
            [[_widened(*box)] for box in np.transpose(edges).tolist()],
        )
    )


def _merged(cells: list[_Group], zoom: int) -> list[_Group]:
    """Each cell joins a larger one that would cover it, and that one stays where it is."""
    side = _CELLS_AT_ZOOM_0 << zoom
    downs = _down(np.array([cell.latitude for cell in cells])).tolist()
    kept: dict[tuple[int, int], list[tuple[float, float, _Group]]] = defaultdict(list)
    for cell, down in sorted(zip(cells, downs, strict=True), key=lambda pair: -pair[0].count):
        x, y = (cell.longitude + 180) / 360 * side, down * side
        around = product(range(int(x) - 1, int(x) + 2), range(int(y) - 1, int(y) + 2))
        near = (one for column, row in around for one in kept.get((column % side, row), ()))
        host = next((group for a, b, group in near if max(_across(a, x, side), abs(b - y)) < _APART), None)
        if host:
            host.count += cell.count
            host.cover = min(host.cover, cell.cover)
            host.places += cell.places
            host.areas += cell.areas
        else:
            kept[int(x) % side, int(y)].append((x, y, cell))
    return sorted((group for groups in kept.values() for *_, group in groups), key=lambda group: -group.count)


def _across(one: float, other: float, around: float) -> float:
    """The shorter way, which may cross the date line."""
    return min(abs(one - other), around - abs(one - other))


def _cluster(positions: _Positions, group: _Group, cover: str | None, query: str) -> Cluster:
    first, last = (positions.paths[end(group.places)][:_LEVELS_TO_A_TOWN] if group.places else [] for end in (min, max))
    place = "/".join(level for level, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False)))

    def eastwards(longitude: float) -> float:
        return (longitude - group.longitude + 180) % 360

    extent = Area(
        min(area.south for area in group.areas),
        min((area.west for area in group.areas), key=eastwards),
        max(area.north for area in group.areas),
        max((area.east for area in group.areas), key=eastwards),
    )
    inside = " or ".join(f"area:{area}" for area in group.areas)
    parts = [part for part in (query.strip(), inside) if part]
    listing = " ".join(f"({part})" if len(parts) > 1 and re.search(r"(?i)\bor\b", part) else part for part in parts)
    latitude, longitude = round(group.latitude, 6), round(group.longitude, 6)
    return Cluster(latitude, longitude, group.count, place or None, cover, str(extent), listing)
