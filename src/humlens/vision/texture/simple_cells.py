"""Simple cells with contrast normalisation (2.4.1) and their smoothed responses (2.4.2)."""

from collections.abc import Iterator
from dataclasses import dataclass

from .device import Array
from .gabor import ORIENTATIONS, SIGMA, Spectrum, envelope, gabor, reach, transfer
from .grids import Window

SEMI_SATURATION = 0.02
"""C"""
_DARKEST = 1 / 255


@dataclass(frozen=True)
class Contrast:
    """r/a of equation 2.7 for one filter, on cells of side `step`. Centre-off cells (ϕ = π) see its negative.

    The picture lies `inside` the `values`, which go on for two wavelengths past it.
    """

    values: Array
    inside: Window
    step: int
    wavelength: float
    orientation: float


def step_for(wavelength: float) -> int:
    """The coarsest sampling that leaves over five samples to a period."""
    return max(1, int(wavelength / 5.5))


def contrasts(greys: Array, wavelength: float) -> Iterator[list[Contrast]]:
    """Equations 2.5 and 2.6 at each orientation, for each of a stack of pictures with values from 0 to 1."""
    step, sigma = step_for(wavelength), SIGMA * wavelength
    spectrum = Spectrum(greys, reach(sigma) + 2, step)
    bands, down, across = spectrum.low_band(step)
    waves = transfer(spectrum.xp, [gabor(wavelength, angle).real for angle in ORIENTATIONS], down, across)
    windows = transfer(spectrum.xp, [envelope(sigma, angle) for angle in ORIENTATIONS], down, across)
    for orientation, wave, window in zip(ORIENTATIONS, waves, windows, strict=True):
        found = []
        for band in bands:
            response, mean = spectrum.real(band * wave, step), spectrum.real(band * window, step)
            mean += _DARKEST
            response /= mean
            found.append(Contrast(response, spectrum.inside(step), step, wavelength, orientation))
        yield found


def firing(contrast: Array) -> Array:
    """Equation 2.7 with R = 1, rectified before the division so that it has no pole."""
    excitation = contrast.clip(0, None)
    excitation /= excitation + SEMI_SATURATION
    return excitation


def smoothed(responses: Array, wavelength: float) -> Array:
    """Equation 2.8 on a map for each orientation: the filter's own window with σ′ = 2σ. The wavelength is in cells."""
    sigma = 2 * SIGMA * wavelength
    spectrum = Spectrum(responses, reach(sigma))
    bands, down, across = spectrum.low_band(1)
    gains = transfer(spectrum.xp, [envelope(sigma, angle) for angle in ORIENTATIONS], down, across)
    means = [spectrum.real(band * gain, 1)[spectrum.inside(1)] for band, gain in zip(bands, gains, strict=True)]
    return spectrum.xp.stack(means)
