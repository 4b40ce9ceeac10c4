"""An analyser's results of fixed size, held in memory as a matrix that follows the catalogue."""

import json
import threading
from collections.abc import Callable

import numpy as np

from humlens.analysers import Analyser
from humlens.catalogue.database import Database

Convert = Callable[[np.ndarray], tuple[np.ndarray, ...]]
"""From the stored bytes, as (n, size) uint8, to the arrays to hold, each with a row for each document."""

_CHUNK = 2048


def _as_stored(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    return (rows,)


class Table:
    """Row `n` of each of the `arrays` belongs to document `n`, if `filled[n]`.

    It holds every user's documents, so take from it only the rows that a `Scope` gives.
    """

    def __init__(self, analyser: Analyser, convert: Convert) -> None:
        self._analyser, self._convert = analyser, convert
        self._lock = threading.Lock()
        self._serial = self._bytes = 0
        self.filled = np.zeros(0, bool)
        self.arrays: tuple[np.ndarray, ...] = ()
        self.size = 0

    def held(self, numbers: np.ndarray) -> np.ndarray:
        """Those of the documents that have a row."""
        return np.asarray(numbers[self.filled[numbers]])

    def stored(self, db: Database, numbers: np.ndarray) -> np.ndarray:
        """The results of documents that are `held`, as (n, size) uint8.

        Another thread may have brought the table ahead of this one's transaction. What that cannot see yet is zeros.
        """
        rows = db.column(
            "SELECT coalesce(f.data, zeroblob(?)) FROM json_each(?) j LEFT JOIN features f "
            "ON f.document = j.value AND +f.analyser = ? AND +f.version = ?",
            *(self._bytes, json.dumps(numbers.tolist()), self._analyser.name, self._analyser.version),
        )
        return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), self._bytes)

    def update(self, db: Database) -> None:
        """Read only what was stored since the last call."""
        with self._lock, db.read():
            self.size = max(self.size, (db.value("SELECT max(n) FROM documents") or 0) + 1)
            if self.size > len(self.filled):
                capacity = self.size + self.size // 8
                self.arrays = tuple(_grown(array, capacity) for array in self.arrays)
                self.filled = _grown(self.filled, capacity)
            cursor = db.run(
                "SELECT serial, document, CASE version WHEN ? THEN data END FROM features "
                "WHERE analyser = ? AND serial > ? ORDER BY serial",
                *(self._analyser.version, self._analyser.name, self._serial),
            )
            while rows := cursor.fetchmany(_CHUNK):
                self.filled[[document for _, document, data in rows if not data]] = False
                if kept := {document: data for _, document, data in rows if data}:
                    self._put(np.fromiter(kept, np.int64), b"".join(kept.values()))
                self._serial = rows[-1][0]

    def _put(self, numbers: np.ndarray, data: bytes) -> None:
        self._bytes = len(data) // len(numbers)
        converted = self._convert(np.frombuffer(data, np.uint8).reshape(len(numbers), -1))
        if not self.arrays:
            self.arrays = tuple(_grown(values[:0], len(self.filled)) for values in converted)
        for array, values in zip(self.arrays, converted, strict=True):
            array[numbers] = values
        self.filled[numbers] = True


def _grown(array: np.ndarray, length: int) -> np.ndarray:
    grown = np.zeros((length, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def table(db: Database, analyser: Analyser, convert: Convert = _as_stored) -> Table:
    """The up-to-date table of an analyser. It is loaded once for as long as the library is open."""
    found = db.long_lived((analyser.name, convert), lambda: Table(analyser, convert))
    found.update(db)
    return found
