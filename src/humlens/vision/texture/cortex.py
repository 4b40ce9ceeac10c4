"""The published features of a tile: for each wavelength and orientation, smoothed simple cells or grating cells."""

from collections.abc import Collection

from . import grating
from .device import Array, module_of
from .gabor import SIGMA, WAVELENGTHS
from .grids import cells, pooled, resampled
from .simple_cells import contrasts, firing, smoothed, step_for

KINDS = ("simple", "smoothed", "grating", "enhanced")
HALO = 256
"""The pixels around a tile that reach into its features."""


def responses(plain: Array, equalised: Array, patch: int, kinds: Collection[str]) -> dict[str, Array]:
    """(32, rows, columns) for each of some `KINDS`, finest wavelength first. "enhanced" looks at `equalised`."""
    xp, grid = module_of(plain), cells(plain.shape, patch)
    greys = xp.stack([plain] * any(kind != "enhanced" for kind in kinds) + [equalised] * ("enhanced" in kinds))
    found: dict[str, list[Array]] = {kind: [] for kind in kinds}
    for wavelength in WAVELENGTHS:
        step = step_for(wavelength)
        maps: dict[str, list[Array]] = {kind: [] for kind in kinds}
        for pair in contrasts(greys, wavelength):
            for kind in kinds:
                contrast = pair[-1 if kind == "enhanced" else 0]
                if kind in ("grating", "enhanced"):
                    active = xp.asarray(grating.subunits(contrast))
                else:
                    active = firing(contrast.values[contrast.inside])
                # The sums that follow are so wide that they can start from 2×2 blocks.
                maps[kind].append(resampled(active, step, patch, grid) if kind == "simple" else pooled(active, 2))
        for kind in kinds:
            stack = xp.stack(maps[kind])
            if kind == "smoothed":
                stack = resampled(smoothed(stack, wavelength / (2 * step)), 2 * step, patch, grid)
            elif kind != "simple":
                stack = resampled(stack, 2 * step, patch, grid, grating.SPREAD * SIGMA * wavelength)
            found[kind].append(stack)
    return {kind: xp.concatenate(stacks) for kind, stacks in found.items()}
