"""Region Shape: the magnitudes of the angular radial transform (ART) of a silhouette, about its centre of mass."""

import numpy as np

from humlens.vision.mpeg7.common import city_block, mean_grey
from humlens.vision.mpeg7.silhouettes import silhouette

# The standard's quantiser: where each code from 1 to 15 begins, and what each of the 16 stands for.
_STEPS = np.fromstring(
    """0.003585473 0.007418411 0.011535520 0.015982337 0.020816302 0.026111312 0.031964674 0.038508176
    0.045926586 0.054490513 0.064619488 0.077016351 0.092998687 0.115524524 0.154032694""",
    sep=" ",
)
_LEVELS = np.fromstring(
    """0.001763817 0.005468893 0.009438835 0.013714449 0.018346760 0.023400748 0.028960940 0.035140141
    0.042093649 0.050043696 0.059324478 0.070472849 0.084434761 0.103127662 0.131506859 0.192540857""",
    sep=" ",
)

_RADII, _ANGLES = (np.arange(64, dtype=np.float32) + 0.5) / 64, np.arange(256, dtype=np.float32) * (np.pi / 128)
_ACROSS, _DOWN = np.outer(np.cos(_ANGLES), _RADII), np.outer(np.sin(_ANGLES), _RADII)
_RADIAL = np.cos(np.pi * np.outer(_RADII, range(3))) * _RADII[:, None]


def region_shape(picture: np.ndarray, *, quantised: bool = True) -> np.ndarray:
    """35 uint8 codes from 0 to 15, or magnitudes: for 12 angular orders 3 radial ones, less the first, the area.

    The region is a boolean mask, such as `silhouette` gives. Of any other picture it is the dark pixels, as in the
    reference software.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.

    Returns:
        The descriptor.
    """
    mask = silhouette(picture if np.asarray(picture).dtype == bool else mean_grey(picture) < 128)
    height, width = mask.shape
    in_rows, in_columns = mask.sum(axis=1), mask.sum(axis=0)
    y, x = (float(counts @ np.arange(len(counts)) / counts.sum()) for counts in (in_rows, in_columns))
    ends = np.maximum(x - mask.argmax(axis=1), width - 1 - mask[:, ::-1].argmax(axis=1) - x)
    radius = float(np.hypot(ends, np.arange(height) - y)[in_rows > 0].max())
    rows = (_DOWN * radius + (y + 1.5)).clip(0, height + 1).astype(np.intp)
    columns = (_ACROSS * radius + (x + 1.5)).clip(0, width + 1).astype(np.intp)
    terms = abs(np.fft.rfft(np.pad(mask, 1).take(rows * (width + 2) + columns) @ _RADIAL, axis=0)[:12]).ravel()
    magnitudes = terms[1:] / max(terms[0], 1e-9)
    return np.searchsorted(_STEPS, magnitudes).astype(np.uint8) if quantised else magnitudes


def region_shape_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The city-block distance of the magnitudes that the codes stand for.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    return city_block(_LEVELS[first], _LEVELS[second])
