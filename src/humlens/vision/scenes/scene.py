"""A labelled picture: its regions, how they lie, and what the rules changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from humlens.vision.texture.grids import named

from .graph import Area, Box, areas_of
from .knowledge import Knowledge
from .relations import INVERSES
from .rules import Rules

_MOST_RELATED = 16  # relations are given among this many of the largest regions
_LEAST_RELATED = 0.01  # of the picture


@dataclass(frozen=True)
class SceneRegion:
    """`share` is of the picture's area, and `box` is left, top, width and height in pixels."""

    label: str
    share: float
    confidence: float
    box: list[int]


@dataclass(frozen=True)
class Change:
    """A label that a rule changed."""

    rule: str
    before: str
    after: str
    share: float
    box: list[int]


@dataclass(frozen=True)
class Scene:
    """`numbers` holds each pixel's position in `classes`. `regions` come largest first, and a relation such as
    `(0, "above", 1)` counts in them. `cells` is the coarser map of regions that they were found on."""

    classes: tuple[str, ...]
    numbers: np.ndarray = field(repr=False)
    cells: np.ndarray = field(repr=False)
    regions: list[SceneRegion]
    relations: list[tuple[int, str, int]]
    changes: list[Change]
    method: str

    @cached_property
    def labels(self) -> np.ndarray:
        """Each pixel's name, (height, width). Past 256 MB it holds references to shared strings."""
        return named(self.numbers, np.array(self.classes))

    def with_pixels(self, numbers: np.ndarray) -> "Scene":
        return replace(self, numbers=numbers)

    def to_json(self, *, fractions: bool = False) -> dict[str, Any]:
        """Each region gains its `outline`, a polygon in pixels or in fractions of the picture."""
        height, width = self.numbers.shape
        regions = []
        for number, region in enumerate(self.regions):
            corners = outline(self.cells == number)
            corners = corners.round(4) if fractions else np.rint(corners * (width, height)).astype(int)
            regions.append(vars(region) | {"outline": corners.tolist()})
        about = {"method": self.method, "width": width, "height": height, "classes": self.classes}
        return about | {"regions": regions, "relations": self.relations, "changes": [*map(vars, self.changes)]}


def outline(inside: np.ndarray) -> np.ndarray:
    """The outer border of a region as a polygon, (corners, 2): x and y in fractions of the picture."""
    from skimage.measure import approximate_polygon, find_contours

    border = max(find_contours(np.pad(inside, 1), 0.5), key=lambda points: float(np.ptp(points, axis=0).prod()))
    corners = approximate_polygon(border, max(inside.shape) / 200)[:-1]
    return np.asarray(((corners if len(corners) > 2 else border[:-1]) - 0.5)[:, ::-1] / inside.shape[::-1])


def interpret(
    regions: np.ndarray,
    scores: np.ndarray,
    classes: Sequence[str],
    rules: Rules,
    shape: Sequence[int],
    method: str,
    labels: np.ndarray | None = None,
) -> Scene:
    """Label the connected `regions` of a grid over a picture of a `shape` by their `scores`, and apply the rules.

    `labels` gives their first labels instead, for each cell. The scene's `numbers` are still those of the grid.
    """
    areas = areas_of(regions, scores)
    if labels is not None:
        first = np.empty(len(areas), int)
        first[regions] = labels
        for area, label in zip(areas, first.tolist(), strict=True):
            area.label = label
    down, across = shape[0] / regions.shape[0], shape[1] / regions.shape[1]
    knowledge, count = Knowledge(rules, classes, (down, across), trusting=method == "default"), len(areas)
    areas = knowledge.apply(areas)
    final = np.empty(count, np.int32)
    for number, area in enumerate(areas):
        final[area.numbers] = number

    def share(cells: int) -> float:
        return round(cells / regions.size, 4)

    def pixels(box: Box) -> list[int]:
        top, left, bottom, right = (round(edge * step) for edge, step in zip(box, (down, across) * 2, strict=True))
        return [left, top, right - left, bottom - top]

    return Scene(
        tuple(classes),
        np.array([area.label for area in areas], np.uint8)[final[regions]],
        final[regions],
        [SceneRegion(classes[a.label], share(a.cells), round(a.confidence, 2), pixels(a.box)) for a in areas],
        _relations([area for area in areas[:_MOST_RELATED] if area.cells >= _LEAST_RELATED * regions.size]),
        [
            Change(c.rule, classes[c.before], classes[c.after], share(c.cells), pixels(c.box))
            for c in knowledge.corrections
        ],
        method,
    )


def _relations(areas: list[Area]) -> list[tuple[int, str, int]]:
    """Of each pair of inverse relations only one is listed."""
    return [
        (i, relation, j)
        for i, one in enumerate(areas)
        for j, other in enumerate(areas)
        for relation in INVERSES
        if i != j and (i < j or relation != "touches") and one.stands(relation, other)
    ]
