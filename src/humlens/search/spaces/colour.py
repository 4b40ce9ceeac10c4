"""Pictures of like colours: MPEG-7 Color Structure and Color Layout, each by its own distance."""

import numpy as np

from humlens.analysers.descriptors import ANALYSER, COLOR_LAYOUT, COLOR_STRUCTURE
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking, Space
from humlens.search.table import table

# Distances are in units of that between two unrelated photos. These are fixed, so no library's contents leak.
_USUAL_STRUCTURE_DISTANCE = 4500
_USUAL_LAYOUT_DISTANCE = 45
_SURE_DISTANCE = 0.55
_LAYOUT_WEIGHTS = np.array([2, 2, 2, 1, 1, 1, 2, 1, 1, 4, 2, 2], np.float32)
_CHUNK = 4096


def distances(rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    differences = np.maximum(rows, query) - np.minimum(rows, query)
    structure = differences[:, COLOR_STRUCTURE].sum(axis=1, dtype=np.uint32)
    squares = differences[:, COLOR_LAYOUT].astype(np.float32) ** 2 * _LAYOUT_WEIGHTS
    layout = np.sqrt(np.add.reduceat(squares, [0, 6, 9], axis=1)).sum(axis=1)
    return np.asarray(0.75 * structure / _USUAL_STRUCTURE_DISTANCE + 0.25 * layout / _USUAL_LAYOUT_DISTANCE)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    query = np.frombuffer(example.feature(scope, ANALYSER), np.uint8)
    descriptors = table(scope.db, ANALYSER)
    numbers = descriptors.held(candidates)
    apart = np.zeros(len(numbers))
    for start in range(0, len(numbers), _CHUNK):
        apart[start : start + _CHUNK] = distances(descriptors.arrays[0][numbers[start : start + _CHUNK]], query)
    return Ranking(numbers, 1 / (1 + apart), apart <= _SURE_DISTANCE)


SPACE = Space(ANALYSER, rank)
