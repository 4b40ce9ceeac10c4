"""A vector for each patch of a picture, by either method, computed in tiles."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PIL import Image

from humlens.errors import UsageError
from humlens.media.pictures import as_picture, as_rgb

from . import comparison, cortex, energies
from .colour import hsi, opponent_values
from .device import Array, chosen_module, module_of, on_host
from .grating import equalisation
from .grids import Window, blurred, cells, in_pixels, pooled, resampled, tiles

METHODS = ("default", "published")
PUBLISHED = ("smoothed", "enhanced")
COLOURS: dict[str, Callable[[Array], Array]] = {"cov": opponent_values, "hsi": hsi}
COMPARISONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "lbp": comparison.lbp,
    "flbp": comparison.fuzzy_lbp,
    "gmrf": partial(comparison.gmrf, orders=range(1, 8)),
    "gmrf13": partial(comparison.gmrf, orders=(13, 14)),
    "glcm": comparison.glcm,
}
PARTS = (*cortex.KINDS, *COLOURS, *COMPARISONS)

Block = tuple[Window, np.ndarray]
"""A tile's place among the patches, and its features (rows, columns, features)."""

_TILE = 1024
_SMOOTHING = 6  # pixels


class Surface:
    """A checked picture with what all its tiles share. An RGB picture without any colour counts as grey."""

    def __init__(self, picture: Array) -> None:
        self.xp = chosen_module(picture)
        self.picture = as_picture(on_host(picture))
        self.shape = self.picture.shape[:2]
        if self.picture.ndim == 3 and not any((row[..., 1:] != row[..., :1]).any() for row in self._strips()):
            self.picture = np.ascontiguousarray(self.picture[..., 0])

    @property
    def blank(self) -> bool:
        return all((strip == self.picture[0, 0]).all() for strip in self._strips())

    def _strips(self) -> list[np.ndarray]:
        return np.array_split(self.picture, 1 + self.picture.size // 200_000)

    @cached_property
    def grey(self) -> np.ndarray:
        """0.299 R + 0.587 G + 0.114 B, as uint8."""
        if self.picture.ndim == 2:
            return self.picture
        return np.vstack([np.asarray(Image.fromarray(strip).convert("L")) for strip in self._strips() if strip.size])

    @cached_property
    def equalisation(self) -> np.ndarray:
        return equalisation(np.array(Image.fromarray(self.grey).histogram()))

    def luminance(self, window: Window) -> Array:
        return self.xp.asarray(self.grey[window]).astype(np.float32) * np.float32(1 / 255)

    def tiled(self, compute: Callable[[Window], Array], patch: int, halo: int, size: int = _TILE) -> Iterator[Block]:
        """Apply a function from a window of pixels to maps on patches. `halo` and `size` are in pixels."""
        for tile in tiles(cells(self.shape, patch), max(size // patch, 1), -(-halo // patch)):
            yield tile.core, np.moveaxis(on_host(compute(in_pixels(tile.whole, patch))[:, *tile.inner]), 0, -1)

    def whole(self, blocks: Iterable[Block], patch: int) -> np.ndarray:
        """The blocks put together."""
        grid, whole = cells(self.shape, patch), np.empty(0, np.float32)
        for core, block in blocks:
            if block.shape[:2] == grid:
                return block
            if not whole.size:
                whole = np.empty((*grid, block.shape[2]), block.dtype)
            whole[core] = block
        return whole

    def energies_in(self, window: Window, patch: int) -> Array:
        return energies.energies(self.luminance(window), self.xp.asarray(self.picture[window]), patch)

    def energies(self, patch: int) -> np.ndarray:
        """The default features before smoothing: (features, rows, columns)."""
        blocks = self.tiled(partial(self.energies_in, patch=patch), patch, energies.HALO)
        return np.ascontiguousarray(np.moveaxis(self.whole(blocks, patch), -1, 0))


def sampled(blocks: Iterable[Block], share: float) -> np.ndarray:
    """About that share of the blocks' vectors, as rows."""
    random, rows = np.random.default_rng(0), []
    for _, block in blocks:
        vectors = block.reshape(-1, block.shape[2])
        rows.append(vectors if share >= 1 else random.choice(vectors, math.ceil(share * len(vectors)), replace=False))
    return np.vstack(rows)


@dataclass(frozen=True)
class Recipe:
    """Which features to compute. No `parts` stands for the default method's."""

    parts: tuple[str, ...] = ()
    patch: int = 4

    @classmethod
    def of(cls, method: str, parts: Sequence[str] | None = None, colour: str | None = None, patch: int = 4) -> "Recipe":
        """From the options of the public functions, which are checked here."""
        if method not in METHODS:
            raise UsageError(f"The method is 'default' or 'published', not {method!r}.")
        if not isinstance(patch, int | np.integer) or not 1 <= patch <= 16:
            raise UsageError(f"The patch size is a whole number from 1 to 16, not {patch!r}.")
        if method == "default":
            if parts or colour:
                raise UsageError("Parts and colour are options of the published method. The default chooses its own.")
            return cls((), int(patch))
        if colour not in (None, *COLOURS):
            raise UsageError(f"The colour values are 'cov' or 'hsi', not {colour!r}.")
        chosen = [parts] if isinstance(parts, str) else list(parts or PUBLISHED)
        if unknown := [part for part in chosen if part not in PARTS]:
            raise UsageError(f"There are no features {unknown[0]!r}. Choose from {', '.join(PARTS)}.")
        return cls(tuple(dict.fromkeys([*chosen, colour] if colour else chosen)), int(patch))

    def blocks(self, surface: Surface) -> Iterator[Block]:
        halo = cortex.HALO if set(cortex.KINDS) & set(self.parts) else energies.HALO
        bulky = self.patch < 4 or COMPARISONS.keys() & self.parts
        return surface.tiled(partial(self.maps, surface), self.patch, halo, _TILE // 2 if bulky else _TILE)

    def maps(self, surface: Surface, window: Window) -> Array:
        """The features of one window of pixels: (features, rows, columns)."""
        xp, patch, grey = surface.xp, self.patch, surface.grey[window]
        if not self.parts:
            return blurred(surface.energies_in(window, patch), _SMOOTHING / patch)
        found = {}
        if kinds := [part for part in self.parts if part in cortex.KINDS]:
            found = cortex.responses(surface.luminance(window), xp.asarray(surface.equalisation[grey]), patch, kinds)
        for part in self.parts:
            if part in COLOURS:
                found[part] = pooled(COLOURS[part](xp.asarray(as_rgb(surface.picture[window]))), patch)
            elif part in COMPARISONS:
                maps = xp.asarray(COMPARISONS[part](grey))
                found[part] = resampled(maps, comparison.STEP, patch, cells(grey.shape, patch))
        return xp.concatenate([found[part] for part in self.parts])


def texture_features(
    picture: Array,
    *,
    method: str = "default",
    patch: int = 4,
    colour: str | None = None,
    parts: Sequence[str] | None = None,
) -> Array:
    """A float32 vector for each `patch`×`patch` block: (⌈height/patch⌉, ⌈width/patch⌉, features).

    The default method gives 50 features, listed in `energies`. The published one gives 32 smoothed Gabor responses,
    then 32 of enhanced grating cells, then 3 colour values if `colour` is "cov" or "hsi". Its `parts` may be any of
    simple, smoothed, grating, enhanced, cov, hsi, lbp, flbp, gmrf, gmrf13 and glcm. A CuPy picture gives a CuPy array.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        method: `default`, or `published` for the dissertation's.
        patch: The side of a block, in pixels.
        colour: `cov` or `hsi` adds colour to the published method.
        parts: The published method's kinds of features.

    Returns:
        The features, with a row and a column for each block.
    """
    recipe, surface = Recipe.of(method, parts, colour, patch), Surface(picture)
    return module_of(picture).asarray(surface.whole(recipe.blocks(surface), recipe.patch))
