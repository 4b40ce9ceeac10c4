"""Unsupervised segmentation of a picture into regions of one texture each."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from humlens.errors import UsageError

from .borders import follow_borders
from .device import Array, on_host
from .energies import COLOUR, ENVELOPES, GRAIN
from .features import Block, Recipe, Surface, sampled
from .grids import Shape, blurred, cells, enlarged, in_pixels, tiles
from .regions import find_regions, sharpened

if TYPE_CHECKING:
    from humlens.learn import SelfOrganizingMap

MOST_REGIONS = 100
CLUSTERINGS = ("som", "kmeans")

_WORKING_SIDE = 680  # a larger picture is reduced, and its cells grow with it
_MAPS = {2: (4, 2), 4: (4, 4), 5: (8, 7), 9: (8, 9)}  # by the number of regions (2.6.1)
_SAMPLES = 20_000
_KEPT_PATCHES = 400_000
_LEAST_SPREAD = 0.003  # or a grating cell that fired once would outweigh all else


@dataclass(frozen=True)
class Segmentation:
    """`labels` (height, width) numbers the regions from 0, largest first. `vectors` is what was clustered, or a
    sample of it, and `som` the map whose nodes were clustered, if one was."""

    labels: np.ndarray
    vectors: np.ndarray
    som: "SelfOrganizingMap | None" = None

    def u_matrix(self) -> np.ndarray:
        """Of the map, or of one that is trained on the same vectors now. See `SelfOrganizingMap.u_matrix`."""
        return (self.som or _som(self.vectors, None)).u_matrix(expanded=True)


def segment(
    picture: Array,
    regions: int | None = None,
    *,
    method: str = "default",
    patch: int = 4,
    colour: str | None = None,
    parts: Sequence[str] | None = None,
    clustering: str = "som",
) -> np.ndarray:
    """Divide a picture into textures. One texture may lie in several places.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        regions: How many there are. Without it their number is found, which for the published method is at least two
            unless the picture is blank.
        method: `default`, or `published` for the dissertation's.
        patch: The side of a block, in pixels.
        colour: `cov` or `hsi` adds colour to the published method.
        parts: The published method's kinds of features.
        clustering: `som` or `kmeans`, for the published method.

    Returns:
        Region numbers from 0, largest region first, as (height, width) uint8.
    """
    return segmentation(picture, regions, Recipe.of(method, parts, colour, patch), clustering).labels


def segmentation(picture: Array, regions: int | None, recipe: Recipe, clustering: str = "som") -> Segmentation:
    """`segment`, with what it was made from."""
    if regions is not None and not (isinstance(regions, int | np.integer) and 1 <= regions <= MOST_REGIONS):
        raise UsageError(f"The number of regions is a whole number from 1 to {MOST_REGIONS}, not {regions!r}.")
    if clustering not in CLUSTERINGS:
        raise UsageError(f"The clustering is 'som' or 'kmeans', not {clustering!r}.")
    surface = Surface(picture)
    if recipe.parts:
        return _published(surface, regions, recipe, clustering)
    if clustering != "som" or recipe != Recipe():
        raise UsageError("The patch size and the clustering are options of the published method.")
    maps, side = working_maps(surface)
    wanted = 1 if surface.blank or maps[0].size < 4 else regions and min(regions, maps[0].size)
    coarse = find_regions(maps, wanted) if wanted != 1 else np.zeros(maps.shape[1:], np.intp)
    labels = follow_borders(surface.picture, _on_small_cells(surface, coarse, side), min(side, 8))
    if wanted:  # a region that was asked for stays, even if no pixel speaks for it
        while len(lost := np.flatnonzero(_sizes(labels)[: coarse.max() + 1] == 0)):
            np.copyto(labels, lost[0], "unsafe", enlarged(coarse == lost[0], side, surface.shape))
    return Segmentation(_by_size(labels), blurred(maps, 1.5).reshape(len(maps), -1).T)


def working_maps(surface: Surface) -> tuple[np.ndarray, int]:
    """The default features on a grid of a size that `find_regions` is made for, and the side of its cells.

    A large picture has textures both at its own scale and at that of its reduction, so their energies are added.
    """
    size = math.sqrt(math.prod(surface.shape))
    if size <= _WORKING_SIDE:
        side = 8 if size >= 64 else 4
        return surface.energies(side), side
    factor = math.ceil(size / _WORKING_SIDE)
    maps = Surface(np.asarray(Image.fromarray(surface.picture).reduce(factor))).energies(8)
    fine = surface.energies(8 * factor)
    for channels in (slice(ENVELOPES.start, GRAIN.stop), slice(COLOUR.start + 2, COLOUR.stop)):
        maps[channels] = (maps[channels] + fine[channels]) / 2
    return maps, 8 * factor


def _on_small_cells(surface: Surface, coarse: np.ndarray, side: int) -> np.ndarray:
    """The regions of a large picture on cells of 8 pixels, with their borders found anew at that scale."""
    if side <= 8:
        return coarse
    rough = enlarged(coarse.astype(np.uint8), side // 8, cells(surface.shape, 8))
    labels = rough.copy()
    for tile in tiles(rough.shape, 96, 3 * side // 8):
        if np.ptp(local := rough[tile.whole]):
            maps = on_host(surface.energies_in(in_pixels(tile.whole, 8), 8))
            labels[tile.core] = sharpened(maps, local, side // 8 + 1)[tile.inner]
    return labels


def _published(surface: Surface, regions: int | None, recipe: Recipe, clustering: str) -> Segmentation:
    grid = cells(surface.shape, recipe.patch)
    kept = list(recipe.blocks(surface)) if math.prod(grid) <= _KEPT_PATCHES else []  # else tiles are computed twice
    found = cluster_patches(lambda: kept or recipe.blocks(surface), grid, 1 if surface.blank else regions, clustering)
    return replace(found, labels=enlarged(found.labels, recipe.patch, surface.shape))


def cluster_patches(
    blocks: Callable[[], Iterable[Block]], grid: Shape, regions: int | None, clustering: str
) -> Segmentation:
    """Section 2.6: train a map, cluster its nodes, and give each patch the cluster of its best matching unit."""
    from humlens.learn.clustering import k_means

    sample = sampled(blocks(), _SAMPLES / math.prod(grid))
    mean, spread = sample.mean(0), sample.std(0) + _LEAST_SPREAD
    vectors = (sample - mean) / spread
    som = _som(vectors, regions) if clustering == "som" else None
    model = som or k_means(vectors, regions)
    clusters = som.cluster_nodes(regions) if som else np.arange(model.n_clusters)
    found = np.empty(grid, np.uint8)
    for core, block in blocks():
        nodes = model.predict((block.reshape(-1, len(mean)) - mean) / spread)
        found[core] = clusters[nodes].reshape(block.shape[:2])
    return Segmentation(_by_size(found), vectors, som)


def _som(vectors: np.ndarray, regions: int | None) -> "SelfOrganizingMap":
    from humlens.learn import SelfOrganizingMap

    wide = math.ceil(2.8 * math.sqrt(regions or 9))
    shape: Shape = next((shape for most, shape in _MAPS.items() if (regions or 9) <= most), (wide, wide))
    return SelfOrganizingMap(*shape, final_radius=0.3).fit(vectors)


def _by_size(labels: np.ndarray) -> np.ndarray:
    return np.asarray(np.argsort(np.argsort(-_sizes(labels), kind="stable")).astype(np.uint8)[labels])


def _sizes(labels: np.ndarray) -> np.ndarray:
    """Unlike `np.bincount`, this makes no copy at eight bytes a pixel."""
    return np.array(Image.fromarray(labels).histogram())
