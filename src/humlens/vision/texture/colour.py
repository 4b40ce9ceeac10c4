"""The colour values of appendix B. Each function takes an RGB uint8 picture and gives (3, height, width)."""

import numpy as np

from .device import Array, module_of

_OPPONENTS = np.array([[1 / 2, -1 / 2, 0], [-1 / 4, -1 / 4, 1 / 2], [1 / 3, 1 / 3, 1 / 3]], np.float32) / 255


def opponent_values(picture: Array) -> Array:
    """Red-green and blue-yellow from −0.5 to 0.5, and black-white from 0 to 1 (B.2)."""
    mixed = module_of(picture).asarray(_OPPONENTS) @ picture.reshape(-1, 3).astype(np.float32).T
    return mixed.reshape(3, *picture.shape[:2])


def hsi(picture: Array) -> Array:
    """Hue in turns, saturation and intensity, each from 0 to 1 (B.1). Grey has hue 0, and black saturation 0."""
    xp = module_of(picture)
    red, green, blue = xp.moveaxis(picture, 2, 0).astype(np.float32)
    total = red + green + blue
    hue = xp.arctan2(3**0.5 * (green - blue), 2 * red - green - blue) / (2 * np.pi) % 1  # the same angle as B.1's
    saturation = (total - 3 * xp.minimum(xp.minimum(red, green), blue)) / total.clip(1, None)
    return xp.stack([hue, saturation, total / 765])
