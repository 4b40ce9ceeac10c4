"""Scalable Color: the Haar transform of a histogram over 16 hues, 4 saturations and 4 values."""

import numpy as np

from humlens.errors import UsageError
from humlens.jit import kernel
from humlens.media.pictures import as_rgb
from humlens.vision.mpeg7.common import city_block

_DISCARDABLE = (0, 1, 2, 3, 4, 6, 8)

# The least 11-bit share for each of the 4-bit codes from 1 to 15.
_STEPS = np.array([1, 3, 10, 22, 41, 67, 102, 145, 198, 262, 336, 422, 520, 630, 753])

# For each coefficient, the standard's offset, and its number of bits with the sign.
_OFFSETS = np.fromstring(
    """
    217 -71 -27 -54 -8 -14 -22 -29   -6 -13 -11 -22 -9 -14 -19 -22   0 -1 0 -2 1 -5 0 0   2 -2 -2 0 3 -5 -1 4
     0  0  0 -1  0  0 -1 -2   -1 -1 -1 -3 -1 -2 -4 -5   -1  0 -2 -2 -2 -3 -3  0    0  0  0  2 -1  0  3  3
     0  0  0  0  0  0  0 -1   -1 -1 -2 -1 -2 -2 -2 -1    0  0  0 -1  0  0 -1 -1   -2 -1 -2 -1 -3 -3 -2  0
     0  0  0 -1  0  0 -2 -2   -2 -2 -2 -1 -3 -3 -1  0    1  0  0 -1  0  0 -1  0   -1 -1 -1  0 -1  0  1 -1
     0  0  0  0  0  0  0  0    0  0  0  0  0  0  0  0    0  0  0  1  0  0 -1  1    0  0  0  0  0  0 -1  0
     0  0  0  0  0  0  0  0    0  0  0  1  0  0  0  1    0  0  0  1  0  0 -1  2    0  0  0  0  0  0 -1  1
     0  0  0  0  0  0  0  0    0  0  0  1  0  0 -1  1    0  0 -1  1  0 -1 -1  2    0  0  0  0  0 -1  0  1
     1  0 -1  0  0  0  0  1    0  0 -1  0  0  0  0  1    0  0  0  0  0 -1  0  1    0  0  0  0  0 -1  0 -1
    """,
    int,
    sep=" ",
)
_BITS = np.array(
    list(
        "99897778676777774536565756575667333533555455555553555555555555652234223444555555323423455455555533343355"
        "545555554344344443445555223322332234223332342344333433443233223332342344323533553334334532332344"
        "32343355323534553334334432333334323433443234334433333334"
    ),
    int,
)


def _haar() -> np.ndarray:
    """The transform as a matrix. Each step leaves the sum of two bins in one and their difference in the other."""
    bins = np.eye(256, dtype=np.float32).reshape(16, 16, 256)  # by 4 * value + saturation, then by hue
    every, coarse = np.arange(16), [0, 2, 8, 10]
    order: list[int] = []
    for tones, hues, tone_gap, hue_gap in [
        (every, every[::2], 0, 1),
        (every[::2], every[::2], 1, 0),
        (coarse, every[::2], 4, 0),
        (coarse, every[::4], 0, 2),
        ([0, 8], every[::4], 2, 0),
        ([0], every[::4], 8, 0),
        ([0], [0, 8], 0, 4),
        ([0], [0], 0, 8),
    ]:
        tone, hue = np.ix_(np.array(tones), np.array(hues))
        low, high = bins[tone, hue], bins[tone + tone_gap, hue + hue_gap]
        bins[tone, hue], bins[tone + tone_gap, hue + hue_gap] = low + high, high - low
        if low.size >= 16 * 256:
            order = [*(16 * (tone + tone_gap) + hue + hue_gap).flat, *order]
    return bins.reshape(256, 256)[[*sorted(set(range(256)) - set(order)), *order]]


_HAAR = _haar()


def scalable_color(picture: np.ndarray, *, quantised: bool = True, discarded: int = 0) -> np.ndarray:
    """256 int16 coefficients, coarsest first: the first 16, 32, 64 or 128 are the descriptor at that size.

    Unquantised, they are the transform of the plain shares. Quantised, each loses its `discarded` lowest bits, and one
    that keeps only its sign becomes 0 if it is negative and else 1.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.
        discarded: How many of Scalable Color's lowest bits are left out.

    Returns:
        The descriptor.
    """
    if discarded not in _DISCARDABLE:
        raise UsageError(f"Scalable Color can discard 0, 1, 2, 3, 4, 6 or 8 bit planes, not {discarded}.")
    pixels = as_rgb(picture).reshape(-1, 3)
    shares = _counts(pixels, np.zeros(256, np.int64)) / len(pixels)
    if not quantised:
        return np.asarray(_HAAR @ shares)
    codes = np.searchsorted(_STEPS, np.floor(2047 * shares + 0.49999), "right").astype(np.float32)
    largest = 2 ** (_BITS - 1) - 1
    full = np.clip(_HAAR @ codes - _OFFSETS, -largest, largest).astype(np.int16)
    return np.asarray(np.where(_BITS - discarded < 2, full >= 0, np.sign(full) * (abs(full) >> discarded)), np.int16)


def scalable_color_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The city-block distance of the coefficients that both have.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    size = min(first.shape[-1], second.shape[-1])
    return city_block(first[..., :size], second[..., :size])


@kernel
def _counts(pixels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    bins = np.empty(len(pixels), np.uint8)
    flat = pixels.ravel()
    for i in range(len(pixels)):  # free of branches and of integer division, so that it vectorises
        red, green, blue = np.float32(flat[3 * i]), np.float32(flat[3 * i + 1]), np.float32(flat[3 * i + 2])
        high = max(red, green, blue)
        spread = high - min(red, green, blue)
        turn = np.float32(4) * spread + red - green
        turn = np.float32(2) * spread + blue - red if high == green else turn
        turn = green - blue + (np.float32(0) if green > blue else np.float32(6) * spread) if high == red else turn
        hue = np.int32(turn * np.float32(42.5) / max(spread, np.float32(1))) >> 4
        saturation = np.int32(spread * np.float32(255) / max(high, np.float32(1))) >> 6
        bins[i] = (np.int32(high) >> 6 << 6) + (saturation << 4) + hue
    for index in bins:
        counts[index] += 1
    return counts
