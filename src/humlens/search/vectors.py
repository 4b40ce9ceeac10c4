"""Dot products with every embedding: in 8 bits for all, then exactly for the best."""

import json

import numpy as np
import simsimd

from humlens.analysers.embedding import ANALYSER
from humlens.catalogue.database import Database
from humlens.search.table import table

EXACT = 256
"""How many of the best are scored again from their stored vectors."""


def decode(data: bytes) -> np.ndarray:
    """Stored embeddings as (n, 768) float32."""
    return np.frombuffer(data, "<f2").astype(np.float32).reshape(-1, 768)


def _quantised(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(abs(vectors).max(axis=1), 1e-9) / np.float32(127)
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


def _convert(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    return _quantised(rows.view("<f2").astype(np.float32))


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` highest scores, highest first. Equal scores keep their order."""
    chosen = np.arange(len(scores))
    if 0 < count < len(scores):
        chosen = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return np.asarray(chosen[np.argsort(-scores[chosen], kind="stable")[:count]])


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
        rows = self._db.column(
            "SELECT f.data FROM json_each(?) j CROSS JOIN features f ON f.document = j.value AND +f.analyser = ?",
            json.dumps(numbers.tolist()),
            ANALYSER.name,
        )
        return decode(b"".join(rows))

    def rough_dots(self, numbers: np.ndarray, query: np.ndarray) -> np.ndarray:
        """Within about 0.002 for a unit query."""
        codes, scales = self._table.arrays
        few = 4 * len(numbers) < self._table.size
        rows = codes[numbers] if few else codes[: self._table.size]
        query_codes, query_scale = _quantised(query[None])
        dots = np.asarray(simsimd.cdist(rows, query_codes, "dot", out_dtype="float32")).reshape(-1)
        return np.asarray((dots if few else dots[numbers]) * scales[numbers] * query_scale)

    def dots(self, numbers: np.ndarray, query: np.ndarray) -> np.ndarray:
        dots = self.rough_dots(numbers, query)
        top = best(dots, EXACT)
        dots[top] = self.exact(numbers[top]) @ query
        return dots
