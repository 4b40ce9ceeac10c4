"""Where the lines of text are. The whole picture is searched at a small size, and only small print at a larger one."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from PIL import Image
from scipy import ndimage

from humlens.media.regions import Region
from humlens.vision.writing.boxes import Box
from humlens.vision.writing.networks import as_input, detector

Bounds = tuple[int, int, int, int]

_GLANCE_PIXELS, _FIRST_PIXELS, _MOST_FIRST_PIXELS = 60_000, 300_000, 1_000_000
_MOST_REDUCED = 3.5
_LEAST_SIDE = 400  # a long screenshot or receipt is not reduced further
_MOST_PIXELS = 4_000_000
_SMALL_HEIGHT = 19  # of a box, in the pixels that the detector saw. Even the finest print gives one of about 12
_SECOND_PIXELS, _PIXELS_FOR_A_LETTER, _MOST_SECOND_PIXELS = 150_000, 3000, 1_400_000  # for the closer look
_MOST_CLOSER, _MOST_ENLARGED = 3, 1.5

_TILE, _OVERLAP = 1024, 32  # tiles keep the network's memory small
_EDGE, _SURE = 0.2, 0.45  # probabilities: at the rim of a line's core, and its mean
_MARGIN = 1.6  # the detector marks a core, which grows by this times its area over its perimeter
_CELLS = 40


def _first_scale(image: Image.Image, pixels_in_file: int = 0) -> float:
    """A larger file can hold finer print, so more of it is kept."""
    area = image.width * image.height
    pixels = min(max(_FIRST_PIXELS, pixels_in_file / _MOST_REDUCED**2), _MOST_FIRST_PIXELS)
    scale = max(math.sqrt(pixels / area), _LEAST_SIDE / min(image.size))
    return min(scale, math.sqrt(_MOST_PIXELS / area), 1)


def glance(image: Image.Image, region: Region) -> list[Box]:
    """The boxes that a quick look finds in a part of the image, which is given in fractions. The surest come first."""
    left, top, width, height = np.multiply(region, image.size * 2)
    bounds = int(left), int(top), min(math.ceil(left + width), image.width), min(math.ceil(top + height), image.height)
    scale = min(math.sqrt(_GLANCE_PIXELS / (width * height)), _MOST_ENLARGED)
    found = sorted(_detect(image, bounds, scale), key=lambda pair: -pair[1])
    return [box for box, score in found if score >= _SURE and box.length > 1.2 * box.height]


def find_lines(image: Image.Image, pixels_in_file: int) -> list[Box]:
    """The boxes, in the image's pixels."""
    scale = _first_scale(image, pixels_in_file)
    found = _detect(image, (0, 0, *image.size), scale)
    boxes = [box for box, score in found if score >= _SURE]
    small = [box for box, _ in found if box.height * scale < _SMALL_HEIGHT]
    allowed = min(_PIXELS_FOR_A_LETTER * sum(box.length / box.height for box in small), _MOST_SECOND_PIXELS)
    for region, finer in _closer(image, small, scale, max(allowed, _SECOND_PIXELS)):
        boxes = [box for box in boxes if not (_lies_in(box, region) and _is_among(box, finer))]
        boxes += [box for box in finer if not any(other.holds(box.centre) for other in boxes)]
    return boxes


def split_lines(image: Image.Image, pixels_in_file: int, unread: Sequence[Box]) -> list[Box]:
    """The lines inside boxes that could not be read. From afar, a block of fine print looks like one large line."""
    scale = _first_scale(image, pixels_in_file)
    blocks = [box for box in unread if box.height * scale >= _SMALL_HEIGHT and box.length > box.height / 2]
    allowed = image.width * image.height * scale**2
    finer = [box for _, boxes in _closer(image, blocks, scale, allowed) for box in boxes]
    return [box for box in finer if any(one.holds(box.centre) and box.height < 0.7 * one.height for one in blocks)]


def _closer(
    image: Image.Image, boxes: Sequence[Box], scale: float, pixels: float
) -> Iterator[tuple[Bounds, list[Box]]]:
    """The regions around some boxes, each with the lines that a closer look finds there, within a budget of pixels."""
    regions = list(_regions(boxes, image.size))
    covered = sum((right - left) * (bottom - top) for left, top, right, bottom in regions)
    closer = min(math.sqrt(pixels / max(covered, 1)), _MOST_CLOSER * scale, _MOST_ENLARGED)
    for region in regions if closer > 1.2 * scale else ():
        yield region, [box for box, score in _detect(image, region, closer) if score >= _SURE]


def _lies_in(box: Box, region: Bounds) -> bool:
    left, top, right, bottom = box.grown(-box.height / 4).bounds()
    return left >= region[0] and top >= region[1] and right <= region[2] and bottom <= region[3]


def _is_among(box: Box, others: Sequence[Box]) -> bool:
    return any(box.holds(other.centre) or other.holds(box.centre) for other in others)


def _regions(boxes: Sequence[Box], size: tuple[int, int]) -> Iterator[Bounds]:
    """Rectangles around the groups of some boxes, with room for what was not seen of their lines."""
    cell = math.sqrt(size[0] * size[1]) / _CELLS
    marked = np.zeros((math.ceil(size[1] / cell), math.ceil(size[0] / cell)), bool)
    for box in boxes:
        left, top, right, bottom = (max(int(side / cell), 0) for side in box.grown(1.5 * cell).bounds())
        marked[top : bottom + 1, left : right + 1] = True
    while not all(marked[part].all() for part in ndimage.find_objects(ndimage.label(marked)[0])):
        for part in ndimage.find_objects(ndimage.label(marked)[0]):
            marked[part] = True
    for rows, columns in ndimage.find_objects(ndimage.label(marked)[0]):
        right, bottom = min(round(columns.stop * cell), size[0]), min(round(rows.stop * cell), size[1])
        left, top = int(columns.start * cell), int(rows.start * cell)
        if left < right and top < bottom:
            yield left, top, right, bottom


def _detect(image: Image.Image, region: Bounds, scale: float) -> list[tuple[Box, float]]:
    """Each box with the mean probability of its core."""
    left, top, right, bottom = region
    size = max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1)
    probabilities = _probabilities(np.asarray(image.resize(size, Image.Resampling.BICUBIC, region, reducing_gap=2)))
    labels, _ = ndimage.label(probabilities > _EDGE, np.ones((3, 3)))
    found = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        mask = labels[rows, columns] == label
        if mask.sum() >= 8:
            core = Box.around(mask).moved(complex(columns.start, rows.start))
            box = core.grown(_MARGIN * core.length * core.height / (2 * (core.length + core.height)))
            found.append((box.moved(complex(left, top), 1 / scale), float(probabilities[rows, columns][mask].mean())))
    return found


def _probabilities(pixels: np.ndarray) -> np.ndarray:
    height, width, _ = pixels.shape
    padded = np.pad(pixels, ((0, -height % 32), (0, -width % 32), (0, 0)), mode="edge")
    whole = np.zeros(padded.shape[:2], np.float32)
    for top, left in product(range(0, height, _TILE), range(0, width, _TILE)):
        above, before = min(top, _OVERLAP), min(left, _OVERLAP)
        tile = padded[top - above : top + _TILE + _OVERLAP, left - before : left + _TILE + _OVERLAP]
        (found,) = detector().run(None, as_input(tile))
        whole[top : top + _TILE, left : left + _TILE] = found[0, 0, above : above + _TILE, before : before + _TILE]
    return whole[:height, :width]
