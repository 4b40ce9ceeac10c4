"""The default features of a tile: log envelopes of the Gabor bank, with statistics of grain, tone and colour."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from .colour import opponent_values
from .device import Array, module_of
from .gabor import ORIENTATIONS, WAVELENGTHS, Spectrum, centring, frequencies, gabor, transfer
from .grids import blurred, cells, pooled, resampled

ENVELOPES = slice(0, 32)
"""Eight orientations for each wavelength, finest first."""
GRAIN = slice(32, 38)
"""Log differences between neighbouring pixels: across, down, along both diagonals, and two of the second order."""
POLARITY = slice(38, 41)
"""Whether most pixels are lighter than their surroundings, at three sizes: this tells dark lines from light ones."""
TONE = slice(41, 46)
"""The mean grey level, then the first cosine coefficients of its histogram."""
COLOUR = slice(46, 50)
"""Red-green and blue-yellow, then how much each varies. All are 0 in a grey picture."""
COUNT = 50

HALO = 64
ASPECT = 0.8  # rounder than a simple cell, so that less reaches across a border
_STEPS = (2, 4, 4, 4)
_FLOOR = 0.5 / 255  # differences below this are rounding
_COLOUR_GAIN = 12


def energies(grey: Array, picture: Array, patch: int) -> Array:
    """(COUNT, rows, columns), not yet smoothed. `grey` is from 0 to 1; `picture` is uint8, grey or RGB."""
    xp = module_of(grey)
    maps = xp.zeros((COUNT, *cells(grey.shape, patch)), np.float32)
    for channel, values in enumerate(_local(grey), GRAIN.start):
        maps[channel] = pooled(values, patch)
    # Where no pixel differs from its neighbours there is no texture, whatever reaches in from an edge nearby.
    alive = ((maps[GRAIN].max(0) - math.log(2 * _FLOOR)) * 4).clip(0, 1)
    maps[ENVELOPES] = _envelopes(grey, patch) * alive + math.log(_FLOOR / 4) * (1 - alive)
    if picture.ndim == 3:
        chroma = opponent_values(picture)[:2]
        means = pooled(chroma, 4)
        variance = blurred(pooled(chroma * chroma, 4), 0.7) - blurred(means, 0.7) ** 2
        spread = xp.log1p(xp.sqrt(variance.clip(0, None)) * (255 / 2))
        maps[COLOUR] = xp.concatenate([_COLOUR_GAIN * pooled(chroma, patch), _on_patches(spread, 4, patch, grey)])
    return maps


def _on_patches(maps: Array, side: int, patch: int, grey: Array) -> Array:
    return pooled(maps, patch // side) if patch % side == 0 else resampled(maps, side, patch, cells(grey.shape, patch))


def _envelopes(grey: Array, patch: int) -> Array:
    spectrum = Spectrum(grey, 32, max(_STEPS))
    xp, maps = spectrum.xp, []
    for step, down, across, gain in _bank(xp, spectrum.size):
        level = spectrum.magnitude(spectrum.band(down, across) * gain)[spectrum.inside(step)]
        maps.append(_on_patches(xp.log(level + _FLOOR / 4), step, patch, grey))
    return xp.stack(maps)


@lru_cache(4)
def _bank(xp: Array, size: tuple[int, int]) -> list[tuple[int, np.ndarray, np.ndarray, Array]]:
    """For each filter its step, the frequencies around its own, and its gain there."""
    bank = []
    for wavelength, step in zip(WAVELENGTHS, _STEPS, strict=True):
        for orientation in ORIENTATIONS:
            down = frequencies(size[0], step, -math.sin(orientation) / wavelength)
            across = frequencies(size[1], step, math.cos(orientation) / wavelength)
            (gain,) = transfer(xp, [gabor(wavelength, orientation, ASPECT)], down, across)
            taper = np.outer(_taper(len(down)), _taper(len(across)))
            bank.append((step, down, across, gain * xp.asarray(centring(down, across, step) * taper)))
    return bank


def _taper(count: int) -> np.ndarray:
    """Fades a band out over its outer eighths. Cut off sharply, it would ring across the whole picture."""
    rise = ((1 - abs(np.linspace(-1, 1, count))) * 4).clip(max=1)
    return np.asarray(np.sin(np.pi / 2 * rise) ** 2, np.float32)


def _local(grey: Array) -> Iterator[Array]:
    """The maps of grain, polarity and tone, pixel by pixel."""
    xp, (height, width) = module_of(grey), grey.shape
    padded = xp.pad(grey, 6, "symmetric")

    def at(down: int, right: int) -> Array:
        return padded[6 + down : 6 + down + height, 6 + right : 6 + right + width]

    def level(difference: Array) -> Array:
        xp.abs(difference, out=difference)
        difference += 2 * _FLOOR
        return xp.log(difference, out=difference)

    def excess(distance: int) -> Array:
        around = at(0, distance) + at(0, -distance)
        around += at(distance, 0)
        around += at(-distance, 0)
        around *= -0.25
        around += grey
        return around

    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        yield level(at(down, right) - grey)
    yield level(at(1, 1) - at(0, 1) - at(1, 0) + grey)
    yield level(excess(1))
    for distance in (1, 3, 6):
        lighter = excess(distance)
        lighter *= 1 / (2 * _FLOOR)
        yield 2 * xp.clip(lighter, -1, 1, out=lighter)
    yield 4 * grey
    for waves in (2, 3, 4, 6):
        yield xp.cos(grey * (waves * math.pi)) * 0.5
