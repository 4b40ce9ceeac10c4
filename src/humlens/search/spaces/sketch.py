"""Pictures with their colours and lines in the same places as a sketch, colour icons, or another picture."""

import numpy as np
import simsimd

from humlens.analysers.descriptors import ANALYSER, part
from humlens.errors import UsageError
from humlens.search.examples import Example
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking, Space
from humlens.search.table import table
from humlens.vision import sketches
from humlens.vision.mpeg7.dominant_colour import luv

_USUAL_COLOUR_DISTANCE = 60  # of a crayon from a photo
_SURE_DISTANCE = 0.55
_CHUNK = 4096


def _colour_codes(rgb: np.ndarray) -> np.ndarray:
    """CIE LUV as (..., 3, 64) int8. People draw brighter and purer than cameras see, so both count for less."""
    colours = luv(rgb).swapaxes(-1, -2)
    colours[..., :1, :] *= 0.7
    colours[..., 1:, :] /= np.sqrt(1 + np.hypot(colours[..., 1:2, :], colours[..., 2:, :]) / 40) / 1.5
    return np.asarray(np.rint(colours).clip(-127, 127), np.int8)


def _line_codes(lines: np.ndarray) -> np.ndarray:
    """Vectors of length 500 around their own mean, so that a product of two is a correlation."""
    centred = lines - lines.mean(axis=-1, keepdims=True, dtype=np.float32)
    return np.asarray(
        np.rint(500 * centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1)).clip(-127, 127), np.int8
    )


def _convert(rows: np.ndarray) -> tuple[np.ndarray, ...]:
    return _colour_codes(part(rows, "colours")), _line_codes(part(rows, "lines"))


def _wanted(scope: Scope, example: Example) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The colour of each cell, how much of each cell it is meant for, and the lines."""
    colours, shares, lines = np.zeros((64, 3), np.uint8), np.zeros(64), np.zeros(256, np.uint8)
    if example.drawn:
        with example.subject(scope) as subject:
            colours, shares = sketches.painted(subject.image)
            lines = sketches.line_grid(sketches.miniature(subject.image))
    elif example.file or example.document is not None:
        stored = np.frombuffer(example.feature(scope, ANALYSER), np.uint8)
        colours, shares, lines = part(stored, "colours"), np.ones(64), part(stored, "lines")
    placed, covered = sketches.placed(example.icons)
    return np.where(covered[:, None] > 0, placed, colours), np.where(covered > 0, covered, shares), lines


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    colours, shares, lines = _wanted(scope, example)
    if not shares.any() and not lines.any():
        raise UsageError("The sketch is blank. Draw lines or patches of colour on white.")
    grids = table(scope.db, ANALYSER, _convert)
    numbers = grids.held(candidates)
    if not len(numbers):
        return Ranking.empty()
    apart, cells = np.zeros(len(numbers)), np.flatnonzero(shares)
    # Colour counts in full once a quarter of the paper is painted.
    by_colour = 0.6 * min(4 * shares.mean() + bool(example.icons), 1) if lines.any() else 1
    wanted, weights = _colour_codes(colours)[:, cells].astype(np.float32), shares[cells] / max(shares.sum(), 1e-9)
    for start in range(0, len(numbers), _CHUNK):
        offsets = grids.arrays[0][numbers[start : start + _CHUNK]].take(cells, axis=2) - wanted
        differences = np.sqrt(np.einsum("nij,nij->nj", offsets, offsets))
        apart[start : start + _CHUNK] = by_colour * differences @ weights / _USUAL_COLOUR_DISTANCE
    if lines.any():
        cosine_distances = simsimd.cdist(grids.arrays[1][: grids.size], _line_codes(lines)[None], "cosine")
        apart += (1 - by_colour) * np.asarray(cosine_distances).reshape(-1)[numbers].clip(0)
    return Ranking(numbers, 1 / (1 + apart), apart <= _SURE_DISTANCE)


SPACE = Space(ANALYSER, rank)
