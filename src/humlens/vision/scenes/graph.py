"""Connected regions, their neighbours, and the spatial relations between them."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from .relations import INVERSES, RELATIONS

Box = tuple[int, int, int, int]
"""Top, left, bottom and right, the last two excluded."""


@dataclass(eq=False)
class Area:
    """A connected set of cells. `evidence` sums each class's score over them.

    `profiles` has, for each column of the grid, the number of cells and the sum of their rows; and then the same for
    each row.
    """

    numbers: list[int]
    label: int
    cells: int
    evidence: np.ndarray
    profiles: tuple[np.ndarray, np.ndarray]
    box: Box
    at_frame: bool
    borders: Counter["Area"] = field(default_factory=Counter)
    refused: set[int] = field(default_factory=set)

    @property
    def confidence(self) -> float:
        return float(self.evidence[self.label] / self.cells)

    def absorb(self, other: "Area") -> None:
        self.numbers += other.numbers
        self.cells += other.cells
        self.evidence = self.evidence + other.evidence
        self.profiles = self.profiles[0] + other.profiles[0], self.profiles[1] + other.profiles[1]
        (top, left, bottom, right), theirs = self.box, other.box
        self.box = min(top, theirs[0]), min(left, theirs[1]), max(bottom, theirs[2]), max(right, theirs[3])
        self.at_frame |= other.at_frame
        for neighbour, length in other.borders.items():
            del neighbour.borders[other]
            if neighbour is not self:
                self.borders[neighbour] += length
                neighbour.borders[self] += length
        other.cells = 0

    def stands(self, relation: str, other: "Area") -> bool:
        """Inside means enclosed by the other's label. Above means higher in most of the columns that both reach."""
        if relation not in INVERSES:
            return other.stands(RELATIONS[relation], self)
        if relation == "touches":
            return other in self.borders
        if relation == "inside":
            return not self.at_frame and other in self.borders and all(n.label == other.label for n in self.borders)
        ours, theirs = (area.profiles[relation == "left"] for area in (self, other))
        shared = np.flatnonzero(ours[0] * theirs[0])
        if 4 * len(shared) < min(np.count_nonzero(ours[0]), np.count_nonzero(theirs[0])):
            return False
        return bool(np.mean(ours[1, shared] / ours[0, shared] < theirs[1, shared] / theirs[0, shared]) > 0.75)


def components(segments: np.ndarray) -> np.ndarray:
    """Number the connected parts of each segment from 0."""
    numbers, count = np.empty(segments.shape, np.int32), 0
    for segment in np.unique(segments):
        parts, found = ndimage.label(within := segments == segment)
        numbers[within] = parts[within] + (count - 1)
        count += found
    return numbers


def areas_of(numbers: np.ndarray, scores: np.ndarray) -> list[Area]:
    """The `components` as a graph, each labelled by the sum of its cells' `scores` (rows, columns, classes)."""
    flat, count = numbers.ravel(), int(numbers.max()) + 1
    evidence = np.array([np.bincount(flat, plane.ravel(), count) for plane in np.moveaxis(scores, 2, 0)]).T
    rows, columns = np.meshgrid(*map(np.arange, numbers.shape), indexing="ij")
    by_column, by_row = _profiles(numbers, columns, rows), _profiles(numbers, rows, columns)
    areas = []
    for number, (cells, (down, across)) in enumerate(
        zip(np.bincount(flat).tolist(), ndimage.find_objects(numbers + 1), strict=True)
    ):
        box = (down.start, across.start, down.stop, across.stop)
        at_frame = 0 in box[:2] or down.stop == numbers.shape[0] or across.stop == numbers.shape[1]
        label, profiles = int(evidence[number].argmax()), (by_column[number], by_row[number])
        areas.append(Area([number], label, cells, evidence[number], profiles, box, at_frame))
    for first, second in ((numbers[1:], numbers[:-1]), (numbers[:, 1:], numbers[:, :-1])):
        apart = first != second
        pairs, lengths = np.unique(first[apart].astype(np.int64) * count + second[apart], return_counts=True)
        for pair, length in zip(pairs.tolist(), lengths.tolist(), strict=True):
            one, other = areas[pair // count], areas[pair % count]
            one.borders[other] += length
            other.borders[one] += length
    return areas


def _profiles(numbers: np.ndarray, lines: np.ndarray, places: np.ndarray) -> np.ndarray:
    count, length = numbers.max() + 1, lines.max() + 1
    cells = (numbers * length + lines).ravel()
    sums = [np.bincount(cells, weights, count * length).reshape(count, length) for weights in (None, places.ravel())]
    return np.stack(sums, 1, dtype=np.float32)
