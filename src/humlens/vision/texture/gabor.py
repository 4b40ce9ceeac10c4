"""The Gabor filter bank (2.4.1, 2.5), applied in the frequency domain."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.fft import next_fast_len

from .device import Array, fft_of, module_of
from .grids import Window, cells

WAVELENGTHS = tuple(2**0.5 * 2**octave for octave in range(1, 5))
"""In pixels. The dissertation also lists √2, which lies past the Nyquist limit."""
ORIENTATIONS = tuple(turn * math.pi / 8 for turn in range(8))
SIGMA = 0.56
"""σ/λ for a bandwidth of one octave (2.4)."""
ASPECT = 0.5
"""γ"""


def reach(sigma: float, aspect: float = ASPECT) -> int:
    """The radius of a filter's window, ⌈3σ/γ⌉."""
    return math.ceil(3 * sigma / aspect)


def _turned(radius: int, orientation: float) -> tuple[np.ndarray, np.ndarray]:
    """x′ and y′ of equation 2.3."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    cos, sin = math.cos(orientation), math.sin(orientation)
    return x * cos - y * sin, x * sin + y * cos


@lru_cache(128)
def envelope(sigma: float, orientation: float, aspect: float = ASPECT) -> np.ndarray:
    """The Gaussian window of 2.2, 2.6 and 2.8, with unit sum."""
    along, across = _turned(reach(sigma, aspect), orientation)
    window = np.exp(-(along**2 + (aspect * across) ** 2) / (2 * sigma**2))
    return np.asarray(window / window.sum(), np.float32)


@lru_cache(128)
def gabor(wavelength: float, orientation: float, aspect: float = ASPECT) -> np.ndarray:
    """Equation 2.2 with ϕ = 0 as the real part and ϕ = −π/2 as the imaginary, less its response to plain grey."""
    window = envelope(SIGMA * wavelength, orientation, aspect)
    wave = np.exp(2j * np.pi * _turned(len(window) // 2, orientation)[0] / wavelength)
    return np.asarray(window * (wave - (window * wave).sum()), np.complex64)


def transfer(xp: Array, kernels: Sequence[np.ndarray], down: np.ndarray, across: np.ndarray) -> Iterator[Array]:
    """The gain of each kernel, all of one size, at the given frequencies in cycles a pixel.

    It is real, as every kernel here is Hermitian, and exact, as it is the kernel's own Fourier sum.
    """
    offsets = np.arange(len(kernels[0]), dtype=np.float32) - len(kernels[0]) // 2
    phases = (np.outer((2 * np.pi * f).astype(np.float32), offsets) for f in (-down, across))
    rows, columns = (np.cos(phase) + 1j * np.sin(phase) for phase in phases)
    for kernel in kernels:
        yield xp.asarray((rows @ kernel).view(np.float32)) @ xp.asarray(columns.view(np.float32)).T


class Spectrum:
    """The Fourier transform of maps (..., height, width) that are mirrored at their edges by at least `margin`.

    A response that holds only a band of frequencies is got on cells of side `step`, up to `coarsest`, by transforming
    that band alone back. That is where the speed comes from.
    """

    def __init__(self, maps: Array, margin: int, coarsest: int = 1) -> None:
        self.xp, self._fft = module_of(maps), fft_of(maps)
        self._shape = maps.shape[-2:]
        self._margin = -(-margin // coarsest) * coarsest
        least = cells([length + 2 * self._margin for length in self._shape], coarsest)
        self.size = tuple(coarsest * next_fast_len(length, real=True) for length in least)
        padding = [(self._margin, size - n - self._margin) for size, n in zip(self.size, self._shape, strict=True)]
        self._values = self._fft.fft2(self.xp.pad(maps, [(0, 0)] * (maps.ndim - 2) + padding, "symmetric"))

    def band(self, down: np.ndarray, across: np.ndarray) -> Array:
        """The values at frequencies from `frequencies`."""
        rows, columns = (
            self.xp.asarray(np.rint(f * size).astype(np.intp) % size)
            for f, size in zip((down, across), self.size, strict=True)
        )
        return self._values.take(rows, -2).take(columns, -1)

    def low_band(self, step: int) -> tuple[Array, np.ndarray, np.ndarray]:
        """The half spectrum that real responses on cells of `step` are made from, and its frequencies."""
        down = np.fft.fftfreq(self.size[0] // step, step)
        across = np.fft.rfftfreq(self.size[1] // step, step)
        return self.band(down, across) * self.xp.asarray(centring(down, across, step)), down, across

    def real(self, band: Array, step: int) -> Array:
        """Back from a `low_band`, with the margin."""
        return self._fft.irfft2(band, (self.size[0] // step, self.size[1] // step), overwrite_x=True)

    def magnitude(self, band: Array) -> Array:
        """The envelope of the response in any `band`, with the margin."""
        return abs(self._fft.ifft2(band, overwrite_x=True))

    def inside(self, step: int) -> Window:
        """Where the picture lies in a response."""
        start = self._margin // step
        rows, columns = cells(self._shape, step)
        return slice(start, start + rows), slice(start, start + columns)


def frequencies(size: int, step: int, centre: float) -> np.ndarray:
    """The `size / step` frequencies of a transform of that size which lie around `centre`."""
    count = size // step
    return np.asarray((round(centre * size) - count // 2 + np.arange(count)) / size)


def centring(down: np.ndarray, across: np.ndarray, step: int) -> np.ndarray:
    """The factor that makes a cropped spectrum give the values at the centres of cells, at their true size."""
    rows, columns = (np.exp(1j * np.pi * (step - 1) * f).astype(np.complex64) / step for f in (down, across))
    return np.outer(rows, columns)
