"""Where in a picture something is: figure 4.8's comment, point, box, or region of splines."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from humlens import limits
from humlens.errors import UsageError
from humlens.media.regions import Region, region_fractions, region_pixels
from humlens.ontology.terms import HL, TYPE, Graph, Triple, below, literal
from humlens.text import clean_name


@dataclass(frozen=True)
class Position:
    """Exactly one of four. Users give pixels of the picture as displayed, and the catalogue holds fractions.

    A spline is a closed curve of cubic Bézier segments: x and y of a point on it, of two control points, of the
    next point on it, and so on.
    """

    box: Region | None = None
    point: tuple[float, float] | None = None
    splines: Sequence[Sequence[float]] | None = None
    comment: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @classmethod
    def from_json(cls, text: str) -> Self:
        ((name, value),) = json.loads(text).items()
        value = [*map(tuple, value)] if name == "splines" else value
        given: dict[str, Any] = {name: value if name == "comment" else tuple(value)}
        return cls(**given)

    def in_fractions(self, width: int | None, height: int | None) -> "Position":
        """Checked, and independent of the picture's size."""
        if len(self.to_json()) != 1:
            raise UsageError("A position is one of a box, a point, splines or a comment.")
        if self.comment is not None:
            return Position(comment=clean_name(self.comment, "position"))
        if self.box is not None:
            left, top, across, down = (round(float(part), 6) for part in region_fractions(self.box, width, height))
            return Position(box=(left, top, across, down))
        if not width or not height:
            raise UsageError("Only a picture has regions.")
        if self.point is not None:
            if len(self.point) != 2 or not (0 <= self.point[0] <= width and 0 <= self.point[1] <= height):
                raise UsageError(f"A point is X,Y within the picture, which is {width}x{height}.")
            x, y = _scaled(self.point, 1 / width, 1 / height, 6)
            return Position(point=(x, y))
        splines = self.splines or [()]
        if sum(map(len, splines)) > limits.SPLINE_NUMBERS:
            raise UsageError(f"A region may have at most {limits.SPLINE_NUMBERS:,} numbers.")
        if not all(spline and not len(spline) % 6 and all(math.fabs(n) < 1e7 for n in spline) for spline in splines):
            raise UsageError("A spline has six numbers for each segment: X,Y of its start and of two control points.")
        return Position(splines=tuple(tuple(_scaled(spline, 1 / width, 1 / height, 6)) for spline in splines))

    def in_pixels(self, width: int, height: int) -> dict[str, Any]:
        if self.box:
            return {"box": region_pixels(self.box, width, height)}
        if self.point:
            return {"point": _scaled(self.point, width, height, 1)}
        return (
            {"splines": [_scaled(spline, width, height, 1) for spline in self.splines]}
            if self.splines
            else self.to_json()
        )

    @property
    def bounds(self) -> Region | None:
        """The box, or the one around the splines. Of fractions only."""
        if not self.splines:
            return self.box
        xs, ys = ([min(max(n, 0.0), 1.0) for spline in self.splines for n in spline[axis::2]] for axis in (0, 1))
        return min(xs), min(ys), round(max(xs) - min(xs), 6), round(max(ys) - min(ys), 6)

    def triples(self, node: str) -> Iterator[Triple]:
        kind = (
            HL.BoundingBox
            if self.box
            else HL.Point
            if self.point
            else HL.Region
            if self.splines
            else HL.PositionComment
        )
        yield node, TYPE, kind
        for name, number in zip(_COORDINATES, self.box or self.point or (), strict=False):
            yield node, name, literal(float(number))
        if self.comment:
            yield node, HL.description, literal(self.comment)
        for order, numbers in enumerate(self.splines or (), 1):
            spline = below(node, str(order))
            yield from ((node, HL.spline, spline), (spline, TYPE, HL.Spline), (spline, HL.order, literal(order)))
            yield spline, HL.points, literal(" ".join(map(str, numbers)))

    @classmethod
    def from_graph(cls, graph: Graph, node: str) -> "Position":
        numbers: Any = tuple(float(text) for name in _COORDINATES if (text := graph.text(node, name)))
        splines = sorted(graph.values(node, HL.spline), key=lambda spline: int(graph.text(spline, HL.order) or 0))
        return cls(
            box=numbers if len(numbers) > 2 else None,
            point=numbers if 0 < len(numbers) <= 2 else None,
            splines=[[*map(float, graph.text(spline, HL.points).split())] for spline in splines] or None,
            comment=graph.text(node, HL.description) or None,
        ).in_fractions(1, 1)


_COORDINATES = (HL.x, HL.y, HL.width, HL.height)


def _scaled(numbers: Sequence[float], across: float, down: float, digits: int) -> list[float]:
    return [round(float(number * (down if i % 2 else across)), digits) for i, number in enumerate(numbers)]
