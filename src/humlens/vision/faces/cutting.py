"""Cutting small, turned squares out of a large picture, quickly and without aliasing."""

import cmath
from dataclasses import dataclass
from typing import Any

from PIL import Image

from humlens.media.pictures import turned_upright
from humlens.media.regions import as_stored

_FACTORS = sorted(base << power for base in (1, 3) for power in range(16))  # 1, 2, 3, 4, 6, 8, 12 and so on


class Pyramid:
    """An RGB image with its reductions, each made once and from the one of twice its size.

    Points count in the picture as its EXIF `orientation` shows it, and so does `size`. Only small cuts are turned.
    """

    def __init__(self, image: Image.Image, orientation: int = 1) -> None:
        self._levels, self._orientation = {1: image}, orientation
        self.size = (image.height, image.width) if orientation in (5, 6, 7, 8) else image.size

    def _level(self, factor: int) -> Image.Image:
        if factor not in self._levels:
            step = 3 if factor == 3 else 2
            self._levels[factor] = self._level(factor // step).reduce(step)
        return self._levels[factor]

    def reduced(self, factor: int) -> Image.Image:
        return turned_upright(self._level(factor), self._orientation)

    def factor_for(self, pixels: int) -> int:
        """The least that leaves no more than so many pixels."""
        return next(each for each in _FACTORS if self.size[0] * self.size[1] <= pixels * each**2)

    def sample(self, corner: complex, step: complex, pixels: int) -> Image.Image:
        """A square image whose top left `corner` is at a point, and each of whose pixels is a `step` along its rows."""
        factor = max(each for each in _FACTORS if each <= max(abs(step), 1))
        start, right, down = (self._as_stored(corner + offset) / factor for offset in (0, step, step * 1j))
        right, down = right - start, down - start
        matrix = right.real, down.real, start.real, right.imag, down.imag, start.imag
        return self._level(factor).transform((pixels,) * 2, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)

    def _as_stored(self, point: complex) -> complex:
        x, y, _, _ = as_stored((point.real / self.size[0], point.imag / self.size[1], 0, 0), self._orientation)
        return complex(x * self._levels[1].width, y * self._levels[1].height)


@dataclass(frozen=True)
class Square:
    """Its `centre` is x + iy and its `side` in pixels. It is turned clockwise by `angle` radians."""

    centre: complex
    side: float
    angle: float = 0

    def cut(self, pyramid: Pyramid, pixels: int) -> Image.Image:
        """What it holds, upright and at so many pixels a side. What lies outside the picture is black."""
        return pyramid.sample(self.outside(0, pixels), self._step(pixels), pixels)

    def outside(self, points: Any, pixels: int) -> Any:
        """Where one point of a cut, or an array of them, lies in the picture."""
        return (points - (1 + 1j) * pixels / 2) * self._step(pixels) + self.centre

    def _step(self, pixels: int) -> complex:
        return cmath.rect(self.side / pixels, self.angle)
