"""Judging a video by its moments, and saying which of them match."""

from collections.abc import Callable, Sequence

import numpy as np
import simsimd

from humlens.analysers import embedding
from humlens.analysers.moments import ANALYSER
from humlens.catalogue import features
from humlens.catalogue.rights import Right
from humlens.search.scope import Scope, Sql
from humlens.search.segments import segment_vectors
from humlens.search.vectors import code_dots
from humlens.vision.embedding import DIMENSIONS
from humlens.vision.embedding.windows import RECORD

_MOST_MARKED = 20
_CHUNK = 512

Span = tuple[float, float]


class Moments:
    """The moments of the videos among some documents whose content the user may see.

    `numbers` are those videos. Methods take and give one value for each moment, those of one video together.
    """

    def __init__(self, scope: Scope, candidates: np.ndarray) -> None:
        self._db = scope.db
        stored = segment_vectors(scope.db, ANALYSER, DIMENSIONS)
        videos = stored.held(candidates)
        if len(videos):
            visible = scope.numbers(right=Right.CONTENT)
            videos = videos[np.searchsorted(visible, videos) < np.searchsorted(visible, videos, side="right")]
        self.numbers, self._counts, self._codes = stored.of(videos)
        self._firsts = np.cumsum(self._counts) - self._counts

    def __bool__(self) -> bool:
        return bool(len(self.numbers))

    def dots(self, query: np.ndarray) -> np.ndarray:
        """The dot product of each moment's unit vector with a query."""
        return np.asarray(code_dots(self._codes, query) / np.sqrt(simsimd.dot(self._codes, self._codes)), np.float32)

    def vectors(self, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """The unit vectors, as (moments, 768) float32."""
        vectors = self._codes[rows].astype(np.float32)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def windows(self, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions and window records of about `count` moments: those of the videos with the best values."""
        videos = np.argsort(-self.best(values), kind="stable")
        rows: list[int] = []
        records = []
        for video in videos[np.cumsum(self._counts[videos]) - self._counts[videos] < count]:
            data = features.load(self._db, int(self.numbers[video]), ANALYSER.name, ANALYSER.version) or b""
            if len(data) == self._counts[video] * RECORD.itemsize:
                rows += range(self._firsts[video], self._firsts[video] + self._counts[video])
                records.append(data)
        return np.array(rows, int), np.frombuffer(b"".join(records), RECORD)

    def judged(self, judge: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """What a function makes of the unit vectors, which it gets a few at a time."""
        chunks = (self.vectors(slice(first, first + _CHUNK)) for first in range(0, len(self._codes), _CHUNK))
        return np.concatenate([judge(chunk) for chunk in chunks])

    def best(self, values: np.ndarray) -> np.ndarray:
        """For each video, the value of its best moment."""
        return np.maximum.reduceat(values, self._firsts)

    def best_beside(self, values: np.ndarray) -> np.ndarray:
        """For each moment, the best value in its video."""
        return np.repeat(self.best(values), self._counts)

    def pooled(self, values: np.ndarray, softness: float) -> np.ndarray:
        """For each video, the log of the mean of its moments' odds, where `softness` is the unit of their logarithm.

        The best of many moments is good by chance alone. This is the best less `softness` times the log of the count,
        if that one stands out, and it stays the same when a video shows everything twice.
        """
        best = self.best_beside(values)
        odds = np.add.reduceat(np.exp((values - best) / softness), self._firsts) / self._counts
        return np.asarray(best[self._firsts] + softness * np.log(odds), np.float32)

    def details(self, document: int, values: np.ndarray, matching: np.ndarray) -> dict[str, object]:
        """What a hit says of its best moment, and of the others that are `matching`."""
        (found,) = np.nonzero(self.numbers == document)
        if not len(found):
            return {}
        own = slice(self._firsts[found[0]], self._firsts[found[0]] + self._counts[found[0]])
        spans = [segment.span for segment in features.segments_of(self._db, document, ANALYSER.name) if segment.span]
        if len(spans) != len(values[own]):  # it is being analysed again
            return {}
        best, *others = np.argsort(-values[own], kind="stable")
        return details_of([spans[best], *(spans[other] for other in others if matching[own][other])])


def note_unsplit(scope: Scope) -> None:
    """Videos that the model has not seen at all have a note of their own."""
    if count := scope.unanalysed(ANALYSER, Sql(f"NOT {embedding.ANALYSER.pending}")):
        scope.note(f"Only one frame is searched in {count:,} of the videos until a full scan ('humlens scan').")


def details_of(spans: Sequence[Span]) -> dict[str, object]:
    """The details of a hit that matches in some spans of a video, the best first."""
    marked = [{"start": start, "end": end} for start, end in spans[:_MOST_MARKED]]
    return {**marked[0], "moments": marked}
