"""Where a picture has which colours and lines, on an 8x8 grid: what sketches and colour icons are matched with."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageFilter

from humlens.media.icons import Icon
from humlens.media.pictures import opacity

GRID = 8
DIRECTIONS = 4

_SIDE = 64
_CELL = _SIDE // GRID
_PAPER = 235  # a pixel with all channels above this is not drawn on

# From the pixels of a row to the cells, each of which reaches halfway into its neighbours: hands are not exact.
_POOL = np.exp(-0.5 * ((np.arange(_SIDE - 2) + 1.5) / _CELL - np.arange(GRID)[:, None] - 0.5) ** 2 / 0.5**2)
_POOL = (_POOL / _POOL.sum(axis=1, keepdims=True)).astype(np.float32)


def miniature(image: Image.Image) -> Image.Image:
    return image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, reducing_gap=2)


def colour_grid(small: Image.Image) -> np.ndarray:
    """The mean colour of each cell of a `miniature`, as (64, 3) uint8."""
    return np.asarray(small.reduce(_CELL)).reshape(-1, 3)


def line_grid(small: Image.Image) -> np.ndarray:
    """How strongly edges run in each of four directions in each cell of a `miniature`, as 256 uint8."""
    pixels = np.asarray(small, np.float32).transpose(2, 0, 1)
    across, down = pixels[:, :, 2:] - pixels[:, :, :-2], pixels[:, 2:] - pixels[:, :-2]
    across = across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]
    down = down[..., :-2] + 2 * down[..., 1:-1] + down[..., 2:]
    cos, sin = (across**2 - down**2).sum(axis=0), 2 * (across * down).sum(axis=0)  # of twice the angle
    pooled = (_POOL @ np.maximum([cos, sin, -cos, -sin], 0) @ _POOL.T) ** 0.25
    return np.asarray(255 * pooled / max(pooled.max(), 1), np.uint8).ravel()


def painted(sketch: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """The colour of each cell of a sketch, and the share of it that is painted. Paper and thin lines are not."""
    size = (2 * _SIDE, 2 * _SIDE)
    pixels, alpha = np.asarray(sketch.resize(size, Image.Resampling.BOX)), opacity(sketch)
    clear = np.asarray(alpha.resize(size, Image.Resampling.BOX)) < 128 if alpha else np.zeros(size, bool)
    inked = Image.fromarray(~clear if clear.any() else pixels.min(axis=2) <= _PAPER).convert("L")
    return _per_cell(pixels, np.asarray(inked.filter(ImageFilter.MinFilter(5)).filter(ImageFilter.MaxFilter(3))) > 0)


def placed(icons: Sequence[Icon]) -> tuple[np.ndarray, np.ndarray]:
    """Like `painted`, for icons. A later one covers an earlier one."""
    pixels, covered = np.zeros((_SIDE, _SIDE, 3), np.uint8), np.zeros((_SIDE, _SIDE), bool)
    for icon in icons:
        left, top, width, height = (_SIDE * part for part in icon.box)
        box = np.s_[int(top) : int(np.ceil(top + height)), int(left) : int(np.ceil(left + width))]
        pixels[box], covered[box] = icon.colour, True
    return _per_cell(pixels, covered)


def _per_cell(pixels: np.ndarray, covered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cells = (GRID, len(pixels) // GRID) * 2
    shares = covered.reshape(cells).mean(axis=(1, 3)).ravel()
    sums = (pixels * covered[..., None]).reshape(*cells, 3).mean(axis=(1, 3)).reshape(-1, 3)
    return np.rint(sums / np.maximum(shares[:, None], 1e-9)).astype(np.uint8), shares
