"""Coasts and borders, to draw a map from.

The coasts are the countries' outlines in countryinfo, good to some tens of kilometres. The rest comes from the time
zones by which positions are placed: a border is an edge that zones of different countries share.
"""

import json
import threading
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import numpy as np
import tzfpy

from humlens.catalogue.geography.borders import countries_of
from humlens.catalogue.geography.sphere import Area

_STEPS_ACROSS = 800  # finer detail than this part of an area's width is left out
_GRID = 100_000  # to the degree: corners that zones share are equal in these units
_WITHOUT_OUTLINE = ("Europe/Belgrade", "Europe/Podgorica", "Asia/Yangon")  # in countryinfo
_AROUND_HUNGARY = [[44.5, 15.6], [49, 15.6], [49, 23.5], [44.5, 23.5], [44.5, 15.6]]  # which has none either
_NEIGHBOUR_DEGREES = 0.8
_ISLAND_DEGREES, _WIDEST_WITH_ISLANDS = 4.5, 90
# Their waters lie around whole groups of islands, and so tell nothing of a coast.
_ARCHIPELAGOS = {"BS", "CV", "FJ", "ID", "KI", "KM", "MH", "MV", "PG", "PH", "SB", "SC", "ST", "TV", "VU"}
_lock = threading.Lock()


class _Rings:
    def __init__(self, rings: list[np.ndarray]) -> None:
        self._rings = rings
        self._boxes = np.array([[*ring.min(axis=0), *ring.max(axis=0)] for ring in rings])

    def within(self, area: Area, step: float) -> list[list[float]]:
        return [_thinned(self._rings[index], step) for index in np.flatnonzero(_meets(area, *self._boxes.T))]


@dataclass(frozen=True)
class _Zones:
    """The edges of borders are there once each, in the order of the lines that they form."""

    border_starts: np.ndarray
    border_ends: np.ndarray
    islands: _Rings


def land(area: Area) -> list[list[float]]:
    """The rings that may reach into an area."""
    with _lock:
        return _land().within(area, 1 / _GRID)  # thinning would open gaps between neighbours


def island_waters(area: Area) -> list[list[float]]:
    """The limits of the waters around islands that are too small for `land`. Most lie 12 nautical miles out."""
    with _lock:
        return _zones().islands.within(area, _step(area)) if area.width <= _WIDEST_WITH_ISLANDS else []


def borders(area: Area) -> list[list[float]]:
    """The parts of borders that reach into an area."""
    with _lock:
        starts, ends = _zones().border_starts, _zones().border_ends
    inside = _meets(area, *np.minimum(starts, ends).T, *np.maximum(starts, ends).T)
    starts, ends = starts[inside], ends[inside]
    breaks = np.flatnonzero((starts[1:] != ends[:-1]).any(axis=1)) + 1
    lines = zip(np.split(starts, breaks), np.split(ends, breaks), strict=True) if len(starts) else ()
    return [_thinned(np.concatenate([first[:1], rest]), _step(area)) for first, rest in lines]


def _step(area: Area) -> float:
    return max(area.width / _STEPS_ACROSS, 1 / _GRID)


def _thinned(line: np.ndarray, step: float) -> list[float]:
    """Its ends, and each corner that lies in another square of a grid than the one before."""
    squares = np.floor(line / step)
    kept = np.concatenate([[True], (squares[1:-1] != squares[:-2]).any(axis=1), [True]])
    return list(line[kept].round(4).ravel().tolist())


def _meets(area: Area, south: np.ndarray, west: np.ndarray, north: np.ndarray, east: np.ndarray) -> np.ndarray:
    either = np.logical_or if area.west > area.east else np.logical_and
    meets: np.ndarray = (north >= area.south) & (south <= area.north) & either(east >= area.west, west <= area.east)
    return meets


def _polygons(collection: dict[str, Any]) -> list[list[np.ndarray]]:
    """Each polygon of GeoJSON features, as rings of latitudes and longitudes. The first ring is the outer one."""
    found: list[Any] = []
    for feature in collection.get("features", []):
        corners = feature["geometry"]["coordinates"]
        found += [corners] if feature["geometry"]["type"] == "Polygon" else corners
    return [[np.array(ring, float)[:, ::-1] for ring in polygon] for polygon in found]


def _polygons_of(zone: str) -> list[list[np.ndarray]]:
    return _polygons(json.loads(tzfpy.get_tz_polygon_geojson(zone)))


@cache
def _land() -> _Rings:
    files = sorted((resources.files("countryinfo") / "data").iterdir(), key=str)
    countries = (json.loads(file.read_bytes()) for file in files if file.name.endswith(".json"))
    rings = [polygon[0] for country in countries for polygon in _polygons(country.get("geoJSON") or {})]
    corners = np.concatenate(rings)
    missing = (max((polygon[0] for polygon in _polygons_of(zone)), key=len) for zone in _WITHOUT_OUTLINE)
    return _Rings([*rings, np.array(_AROUND_HUNGARY), *(_fitted(ring, corners) for ring in missing)])


def _fitted(ring: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """A fine outline, moved onto the corners of its coarse neighbours, so that no gap is left between them."""
    near = corners[((corners > ring.min(axis=0) - 1) & (corners < ring.max(axis=0) + 1)).all(axis=1)]
    distances = np.linalg.norm(ring[:, None] - near, axis=2)
    return np.where(distances.min(axis=1, keepdims=True) < _NEIGHBOUR_DEGREES, near[distances.argmin(axis=1)], ring)


@cache
def _zones() -> _Zones:
    zones = sorted(zone for zone in tzfpy.timezonenames() if countries_of(zone) and "Antarctica" not in zone)
    countries = [set(countries_of(zone)) for zone in zones]
    numbered = [(number, ring) for number, zone in enumerate(zones) for part in _polygons_of(zone) for ring in part]
    starts = np.concatenate([ring[:-1] for _, ring in numbered])
    ends = np.concatenate([ring[1:] for _, ring in numbered])
    ring_of = np.repeat(np.arange(len(numbered)), [len(ring) - 1 for _, ring in numbered])
    zone_of = np.array([number for number, _ in numbered])[ring_of]

    one_side, other_side = _shared_edges(starts, ends)
    is_foreign = np.array([[one.isdisjoint(other) for other in countries] for one in countries])
    edges = np.sort(one_side[is_foreign[zone_of[one_side], zone_of[other_side]]])

    shared = np.bincount(ring_of[np.concatenate([one_side, other_side])], minlength=len(numbered))
    islands = [
        ring
        for (number, ring), count in zip(numbered, shared, strict=True)
        if 2 * count < len(ring) and np.ptp(ring, axis=0).max() < _ISLAND_DEGREES
        if countries[number].isdisjoint(_ARCHIPELAGOS)
    ]
    return _Zones(starts[edges], ends[edges], _Rings(islands))


def _shared_edges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The indices of the pairs of edges that have the same middle."""
    middles = (np.rint(starts * _GRID) + np.rint(ends * _GRID)).astype(np.int64) @ np.array([1 << 32, 1])
    order = np.argsort(middles, kind="stable")
    is_shared = middles[order[1:]] == middles[order[:-1]]
    return order[:-1][is_shared], order[1:][is_shared]
