"""Texture Browsing: how regular a texture is, its two main directions, and how coarse it is along each.

The standard fixes the codes and leaves their extraction open. This follows its outline: 24 Gabor filters, a
histogram of directions, and the autocorrelation of the responses.
"""

import numpy as np

from humlens.media.pictures import as_picture
from humlens.vision.mpeg7.common import mean_grey, mirrored_to

REGULARITIES = ("irregular", "slightlyRegular", "regular", "highlyRegular")
DIRECTIONS = ("noDirectionality", "0Degree", "30Degree", "60Degree", "90Degree", "120Degree", "150Degree")
SCALES = ("fine", "medium", "coarse", "veryCoarse")

_SIDE = 256
_WAVELENGTHS = np.array([4, 8, 16, 32])  # pixels
_DIRECTED = 1.25  # a direction counts when it has this much of the energy of the average one
_REGULARITY_STEPS = (0.2, 0.35, 0.55)

_DOWN, _ACROSS = np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)
_OCTAVES = np.log2(np.maximum(np.hypot(_DOWN, _ACROSS), 1e-9) * _WAVELENGTHS[:, None, None])
_LINES = np.degrees(np.arctan2(_ACROSS, _DOWN))  # the direction in which a wave's crests run
_RADIAL = (0.25 ** ((2 * _OCTAVES) ** 2)).astype(np.float32)
_ANGULAR = (0.25 ** ((((_LINES - np.arange(0, 180, 30)[:, None, None] + 90) % 180 - 90) / 15) ** 2)).astype(np.float32)
_WINDOW = np.outer(*[np.hanning(_SIDE).astype(np.float32) ** 0.5] * 2)
_LAGS = np.hypot(*np.ix_(*[np.fft.fftfreq(_SIDE, 1 / _SIDE)] * 2))


def texture_browsing(picture: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    """5 uint8 codes that index the names above: regularity, then direction and scale twice, the stronger first.

    Unquantised: regularity from 0 to 1, degrees anticlockwise from the horizontal (-1 for none), and wavelengths
    in pixels. The central 256x256 pixels stand for the picture.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.

    Returns:
        The descriptor.
    """
    top, left = (max(length - _SIDE, 0) // 2 for length in as_picture(picture).shape[:2])
    grey = mirrored_to(mean_grey(picture[top : top + _SIDE, left : left + _SIDE]), _SIDE).astype(np.float32)
    power = abs(np.fft.rfft2((grey - grey.mean()) * _WINDOW)) ** 2
    once = np.where(_ACROSS == 0, power / 2, power)  # the first column holds each wave twice
    energy = (_RADIAL * once).reshape(4, -1) @ _ANGULAR.reshape(6, -1).T + 1e-3
    histogram = energy.sum(axis=0) / energy.sum() * 6
    peaks = (histogram > np.roll(histogram, 1)) & (histogram >= np.roll(histogram, -1)) & (histogram > _DIRECTED)
    directions: list[int] = [
        *sorted(np.flatnonzero(peaks).tolist(), key=lambda direction: -histogram[direction]),
        -1,
        -1,
    ][:2]
    by_scale = [energy[:, direction] if direction >= 0 else energy.sum(axis=1) for direction in directions]
    regularity = _regularity(power, energy.sum(axis=1))
    if quantised:
        pairs = [(direction + 1, scales.argmax()) for direction, scales in zip(directions, by_scale, strict=True)]
        return np.array([np.searchsorted(_REGULARITY_STEPS, regularity), *pairs[0], *pairs[1]], np.uint8)
    lengths = [2 ** np.average(np.log2(_WAVELENGTHS), weights=scales) for scales in by_scale]
    return np.array([regularity, max(30 * directions[0], -1), lengths[0], max(30 * directions[1], -1), lengths[1]])


def _regularity(power: np.ndarray, energies: np.ndarray) -> float:
    """How well each octave's response recurs farther away than the filter itself rings, weighted by its energy."""
    heights = []
    for band, wavelength in zip(_RADIAL, _WAVELENGTHS, strict=True):
        likeness = np.fft.irfft2(power * band, (_SIDE, _SIDE))
        heights.append(likeness[max(1.75 * wavelength, 12) < _LAGS].max() / max(likeness[0, 0], 1))
    return float(np.average(heights, weights=energies))


def texture_browsing_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """0.6 for each step of regularity, and 0.1 for each of direction or scale. No direction is 3 steps from any.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    steps = abs(np.subtract(first, second, dtype=np.float32))
    turns = steps[..., 1::2]
    steps[..., 1::2] = np.where((first[..., 1::2] == 0) != (second[..., 1::2] == 0), 3, np.minimum(turns, 6 - turns))
    return np.asarray(steps @ [0.6, 0.1, 0.1, 0.1, 0.1])
