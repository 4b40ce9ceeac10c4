"""What one line says, and where along it each symbol stands."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from humlens.vision.writing.boxes import Box
from humlens.vision.writing.networks import as_input, recogniser

_HEIGHT, _STEP = 48, 8
_LIKELY_SPACE = 0.1  # the network leaves out spaces far more often than it makes them up
_LONG, _NARROWED = 20, 0.85  # the work goes by the width, and running print is read as well when it is narrower
_LEAST_WIDTH, _MOST_WIDTH = 48, 4000


@dataclass(frozen=True)
class Line:
    """`edges` are fractions of the box's length: where each symbol of the `text` begins, and where the last ends."""

    box: Box
    text: str
    edges: tuple[float, ...]
    confidence: float


def read_line(image: Image.Image, box: Box) -> Line:
    network, symbols = recogniser()
    width = _HEIGHT * box.length / box.height * (_NARROWED if box.length > _LONG * box.height else 1)
    width = min(max(width, _LEAST_WIDTH), _MOST_WIDTH)
    (probabilities,) = network.run(None, as_input(_straightened(image, box, _STEP * round(width / _STEP))))[0]
    best = probabilities.argmax(axis=1)
    best[(best == 0) & (probabilities[:, -1] > _LIKELY_SPACE)] = len(symbols) - 1
    steps = [step for step in np.flatnonzero(np.diff(best, prepend=0)) if best[step]]  # 0 parts two like symbols
    written = [index for index, step in enumerate(steps) if not symbols[best[step]].isspace()]
    if not written:
        return Line(box, "", (0,), 0)
    steps = steps[written[0] : written[-1] + 1]
    middles = (np.array(steps) + 0.5) / len(best)
    half = float(np.median(np.diff(middles))) / 2 if len(steps) > 1 else 0.5
    edges = np.clip([middles[0] - half, *(middles[1:] + middles[:-1]) / 2, middles[-1] + half], 0, 1)
    text = "".join(symbols[best[step]][:1] for step in steps)
    letters = [step for step in steps if best[step] != len(symbols) - 1]
    return Line(box, text, tuple(edges.tolist()), float(probabilities[letters, best[letters]].mean()))


def _straightened(image: Image.Image, box: Box, width: int) -> np.ndarray:
    """A large line is cut out larger and then reduced, since turning alone would skip pixels."""
    finer = min(max(round(box.height / _HEIGHT), 1), 3)
    across, down = finer * width, finer * _HEIGHT
    corner = box.corners()[0]
    right, below = box.direction * box.length / across, 1j * box.direction * box.height / down
    matrix = (right.real, below.real, corner.real, right.imag, below.imag, corner.imag)
    ground = image.getpixel((min(max(corner.real, 0), image.width - 1), min(max(corner.imag, 0), image.height - 1)))
    cut = image.transform((across, down), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR, fillcolor=ground)
    return np.asarray(cut.resize((width, _HEIGHT), Image.Resampling.BILINEAR))
