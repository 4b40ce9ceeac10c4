"""What several descriptors share."""

import numpy as np

from humlens.media.pictures import as_rgb


def mean_grey(picture: np.ndarray) -> np.ndarray:
    """(R + G + B) // 3 as uint8, which is the grey of the reference software."""
    if np.ndim(picture) == 2 and np.size(picture) and np.asarray(picture).dtype == np.uint8:
        return np.asarray(picture)
    rgb = as_rgb(picture)
    return np.asarray((rgb[..., 0].astype(np.uint16) + rgb[..., 1] + rgb[..., 2]) // 3, np.uint8)


def mirrored_to(grey: np.ndarray, side: int) -> np.ndarray:
    """The top left square of a picture. One that is too small is continued by its mirror image."""
    grey = grey[:side, :side]
    return np.pad(grey, [(0, side - length) for length in grey.shape], "symmetric")


def city_block(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(abs(np.subtract(first, second, dtype=np.float32)).sum(axis=-1))
