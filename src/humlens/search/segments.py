"""Search over the vectors of an analyser's segments, which are held in memory and follow the catalogue."""

import json
import threading
from dataclasses import dataclass

import numpy as np

from humlens.analysers import Analyser
from humlens.catalogue.database import JSON_LIST, Database
from humlens.search.vectors import code_dots

_CHUNK = 4096


@dataclass(frozen=True)
class _Held:
    """The int8 `vectors` lie in runs, one for each time a document was analysed. Only its latest run counts.

    `starts` has the first row of each run, and `run_of` each document's run, or -1.
    """

    vectors: np.ndarray
    starts: np.ndarray
    run_of: np.ndarray


class SegmentVectors:
    """It holds every user's documents, so pass it only the numbers that a `Scope` gives."""

    def __init__(self, analyser: Analyser, length: int) -> None:
        self._analyser = analyser
        self._lock = threading.Lock()
        self._serial = 0
        self._room = np.zeros((0, length), np.int8)
        self._held = _Held(self._room, np.zeros(0, np.int64), np.zeros(0, np.int64))

    def best_dots(self, candidates: np.ndarray, query: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of some documents that have segments, and for each the highest dot product of one with the query."""
        held = self._held
        numbers = candidates[held.run_of[candidates] >= 0]
        if not len(numbers):
            return numbers, np.zeros(0, np.float32)
        return numbers, np.maximum.reduceat(code_dots(held.vectors, query), held.starts)[held.run_of[numbers]]

    def held(self, candidates: np.ndarray) -> np.ndarray:
        """Those of some documents that have segments."""
        return np.asarray(candidates[self._held.run_of[candidates] >= 0])

    def of(self, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Those of some documents that have segments, how many each has, and all their vectors in order."""
        held = self._held
        numbers = candidates[held.run_of[candidates] >= 0]
        runs = held.run_of[numbers]
        counts = np.diff(held.starts, append=len(held.vectors))[runs]
        rows = np.repeat(held.starts[runs] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        return numbers, counts, held.vectors[rows]

    def update(self, db: Database) -> None:
        """Read only what was stored since the last call."""
        with self._lock, db.read():
            rows = db.all(
                "SELECT serial, document FROM features WHERE analyser = ? AND serial > ? ORDER BY serial",
                self._analyser.name,
                self._serial,
            )
            size = (db.value("SELECT max(n) FROM documents") or 0) + 1
            if rows or size > len(self._held.run_of):
                self._append(db, sorted(document for _, document in rows), size)
                self._serial = rows[-1][0] if rows else self._serial

    def _append(self, db: Database, documents: list[int], size: int) -> None:
        """Searches that are under way keep the `_Held` that they began with."""
        held, used = self._held, len(self._held.vectors)
        run_of = np.pad(held.run_of, (0, max(size - len(held.run_of), 0)), constant_values=-1)
        run_of[documents] = -1
        starts = [held.starts]
        for first in range(0, len(documents), _CHUNK):
            numbers, counts, vectors = self._read(db, documents[first : first + _CHUNK])
            self._make_room(used, len(vectors), chunks_left=(len(documents) - first) / _CHUNK)
            self._room[used : used + len(vectors)] = vectors
            run_of[numbers] = sum(map(len, starts)) + np.arange(len(numbers))
            starts.append(used + np.cumsum(counts) - counts)
            used += len(vectors)
        self._held = _Held(self._room[:used], np.concatenate(starts), run_of)

    def _read(self, db: Database, documents: list[int]) -> tuple[list[int], np.ndarray, np.ndarray]:
        """A row for each document crosses into Python much faster than one for each segment."""
        rows = db.all(
            "SELECT document, CAST(group_concat(vector, '') AS BLOB) FROM segments "
            "WHERE analyser = ?1 AND vector NOT NULL AND document IN (SELECT document FROM features "
            f"WHERE analyser = ?1 AND version = ?2 AND document IN {JSON_LIST}) GROUP BY document",
            self._analyser.name,
            self._analyser.version,
            json.dumps(documents),
        )
        length = self._room.shape[1]
        counts = np.array([len(data) // length for _, data in rows], np.int64)
        vectors = np.frombuffer(b"".join(data for _, data in rows), np.int8).reshape(-1, length)
        return [document for document, _ in rows], counts, vectors

    def _make_room(self, used: int, more: int, chunks_left: float) -> None:
        if used + more > len(self._room):
            expected = used + round(more * max(chunks_left, 1))
            room = np.zeros((expected + expected // 8, self._room.shape[1]), np.int8)
            room[:used] = self._room[:used]
            self._room = room


def segment_vectors(db: Database, analyser: Analyser, length: int) -> SegmentVectors:
    """The up-to-date vectors of an analyser, each of `length` int8. They are loaded once while the library is open."""
    found = db.long_lived(("segments", analyser.name), lambda: SegmentVectors(analyser, length))
    found.update(db)
    return found
