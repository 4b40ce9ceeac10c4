"""Spaces that blend stored descriptors.

Every document is compared by a short vector. The nearest are compared again, by each descriptor's own distance, and
reordered by diffusion. A distance of 1 is that of two unrelated pictures. The units are constants, measured on
stock photos and silhouettes, so no library's contents leak through them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import simsimd

from humlens.analysers.descriptors import ANALYSER, part
from humlens.search.diffusion import diffused_order
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.spaces import Coding, Ranking, Space
from humlens.search.table import Table, table
from humlens.search.vectors import best
from humlens.vision import mpeg7
from humlens.vision.mpeg7.edges import GROUPS

_NEAREST = 256
_CODE_STEPS = 200  # between unrelated pictures, in the vector of the part with the greatest weight


@dataclass(frozen=True)
class _Part:
    """`usual` is the `distance` of unrelated pictures, and `usual_apart` that of their `vector`s, if there are any."""

    distance: Callable[[np.ndarray, np.ndarray], np.ndarray]
    usual: float
    usual_apart: float = 0
    vector: Callable[[np.ndarray], np.ndarray] = lambda values: values


def _euclidean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(first - second, axis=-1))


def _roots(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.copysign(np.sqrt(abs(values)), values) + 16)


_PARTS = {
    "ColorLayout": _Part(mpeg7.color_layout_distance, 74, 45),
    "ColorStructure": _Part(mpeg7.color_structure_distance, 3350, 46, np.sqrt),
    "ScalableColor": _Part(mpeg7.scalable_color_distance, 790, 31, _roots),
    "DominantColor": _Part(mpeg7.dominant_color_distance, 0.63),
    "EdgeHistogram": _Part(mpeg7.edge_histogram_distance, 13.9, 33, lambda codes: codes @ GROUPS),
    "HomogeneousTexture": _Part(mpeg7.homogeneous_texture_distance, 2.4, 194),
    "RegionShape": _Part(mpeg7.region_shape_distance, 1.5, 30),
    "ContourShape": _Part(mpeg7.contour_shape_distance, 1.25),
    "outline": _Part(lambda first, second: _euclidean(first.astype(np.float32), second), 245, 245),
}


class Blend:
    """Stored parts by name, each with its weight. A hit within `sure` of the example is a real match."""

    def __init__(self, *, sure: float, **weights: float) -> None:
        self._sure, self._weights = sure, weights
        self.coding = Coding(ANALYSER, self._codes)
        self.space = Space(ANALYSER, self.rank, (self.coding,))

    def _codes(self, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        steps = _CODE_STEPS / max(self._weights.values())
        vectors = [
            _PARTS[name].vector(part(rows, name).astype(np.float32)) * (steps * weight / _PARTS[name].usual_apart)
            for name, weight in self._weights.items()
            if _PARTS[name].usual_apart
        ]
        codes = np.minimum(np.hstack(vectors) + 0.5, 255).astype(np.uint8) ^ 128
        return codes.view(np.int8), np.ones(len(rows), np.float32)

    def distances(self, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
        """From stored results to another: the weighted mean of the parts' own distances."""
        apart = [
            _PARTS[name].distance(part(rows, name), part(query, name)) / _PARTS[name].usual for name in self._weights
        ]
        return np.asarray(np.average(apart, axis=0, weights=list(self._weights.values())))

    def rank(self, scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
        query = np.frombuffer(example.feature(scope, ANALYSER), np.uint8)
        held = table(scope.db, ANALYSER, self.coding.convert)
        return rank_codes(
            held,
            held.held(candidates),
            self._codes(query[None])[0],
            lambda nearest: self.distances(held.stored(scope.db, nearest), query),
            self._sure,
        )


def rank_codes(
    held: Table, numbers: np.ndarray, query: np.ndarray, distances: Callable[[np.ndarray], np.ndarray], sure: float
) -> Ranking:
    """Rank documents by their int8 codes, and the nearest of them again, by their true `distances` and diffusion."""
    if not len(numbers):
        return Ranking.empty()
    codes = held.arrays[0]
    squares = simsimd.cdist(codes[: held.size], query, "sqeuclidean")
    rough = np.sqrt(np.asarray(squares).reshape(-1)[numbers]) + 1
    top = best(-rough, _NEAREST)
    own = distances(numbers[top])
    own[rough[top] == 1] = 0
    apart = rough / rough[top[-1]] * (own.max() + 1e-4)
    # Diffusion decides the order, and the k-th hit gets the k-th least distance.
    apart[top[diffused_order(codes[numbers[top]].astype(np.float32), own)]] = np.sort(own)
    return Ranking(numbers, 1 / (1 + apart), apart <= sure)
