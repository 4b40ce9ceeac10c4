"""All the lines of a picture, the right way up and in the order in which they are read."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from humlens.media.pictures import Picture
from humlens.vision.writing.boxes import Box
from humlens.vision.writing.detection import find_lines, split_lines
from humlens.vision.writing.recognition import Line, read_line

MOST_LINES = 1000

_LARGEST_PIXELS = 24_000_000
_SHARP_HEIGHT = 20  # pixels: a lower line is cut from a larger picture, if the file has one
_LEGIBLE, _CLEAR = 0.6, 0.9
_TRIED_BOTH_WAYS = 3


def read_lines(picture: Picture, decode: Callable[[int], Picture]) -> tuple[list[Line], tuple[int, int]]:
    """The legible lines, and the size of the image in whose pixels their boxes are.

    `decode` gives the same picture with up to some number of pixels. It is called only for small print.
    """
    image, pixels = picture.image, picture.width * picture.height
    boxes = find_lines(image, pixels)
    if image.width < 0.8 * picture.width and sum(box.height < _SHARP_HEIGHT for box in boxes) > len(boxes) / 4:
        larger = decode(_LARGEST_PIXELS).image
        image, boxes = larger, [box.moved(0, larger.width / image.width) for box in boxes]
    lines = _read_all(image, boxes, MOST_LINES)
    unread = [line.box for line in lines if not _is_legible(line)]
    lines = [line for line in lines if _is_legible(line)]
    finer = [box for box in split_lines(image, pixels, unread) if not any(line.box.holds(box.centre) for line in lines)]
    lines += filter(_is_legible, _read_all(image, finer, MOST_LINES - len(lines)))
    return _in_order(lines), image.size


def any_legible(image: Image.Image, boxes: list[Box]) -> bool:
    """Whether one of the first few boxes holds a word."""
    return any(
        len(line.text) > 2 and _is_legible(line) for line in _read_all(image, boxes[:_TRIED_BOTH_WAYS], MOST_LINES)
    )


def _read_all(image: Image.Image, boxes: list[Box], most: int) -> list[Line]:
    boxes = sorted(boxes, key=lambda box: -box.length)[:most]
    level = [box for box in boxes if abs(box.direction.real) >= abs(box.direction.imag)]
    upright = [box for box in boxes if abs(box.direction.real) < abs(box.direction.imag)]
    return [*_read(image, level), *_read(image, upright)]


def _read(image: Image.Image, boxes: list[Box]) -> list[Line]:
    """The longest lines tell whether those of one direction are upside down."""
    first, rest = [read_line(image, box) for box in boxes[:_TRIED_BOTH_WAYS]], boxes[_TRIED_BOTH_WAYS:]
    if _worth(first) <= _CLEAR**4 * _symbols(first):
        flipped = [read_line(image, line.box.flipped()) for line in first]
        if _worth(flipped) > 1.1 * _worth(first):
            first, rest = flipped, [box.flipped() for box in rest]
    return [*first, *(read_line(image, box) for box in rest)]


def _symbols(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _worth(lines: list[Line]) -> float:
    return sum(len(line.text) * line.confidence**4 for line in lines)


def _is_legible(line: Line) -> bool:
    """Windows, wheels and leaves read as single symbols."""
    return line.confidence >= _LEGIBLE and sum(symbol.isalnum() for symbol in line.text) >= 2


def _in_order(lines: list[Line]) -> list[Line]:
    """Row by row, as most of the text runs, and each row from its beginning."""
    direction = sum(line.box.direction * len(line.text) for line in lines) or 1
    places = np.array([line.box.centre for line in lines], complex) * abs(direction) / direction
    rows: list[list[int]] = []
    for index in np.argsort(places.imag, kind="stable").tolist():
        if rows and places[index].imag - places[rows[-1][0]].imag < lines[index].box.height / 2:
            rows[-1].append(index)
        else:
            rows.append([index])
    return [lines[index] for row in rows for index in sorted(row, key=lambda index: places[index].real)]
