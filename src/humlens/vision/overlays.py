"""Pictures of label maps, for people and for other programs."""

import colorsys
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from humlens.media.pictures import as_rgb

PALETTE = np.array(
    [colorsys.hsv_to_rgb((0.58 + n * 0.382) % 1, 0.85 - n // 8 % 3 * 0.2, 255 - n // 4 % 2 * 60) for n in range(256)],
    np.uint8,
)
"""A colour for each label. Hues step by the golden angle, so near numbers differ most."""

_NATURAL: dict[object, str] = {
    "sky": "#7fd4ff",
    "water": "#1546e0",
    "grass": "#8ae028",
    "tree": "#087a35",
    "building": "#e8482a",
    "road": "#55555f",
    "mountain": "#9160d8",
    "sand": "#f5d33b",
    "animal": "#ff9012",
    "person": "#ff5fc4",
    "vehicle": "#10cfb8",
    "other": "#c4c4c4",
}
_OVERLAY_PIXELS = 4_000_000


def palette_for(names: Sequence[object]) -> np.ndarray:
    """`PALETTE`, but things of nature have their own colours."""
    palette = PALETTE.copy()
    for number, name in enumerate(names):
        if name in _NATURAL:
            palette[number] = ImageColor.getrgb(_NATURAL[name])
    return palette


def label_map(labels: np.ndarray, palette: np.ndarray = PALETTE) -> Image.Image:
    """A palette picture whose pixel values are the labels, which are below 256."""
    image = Image.fromarray(np.ascontiguousarray(labels, np.uint8))
    image.putpalette(palette.tobytes())
    return image


def shares(labels: np.ndarray) -> dict[int, float]:
    """The share of each label that occurs, largest first."""
    counts = label_map(labels).histogram()
    return {n: counts[n] / labels.size for n in sorted(range(256), key=lambda n: -counts[n]) if counts[n]}


def overlay(picture: np.ndarray, labels: np.ndarray, names: Sequence[object] | None = None) -> Image.Image:
    """The picture, at 4 MP at most, with its regions tinted and outlined. `names` adds a legend below it."""
    step = math.ceil(math.sqrt(labels.size / _OVERLAY_PIXELS))
    shown, palette = labels[::step, ::step], palette_for(names or ())
    tinted = Image.blend(Image.fromarray(as_rgb(picture[::step, ::step])), Image.fromarray(palette[shown]), 0.3)
    edges = np.zeros(shown.shape, bool)
    edges[1:] |= shown[1:] != shown[:-1]
    edges[:, 1:] |= shown[:, 1:] != shown[:, :-1]
    tinted.paste("white", mask=Image.fromarray(edges))
    if names is None:
        return tinted
    return _with_legend(tinted, {n: f"{names[n]}  {share:.1%}" for n, share in shares(labels).items()}, palette)


def _with_legend(image: Image.Image, entries: dict[int, str], palette: np.ndarray) -> Image.Image:
    from matplotlib import get_data_path

    size = max(13, image.width // 45)
    font, line = ImageFont.truetype(Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size), size * 3 // 2
    texts = {n: " ".join(text.encode(errors="replace").decode().split()) for n, text in entries.items()}
    width = 2 * line + math.ceil(max(map(font.getlength, texts.values())))
    columns = max(image.width // width, 1)
    whole = Image.new("RGB", (max(image.width, width), image.height + line * -(-len(texts) // columns) + size), "white")
    whole.paste(image)
    draw = ImageDraw.Draw(whole)
    for place, (n, text) in enumerate(texts.items()):
        x, y = size // 2 + place % columns * width, image.height + size * 3 // 4 + place // columns * line
        draw.rectangle((x, y, x + size, y + size), tuple(palette[n].tolist()))
        draw.text((x + line, y), text, "black", font)
    return whole


def u_matrix_picture(cells: np.ndarray) -> Image.Image:
    """An expanded U-matrix as hexagons, from dark where neighbouring nodes are alike to light where they differ."""
    from matplotlib import colormaps

    radius = 14
    colours = colormaps["viridis"](cells / (cells.max() or 1), bytes=True)
    across, down = 3**0.5 * radius, 1.5 * radius
    image = Image.new("RGB", (round((cells.shape[1] + 2) * across), round((len(cells) + 1) * down)), "white")
    draw = ImageDraw.Draw(image)
    for row, column in np.ndindex(cells.shape):
        x, y = (column + 1 + (0, 0.5, 1, 0.5)[row % 4]) * across, (row + 1) * down
        draw.regular_polygon((x, y, radius), 6, 30, tuple(colours[row, column].tolist()))
        if row % 2 == column % 2 == 0:
            draw.circle((x, y), 2, "white")
    return image
