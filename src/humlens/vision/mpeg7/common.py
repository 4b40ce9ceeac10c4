"""What several descriptors share."""

import numpy as np

from humlens.media.pictures import as_picture


def mean_grey(picture: np.ndarray) -> np.ndarray:
    """(R + G + B) // 3 as uint8, which is the grey of the reference software."""
    if (rgb := as_picture(picture)).ndim == 2:
        return rgb
    return np.asarray((rgb[..., 0].astype(np.uint16) + rgb[..., 1] + rgb[..., 2]) // 3, np.uint8)


def mirrored_to(grey: np.ndarray, side: int) -> np.ndarray:
    """The top left square of a picture. One that is too small is continued by its mirror image."""
    grey = grey[:side, :side]
    return np.pad(grey, [(0, side - length) for length in grey.shape], "symmetric")


def city_block(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(abs(np.subtract(first, second, dtype=np.float32)).sum(axis=-1))
