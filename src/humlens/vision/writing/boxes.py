"""The turned rectangles that hold lines of text."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.spatial import ConvexHull


@dataclass(frozen=True)
class Box:
    """In pixels. Points are complex numbers x + iy, and `direction` is the unit step along the line as it is read."""

    centre: complex
    direction: complex
    length: float
    height: float

    @classmethod
    def around(cls, mask: np.ndarray) -> Self:
        """The smallest one around some pixels. It runs along its longer side, or is level if it is nearly square."""
        rows = np.flatnonzero(mask.any(axis=1))
        lefts, rights = mask[rows].argmax(axis=1), mask.shape[1] - mask[rows, ::-1].argmax(axis=1)
        points = np.concatenate([ends + 1j * (rows + below) for ends in (lefts, rights) for below in (0, 1)])
        hull = points[ConvexHull(np.column_stack([points.real, points.imag])).vertices]
        edges = np.roll(hull, -1) - hull
        directions = edges / abs(edges)
        turned = hull / directions[:, None]
        best = int(np.argmin(np.ptp(turned.real, axis=1) * np.ptp(turned.imag, axis=1)))
        along, across, direction = turned[best].real, turned[best].imag, complex(directions[best])
        centre = complex(along.min() + along.max(), across.min() + across.max()) / 2 * direction
        box = cls(centre, direction, float(np.ptp(along)), float(np.ptp(across)))
        while box.direction.real < abs(box.direction.imag) - 1e-9:
            box = box._quarter_turned()
        return box._quarter_turned() if box.height > 1.5 * box.length else box

    def _quarter_turned(self) -> Self:
        return replace(self, direction=self.direction * 1j, length=self.height, height=self.length)

    def flipped(self) -> Self:
        return replace(self, direction=-self.direction)

    def grown(self, margin: float) -> Self:
        return replace(self, length=self.length + 2 * margin, height=self.height + 2 * margin)

    def moved(self, offset: complex, scale: float = 1) -> Self:
        """Scaled about the picture's corner, and then moved."""
        return replace(
            self, centre=self.centre * scale + offset, length=self.length * scale, height=self.height * scale
        )

    def corners(self) -> np.ndarray:
        """Clockwise, from the top of the first letter."""
        steps = np.array([-1, 1, 1, -1]) * self.length + np.array([-1j, -1j, 1j, 1j]) * self.height
        return np.asarray(self.centre + steps / 2 * self.direction)

    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        corners = self.corners()
        return corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max()

    def holds(self, point: complex) -> bool:
        inside = (point - self.centre) / self.direction
        return 2 * abs(inside.real) <= self.length and 2 * abs(inside.imag) <= self.height
