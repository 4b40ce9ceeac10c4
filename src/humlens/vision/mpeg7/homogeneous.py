"""Homogeneous Texture: the energy in 30 Gabor channels, of 5 octaves and 6 directions, and its deviation."""

import numpy as np

from humlens.media.pictures import as_picture
from humlens.vision.mpeg7.common import city_block, mean_grey, mirrored_to

SIDE = 128
_PADDED = 3 * SIDE


def _table(text: str) -> np.ndarray:
    return np.fromstring(text, sep=" ")


# The standard's range of each value: mean, deviation, 30 energies, 30 energy deviations.
_LOW = _table("""0 1.309462
     6.549734  8.886816  8.885367  6.155831  8.810013  8.888925   6.999376  7.859269  7.592031  6.754764
     7.807377  7.635503  8.299334  8.067422  7.955684  7.939576   8.518458  8.672599  9.933642  9.732479
     9.725933  9.802238 10.076958 10.428015 11.704927 11.690975  11.896972 11.996963 11.977944 11.944282
     9.052970 11.754891 11.781252  8.649997 11.674788 11.738701   9.275178 10.386329 10.066189  8.914539
    10.292868 10.152977 10.368594 10.196313 10.211122 10.112823  10.648101 10.801070 11.737487 11.560674
    11.551509 11.608201 11.897524 12.246614 13.303207 13.314553  13.450340 13.605001 13.547492 13.435994""")
_HIGH = _table("""255 109.476530
    18.392888 18.014313 18.002143 18.083845 18.046575 17.962099  19.368960 18.628248 18.682786 19.785603
    18.714615 18.879544 20.816939 19.093605 20.837982 20.488190  20.763511 19.262577 22.298871 20.316787
    20.659550 21.463502 20.159304 20.280403 21.516125 19.954733  20.381041 22.129800 20.184864 19.999331
    21.099482 20.749788 20.786944 20.847705 20.772294 20.747129  22.658359 21.334119 21.283285 22.621111
    21.773690 21.702166 24.317046 21.618960 24.396872 23.797967  24.329333 21.688523 25.638742 24.102725
    22.687910 25.216958 22.334769 22.234942 24.692990 22.978804  23.891302 25.244315 24.281915 22.699811""")
# The distance divides each value by its usual size, and weighs it by its octave.
_USUAL = _table("""122.331353 51.314701
    13.948462 15.067986 15.077915 13.865536 15.031283 15.145633  15.557970 15.172251 15.357618 15.166167
    15.414601 15.414378 17.212408 16.173027 16.742651 16.913837  16.911480 16.582123 17.911104 16.761711
    17.065447 17.867548 17.250889 17.050728 17.942741 16.891190  17.101770 18.032434 17.295305 17.202160
    16.544933 17.845844 17.849176 16.484509 17.803377 17.928810  18.054886 17.617800 17.862095 17.627794
    17.935352 17.887453 19.771456 18.512341 19.240444 19.410559  19.373478 18.962496 20.192045 18.763544
    19.202494 20.098207 19.399082 19.032280 19.857040 18.514065  18.831860 19.984838 18.971045 18.863575""")
_WEIGHTS = np.r_[0.28, 0.22, np.repeat([0.42, 1, 1, 0.08, 1, 0.32, 1, 1, 1, 1], 6)]

_RADII, _DEGREES = np.arange(64), np.arange(180)
# The squares of Gaussians that cross their neighbours at half height.
_RADIAL = 0.25 ** (((_RADII - np.c_[[1.5, 4.5, 10.5, 22.5, 46.5]]) / np.c_[[1, 2, 4, 8, 16]]) ** 2)
_ANGULAR = 0.25 ** ((((_DEGREES + np.c_[90:-90:-30]) % 180 - 89.5) / 15) ** 2)


def _samples() -> tuple[np.ndarray, np.ndarray]:
    """Where the padded spectrum is read for each radius and angle: four flat indices, and their bilinear weights.

    The weights also move the origin to the picture's centre, about which the spectrum is smooth.
    """
    down, across = (3 * np.outer(_RADII, part(np.radians(_DEGREES))) for part in (np.cos, np.sin))
    rows = np.floor(down) + np.array([0, 0, 1, 1])[:, None, None]
    columns = np.floor(across) + np.array([0, 1, 0, 1])[:, None, None]
    weights = (1 - abs(down - rows)) * (1 - abs(across - columns)) * np.exp(1j * np.pi * (rows + columns) / 3)
    return (rows % _PADDED * (_PADDED // 2 + 1) + columns).astype(np.intp), weights.astype(np.complex64)


_INDICES, _SHARES = _samples()


def homogeneous_texture(picture: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    """62 uint8 codes, or floats: the mean and deviation of grey, 30 log energies, and 30 log deviations of energy.

    The channels go from coarse to fine, and within an octave by 30 degrees. As in the reference software, the
    top left 128x128 pixels stand for the picture.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.

    Returns:
        The descriptor.
    """
    grey = mirrored_to(mean_grey(as_picture(picture)[:SIDE, :SIDE]), SIDE).astype(np.float32)
    # By the Fourier slice theorem, this polar spectrum is that of the Radon transform.
    polar = (np.fft.rfft2(grey, (_PADDED, _PADDED)).take(_INDICES) * _SHARES).sum(axis=0)
    power = (polar.real**2 + polar.imag**2) * (_RADII[:, None] ** 2 / 16)
    energy = _RADIAL @ power @ _ANGULAR.T / power.size
    variance = _RADIAL**2 @ power**2 @ _ANGULAR.T**2 / power.size - energy**2
    values = np.r_[grey.mean(), grey.std(), np.log1p(energy).ravel(), np.log1p(np.sqrt(variance.clip(0))).ravel()]
    return np.asarray(np.clip((values - _LOW) / (_HIGH - _LOW) * 255, 0, 255), np.uint8) if quantised else values


def homogeneous_texture_distance(first: np.ndarray, second: np.ndarray, *, any_rotation: bool = False) -> np.ndarray:
    """A weighted city-block distance.

    Args:
        first: One picture's codes.
        second: Another's.
        any_rotation: Take the least over turns by 30 degrees.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    first, second = ((_LOW + codes * (_HIGH - _LOW) / 255) / _USUAL * _WEIGHTS for codes in (first, second))
    channels = np.arange(2, 62).reshape(10, 6)
    turns = [np.r_[0, 1, np.roll(channels, turn, axis=1).ravel()] for turn in range(6 if any_rotation else 1)]
    return np.asarray(np.min([city_block(first, second[..., turn]) for turn in turns], axis=0))
