"""Dot products with every embedding: in 8 bits for all, then exactly for the best."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import simsimd

from humlens.analysers.embedding import ANALYSER
from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right
from humlens.cores import usable_cores
from humlens.search.scope import Scope
from humlens.search.spaces import Coding
from humlens.search.table import table

EXACT = 256
"""How many of the best are scored again from their stored vectors."""

_ROWS_FOR_A_THREAD = 30_000
_THREADS = ThreadPoolExecutor()


def decode(data: bytes) -> np.ndarray:
    """Stored embeddings as (n, 768) float32."""
    return np.frombuffer(data, "<f2").astype(np.float32).reshape(-1, 768)


def quantised(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vectors as int8 codes, and the scale by which to multiply each."""
    scales = np.maximum(abs(vectors).max(axis=1), 1e-9) / np.float32(127)
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


def _convert(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    return quantised(rows.view("<f2").astype(np.float32))


CODING = Coding(ANALYSER, _convert)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` highest scores, highest first. Equal scores keep their order."""
    if 0 < count < len(scores):
        # The best of a sample are no better than the best of all, so they give a bar that few scores pass.
        sample = scores[:: max(math.isqrt(len(scores) // count), 1)]
        chosen = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
        chosen = chosen[scores[chosen] >= np.partition(scores[chosen], -count)[-count]]
    else:
        chosen = np.arange(len(scores))
    return np.asarray(chosen[np.argsort(-scores[chosen], kind="stable")[:count]])


def among(numbers: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Like `np.isin`, for ascending document numbers."""
    if not len(numbers) or not len(others):
        return np.zeros(len(numbers), bool)
    marked = np.zeros(max(numbers[-1], others[-1]) + 1, bool)
    marked[others] = True
    return np.asarray(marked.take(numbers))


def code_dots(rows: np.ndarray, query: np.ndarray) -> np.ndarray:
    """The dot product of each int8 row with a float vector, which is quantised for it."""
    query_codes, query_scale = quantised(query[None])
    dots = np.empty((len(rows), 1), np.float32)

    def fill(part: slice) -> None:
        simsimd.cdist(rows[part], query_codes, "dot", out=dots[part])

    # Memory feeds two cores faster than one, but threads pay only for many rows.
    step = max(_ROWS_FOR_A_THREAD, -(-len(rows) // usable_cores()))
    first, *rest = [slice(start, start + step) for start in range(0, len(rows), step)]
    others = [_THREADS.submit(fill, part) for part in rest]
    fill(first)
    for other in others:
        other.result()
    return np.asarray(dots[:, 0] * query_scale)


class Vectors:
    """The embeddings of a library. Methods take the numbers of documents that are `held`."""

    def __init__(self, db: Database) -> None:
        self._db, self._table = db, table(db, ANALYSER, _convert)
        self.held = self._table.held

    def rough(self, numbers: np.ndarray) -> np.ndarray:
        """The vectors as held in memory, each value within 0.4% of the vector's largest."""
        codes, scales = self._table.arrays
        return np.asarray(codes[numbers] * scales[numbers, None])

    def exact(self, numbers: np.ndarray) -> np.ndarray:
        return decode(self._table.stored(self._db, numbers).tobytes())

    def rough_dots(self, numbers: np.ndarray, query: np.ndarray) -> np.ndarray:
        """Within about 0.002 for a unit query."""
        if not len(numbers):
            return np.zeros(0, np.float32)
        codes, scales = self._table.arrays
        few = 4 * len(numbers) < self._table.size
        rows = codes[numbers] if few else codes[: self._table.size]
        scaled = code_dots(rows, query) * (scales[numbers] if few else scales[: len(rows)])
        return np.asarray(scaled if few else scaled.take(numbers))

    def dots(self, numbers: np.ndarray, query: np.ndarray) -> np.ndarray:
        dots = self.rough_dots(numbers, query)
        top = best(dots, EXACT)
        dots[top] = self.exact(numbers[top]) @ query
        return dots


def visible_pictures(scope: Scope) -> np.ndarray:
    """The ascending numbers of the documents that the model has seen, and whose content the user may see."""

    def held() -> np.ndarray:
        return Vectors(scope.db).held(scope.numbers(right=Right.CONTENT))

    return scope.db.cached(("pictures", scope.user), held, annotations=False)
