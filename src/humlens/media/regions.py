"""Boxes on a picture."""

import math

from humlens.errors import UsageError

Region = tuple[float, float, float, float]
"""Left, top, width and height on the picture as displayed: in pixels, unless called fractions."""


def parse_region(text: str) -> Region:
    """Read `X,Y,W,H`."""
    try:
        left, top, width, height = map(float, text.split(","))
    except ValueError:
        raise UsageError(f"A region is X,Y,W,H in pixels, such as 10,20,300,200, not '{text[:60]}'.") from None
    return left, top, width, height


def region_fractions(region: Region, width: int | None, height: int | None) -> Region:
    """A region as fractions of the picture's size, cut off at its border."""
    if not width or not height:
        raise UsageError("Only a picture has regions.")
    if len(region) != 4 or not all(map(math.isfinite, region)):
        raise UsageError("A region is four numbers: left, top, width and height.")
    x, y, across, down = region
    left, top, right, bottom = max(x, 0), max(y, 0), min(x + across, width), min(y + down, height)
    if right <= left or bottom <= top:
        raise UsageError(f"The region {x:g},{y:g},{across:g},{down:g} covers nothing of a {width}x{height} picture.")
    return left / width, top / height, (right - left) / width, (bottom - top) / height


def region_pixels(fractions: Region, width: int, height: int) -> list[int]:
    """The inverse of `region_fractions`."""
    return [round(part * size) for part, size in zip(fractions, (width, height) * 2, strict=True)]


def overlap(one: Region, other: Region) -> tuple[float, float]:
    """The area that two boxes share, as a part of their union and as a part of the smaller one."""
    across = min(one[0] + one[2], other[0] + other[2]) - max(one[0], other[0])
    down = min(one[1] + one[3], other[1] + other[3]) - max(one[1], other[1])
    if across <= 0 or down <= 0:
        return 0, 0
    shared, areas = across * down, (one[2] * one[3], other[2] * other[3])
    return shared / (sum(areas) - shared), shared / min(areas)


def upright(box: Region, orientation: int | None) -> Region:
    """From fractions of a picture as it is stored to fractions of it as its EXIF orientation shows it."""
    left, top, width, height = box
    if orientation in (5, 6, 7, 8):
        left, top, width, height = top, left, height, width
    return (
        1 - left - width if orientation in (2, 3, 6, 7) else left,
        1 - top - height if orientation in (3, 4, 7, 8) else top,
        width,
        height,
    )


def as_stored(box: Region, orientation: int | None) -> Region:
    """The inverse of `upright`. Only the quarter turns are not their own."""
    return upright(box, {6: 8, 8: 6}.get(orientation or 1, orientation))
