"""Color Structure: for each of 256 colours, the share of 8x8 windows that hold it at all."""

import math

import numpy as np

from humlens.errors import UsageError
from humlens.jit import kernel
from humlens.media.pictures import as_rgb
from humlens.vision.mpeg7.common import city_block

# The HMMD double cone is cut into five shells by max - min, and each shell by hue and by (max + min) / 2.
_SHELL_STARTS = np.array([0, 6, 20, 60, 110])
_HUE_LEVELS = np.array([1, 4, 16, 16, 16])
_SUM_LEVELS = np.array([32, 8, 4, 4, 4])
_FIRST_BINS = np.array([224, 192, 128, 64, 0])
# The levels of hue and of sum in each shell, for the smaller descriptors.
_FEWER = {
    128: [(1, 16), (4, 4), (8, 4), (8, 4), (8, 4)],
    64: [(1, 8), (4, 4), (4, 4), (8, 2), (8, 1)],
    32: [(1, 8), (4, 4), (4, 4), (4, 1), (4, 1)],
}

_AMPLITUDES = ([0, 1e-12, 0.037, 0.08, 0.195, 0.32, 1], [0, 1, 26, 46, 81, 116, 256])


def _tables() -> tuple[np.ndarray, np.ndarray]:
    """A bin is `by_tone[max, min] + by_hue[max - min, hue]`, with the hue as `_bins` counts it."""
    high, low = np.mgrid[:256, :256]
    shell = np.searchsorted(_SHELL_STARTS, abs(high - low), "right") - 1
    start, levels = _SHELL_STARTS[shell], _SUM_LEVELS[shell]
    step = np.minimum(((high + low + 1) // 2 - start / 2) * levels // (255 - start), levels - 1)
    spread, turn = np.ogrid[:256, : 6 * 256]
    degrees = np.floor(60 * turn / np.maximum(spread, 1) + 0.5) % 360
    hue_shell = shell[:, :1]
    by_hue = degrees * _HUE_LEVELS[hue_shell] // 360 * _SUM_LEVELS[hue_shell]
    return (_FIRST_BINS[shell] + step).astype(np.uint8), by_hue.astype(np.uint8)


_BY_TONE, _BY_HUE = _tables()


def _joined(bins: int) -> np.ndarray:
    """The bin of a smaller descriptor into which each of the 256 goes."""
    joined: list[int] = []
    first = 0
    for shell in reversed(range(5)):
        hues, sums = _FEWER[bins][shell]
        hue, level = np.divmod(np.arange(_HUE_LEVELS[shell] * _SUM_LEVELS[shell]), _SUM_LEVELS[shell])
        first -= hues * sums if (bins, shell) == (32, 1) else 0  # with 32 bins, two shells are one
        joined += [*first + hue * hues // _HUE_LEVELS[shell] * sums + level * sums // _SUM_LEVELS[shell]]
        first += hues * sums
    return np.array(joined)


def color_structure(picture: np.ndarray, *, quantised: bool = True, bins: int = 256) -> np.ndarray:
    """256, 128, 64 or 32 uint8 codes, or shares. Large pictures are subsampled to about 256x256, as is standard.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.
        bins: 256, 128, 64 or 32.

    Returns:
        The descriptor.
    """
    if bins not in (256, *_FEWER):
        raise UsageError(f"Color Structure has 256, 128, 64 or 32 bins, not {bins}.")
    rgb = as_rgb(picture)
    height, width = rgb.shape[:2]
    stride = 1 << max(0, math.floor(math.log2(height * width) / 2 - 7.5))
    rows, columns = max(height // stride, 1), max(width // stride, 1)
    shares = _window_shares(_bins(rgb, stride, rows, columns, _BY_TONE, _BY_HUE), min(8, rows), min(8, columns))
    if bins < 256:
        shares = np.bincount(_joined(bins), shares).clip(max=1)
    return np.asarray(np.interp(shares, *_AMPLITUDES).clip(max=255), np.uint8) if quantised else shares


def color_structure_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The city-block distance of the codes.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    return city_block(first, second)


@kernel
def _bins(rgb: np.ndarray, stride: int, rows: int, columns: int, by_tone: np.ndarray, by_hue: np.ndarray) -> np.ndarray:
    bins = np.empty((rows, columns), np.uint8)
    for y in range(rows):
        for x in range(columns):
            red = np.int64(rgb[y * stride, x * stride, 0])
            green = np.int64(rgb[y * stride, x * stride, 1])
            blue = np.int64(rgb[y * stride, x * stride, 2])
            high, low = max(red, green, blue), min(red, green, blue)
            spread = high - low
            # The hue, in sixths of a turn times the spread, stays a whole number.
            if high == red:
                turn = green - blue if green >= blue else 6 * spread + green - blue
            elif high == green:
                turn = 2 * spread + blue - red
            else:
                turn = 4 * spread + red - green
            bins[y, x] = by_tone[high, low] + by_hue[spread, turn]
    return bins


@kernel
def _window_shares(bins: np.ndarray, down: int, across: int) -> np.ndarray:
    """Slide a window along each row. A colour seen in column x lies in the windows that start at x - 7 to x."""
    rows, starts = bins.shape[0] - down + 1, bins.shape[1] - across + 1
    counts = np.zeros(256, np.int64)
    covered = np.zeros(256, np.int64)  # the first window of this row not yet counted for each colour
    for top in range(rows):
        for colour in range(256):
            covered[colour] = 0
        for x in range(bins.shape[1]):
            first, end = max(x - across + 1, 0), min(x + 1, starts)
            for y in range(top, top + down):
                colour = bins[y, x]
                if covered[colour] != end:
                    counts[colour] += end - max(covered[colour], first)
                    covered[colour] = end
    shares = np.empty(256)
    for colour in range(256):
        shares[colour] = counts[colour] / (rows * starts)
    return shares
