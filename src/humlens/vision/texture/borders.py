"""From regions on a grid of cells to borders that follow the pixels.

Near a border, each region's 3×3 blocks of pixels are modelled from that region's own inside. A pixel costs as much
as the best fitting block that holds it: one that lies wholly on its own side of the border always exists.
"""

import numpy as np

from .colour import opponent_values
from .grids import blurred, enlarged, in_pixels, resampled, tiles
from .partition import Gaussians, bounded
from .potts import near_borders, settle

_REACH = 2  # cells
_DOUBT = 0.8  # cells
_SAMPLES = 2000
_LEVEL = 1 / 20  # brings one grey level to about the least spread of a Gaussian
_STIFFNESS = 3.0
_SCALE = 0.5
_CERTAIN = 55  # only even colours misfit by this much, and their corners stay sharp
_LOYALTY = 0.85  # what it costs a pixel to leave the region that the coarse grid clearly gave it


def follow_borders(picture: np.ndarray, coarse: np.ndarray, side: int) -> np.ndarray:
    """A label for each pixel, from one for each cell of that side. Borders move by up to two cells."""
    labels = np.ascontiguousarray(enlarged(coarse.astype(np.min_scalar_type(coarse.max())), side, picture.shape))
    band = near_borders(coarse, _REACH)
    for tile in tiles(coarse.shape, 22, _REACH + 1):
        if band[tile.core].any():
            present, local = np.unique(coarse[tile.whole], return_inverse=True)
            found = _followed(picture[in_pixels(tile.whole, side)], local.astype(np.uint16), side)
            labels[in_pixels(tile.core, side)] = present[found[in_pixels(tile.inner, side)]]
    return labels


def _followed(picture: np.ndarray, coarse: np.ndarray, side: int) -> np.ndarray:
    shape, count = picture.shape[:2], int(coarse.max()) + 1
    near = near_borders(coarse, 1)
    inside = ~near | (np.bincount(coarse[~near], minlength=count) < 3)[coarse]
    labels, band, known = (enlarged(cells, side, shape) for cells in (coarse, near_borders(coarse, _REACH), inside))

    grey = picture if picture.ndim == 2 else picture @ np.full(3, 1 / 3, np.float32)
    padded = np.pad((grey - np.float32(128)) * np.float32(_LEVEL), 1, "symmetric")
    offsets = np.add.outer(np.arange(3) * padded.shape[1], np.arange(3)).ravel()

    def blocks(places: np.ndarray) -> np.ndarray:
        values = padded.ravel()[places + places // shape[1] * 2 + offsets[:, None]]
        if picture.ndim == 3:
            chroma = opponent_values(picture[None, *np.divmod(places, shape[1])])[:2, 0]
            values = np.vstack([values, chroma * np.float32(255 * _LEVEL / 2)])
        return np.asarray(values.T)

    examples = [np.flatnonzero(known & (labels == region)) for region in range(count)]
    samples = np.concatenate([places[:: len(places) // _SAMPLES | 1] for places in examples])
    regions = Gaussians.of(blocks(samples), labels.ravel()[samples], 0)
    places = np.flatnonzero(band)
    fits = np.full((count, *shape), np.inf, np.float32)
    fits.reshape(count, -1)[:, places] = regions.costs(blocks(places)).T
    for _ in range(2):  # the least among the blocks that hold a pixel, one axis at a time
        beside = np.minimum(fits[:, 1:], fits[:, :-1])
        fits[:, 1:] = beside
        np.minimum(fits[:, :-1], beside, out=fits[:, :-1])
        fits = fits.swapaxes(1, 2)
    shares = blurred((coarse == np.arange(count)[:, None, None]).astype(np.float32), _DOUBT)
    shares = resampled(shares, side, 1, shape).reshape(count, -1)[:, places]
    misfits = fits.reshape(count, -1)[:, places]
    beyond_doubt = (misfits - misfits.min(0) > _CERTAIN).T
    costs = bounded(misfits.T, _SCALE) + 2 * _STIFFNESS * beyond_doubt - _LOYALTY * np.log(shares.T + 1e-3)
    return settle(labels, band, costs, _STIFFNESS * min(side / 8, 1) ** 0.5, 2)
