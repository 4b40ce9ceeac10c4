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
    """A connected set of cells. `evidence` sums each class's score over them, and `moments` their row and column."""

    numbers: list[int]
    label: int
    cells: int
    evidence: np.ndarray
    moments: np.ndarray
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
        self.evidence, self.moments = self.evidence + other.evidence, self.moments + other.moments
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
        """Inside means enclosed by the other's label. Above means higher, in some of the same columns."""
        if relation not in INVERSES:
            return other.stands(RELATIONS[relation], self)
        if relation == "touches":
            return other in self.borders
        if relation == "inside":
            return not self.at_frame and other in self.borders and all(n.label == other.label for n in self.borders)
        along = int(relation == "left")
        across = 1 - along
        gap = other.moments[along] / other.cells - self.moments[along] / self.cells
        extent = max(area.box[along + 2] - area.box[along] for area in (self, other))
        overlap = self.box[across] < other.box[across + 2] and other.box[across] < self.box[across + 2]
        return bool(overlap and gap > extent / 4 and self.box[along] < other.box[along])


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
    maps = (*np.indices(numbers.shape), *np.moveaxis(scores, 2, 0))
    sums = np.array([np.bincount(flat, values.ravel(), count) for values in maps]).T
    areas = []
    for number, (cells, (down, across)) in enumerate(
        zip(np.bincount(flat).tolist(), ndimage.find_objects(numbers + 1), strict=True)
    ):
        box = (down.start, across.start, down.stop, across.stop)
        at_frame = 0 in box[:2] or down.stop == numbers.shape[0] or across.stop == numbers.shape[1]
        evidence = sums[number, 2:]
        areas.append(Area([number], int(evidence.argmax()), cells, evidence, sums[number, :2], box, at_frame))
    for first, second in ((numbers[1:], numbers[:-1]), (numbers[:, 1:], numbers[:, :-1])):
        apart = first != second
        pairs, lengths = np.unique(first[apart].astype(np.int64) * count + second[apart], return_counts=True)
        for pair, length in zip(pairs.tolist(), lengths.tolist(), strict=True):
            one, other = areas[pair // count], areas[pair % count]
            one.borders[other] += length
            other.borders[one] += length
    return areas
