"""Maps on grids of square cells. A map is (..., rows, columns), and cell i of side s covers pixels i·s to (i+1)·s."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .device import Array, module_of

Shape = Sequence[int]
Window = tuple[slice, slice]

_BAND = 32


def cells(shape: Shape, side: int) -> tuple[int, int]:
    """How many cells cover a picture. The last row and column may reach past it."""
    return -(-shape[0] // side), -(-shape[1] // side)


def pooled(maps: Array, side: int) -> Array:
    """The mean of each `side`×`side` block. The edge is repeated to fill the last blocks."""
    if side == 1:
        return maps
    xp = module_of(maps)
    short = [(0, -length % side) for length in maps.shape[-2:]]
    if short != [(0, 0), (0, 0)]:
        maps = xp.pad(maps, [(0, 0)] * (maps.ndim - 2) + short, "edge")
    *lead, height, width = maps.shape
    rows = maps.reshape(*lead, height // side, side, width).sum(-2, dtype=np.float32)
    means = rows.reshape(-1, side) @ xp.full(side, side**-2, np.float32)
    return means.reshape(*lead, height // side, width // side)


def blurred(maps: Array, sigma: float) -> Array:
    """A Gaussian mean over `sigma` cells, taken within the map alone."""
    return resampled(maps, 1, 1, maps.shape[-2:], sigma)


def resampled(maps: Array, side: float, to_side: float, to_cells: Shape, sigma: float = 0) -> Array:
    """Maps on cells of another side: averaged if those are larger, else interpolated. `sigma` also blurs, in pixels.

    Each axis is a product with a banded matrix, which is several times as fast as a filter.
    """
    xp = module_of(maps)
    *lead, height, width = maps.shape
    lower = xp.empty((*lead, to_cells[0], width), np.float32)
    for source, target, weights in _bands(height, side, to_cells[0], to_side, sigma):
        xp.matmul(xp.asarray(weights), maps[..., source, :], out=lower[..., target, :])
    rows = lower.reshape(-1, width)
    result = xp.empty((len(rows), to_cells[1]), np.float32)
    for source, target, weights in _bands(width, side, to_cells[1], to_side, sigma):
        xp.matmul(rows[:, source], xp.asarray(weights.T), out=result[:, target])
    return result.reshape(*lead, *to_cells)


@lru_cache(128)
def _bands(count: int, side: float, to_count: int, to_side: float, sigma: float) -> list[tuple[slice, slice, Array]]:
    """The blocks of the matrix that are not 0, with the cells that each takes and gives."""
    centres, half = (np.arange(count) + 0.5) * side, (side + max(side, to_side)) / 2
    bands = []
    for start in range(0, to_count, _BAND):
        targets = ((np.arange(start, min(start + _BAND, to_count)) + 0.5) * to_side).clip(max=centres[-1])
        source = slice(*np.searchsorted(centres, [targets[0] - half - 4 * sigma, targets[-1] + half + 4 * sigma]))
        near = centres[source]
        weights = (half - abs(targets[:, None] - near)).clip(0, side)
        if sigma:
            bell = np.exp(-0.5 * ((near[:, None] - near) / sigma).clip(-6, 6) ** 2)
            weights = weights @ (bell / bell.sum(1, keepdims=True))
        weights /= weights.sum(1, keepdims=True)
        bands.append((source, slice(start, start + len(targets)), weights.astype(np.float32)))
    return bands


def enlarged(labels: np.ndarray, side: int, shape: Shape) -> np.ndarray:
    """The value of its cell for each pixel of a picture."""
    return labels.repeat(side, 1)[:, : shape[1]].repeat(side, 0)[: shape[0]]


@dataclass(frozen=True)
class Tile:
    """In cells, `core` is the part that the tile answers for, `whole` has its halo too, and `inner` is the core
    within the whole."""

    core: Window
    whole: Window
    inner: Window


def in_pixels(window: Window, side: int) -> Window:
    rows, columns = window
    return slice(rows.start * side, rows.stop * side), slice(columns.start * side, columns.stop * side)


def tiles(shape: Shape, size: int, halo: int) -> Iterator[Tile]:
    """Cover a grid with cores of at most `size` cells a side, each with a halo where the grid goes on."""

    def spans(length: int) -> Iterator[tuple[slice, slice, slice]]:
        step = -(-length // -(-length // size))
        for start in range(0, length, step):
            stop, first = min(start + step, length), max(start - halo, 0)
            yield slice(start, stop), slice(first, min(stop + halo, length)), slice(start - first, stop - first)

    for rows in spans(shape[0]):
        for columns in spans(shape[1]):
            yield Tile((rows[0], columns[0]), (rows[1], columns[1]), (rows[2], columns[2]))


def named(numbers: np.ndarray, names: np.ndarray) -> np.ndarray:
    """The name of each pixel's number. Past 256 MB the array holds references to shared strings."""
    return np.asarray((names.astype(object) if numbers.size * names.itemsize > 256 << 20 else names)[numbers])
