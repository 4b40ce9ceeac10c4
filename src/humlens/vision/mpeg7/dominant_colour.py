"""Dominant Color: up to eight colours and their shares, found by the generalised Lloyd algorithm in CIE LUV."""

import numpy as np

from humlens.jit import fast_kernel, kernel
from humlens.media.pictures import as_rgb

MOST_COLOURS = 8
ABSENT = 255
"""The share's code in a row that only pads a descriptor to `MOST_COLOURS`."""

_ALIKE = 255**0.5  # the distance in LUV within which two colours are one
_SPLIT_BELOW, _STOP_BELOW = 0.02, 0.01  # relative gains of one iteration
_BLOCK = 1024
_HIGH_VARIANCE = 50
_LEAST_COHERENCY = 0.7  # below it the code is 1; from it up to 1, the codes 2 to 31 are evenly spaced

# The reference software's colour space: the curve and primaries of ITU-R BT.709, with the white of illuminant C.
_XYZ = np.array([[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]])
_WHITE = np.array([4 * 0.982, 9]) / (0.982 + 15 + 3 * 1.183)
_LEVELS = np.arange(256 * 4) / 4
_LIGHT = np.where(_LEVELS <= 20, 8.715e-4 * _LEVELS, ((_LEVELS + 25.245) / 280.245) ** 2.22).astype(np.float32)


def dominant_color(picture: np.ndarray, *, quantised: bool = True, bits: int = 7, spread: bool = False) -> np.ndarray:
    """A row for each colour: its share (as a code from 0 to 31), and its R, G and B from 0 to 255.

    Pixels that agree in the first `bits` of each channel are clustered as one point, their mean. Fewer are faster.

    `spread` adds four columns: the colour's variances in L, U and V (as 0 for low and 1 for high), and the whole
    descriptor's spatial coherency (as a code from 1 to 31), which is the same in every row.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        quantised: Give the standard's codes. Otherwise the values that they are made from.
        bits: How many of each channel's bits tell pixels apart.
        spread: Add the variances and the coherency.

    Returns:
        The descriptor.
    """
    pixels = (picture := as_rgb(picture)).reshape(-1, 3)
    cells = np.zeros((min(len(pixels), 8**bits), 4), np.int64)
    cells = cells[: _fill_cells(pixels, bits, np.zeros(8**bits, np.uint32), cells)]
    weights = (cells[:, 0] / cells[:, 0].sum()).astype(np.float32)
    points = np.ascontiguousarray(luv(cells[:, 1:] / cells[:, :1]).T)
    centres = _merged(*_lloyd(points, weights))
    for _ in range(2):
        shares, means, errors, _ = _step(points, weights, centres)
        centres, last = means, centres
    shares, colours, errors = (column[shares > 0] for column in (shares, last, errors))
    columns = [31.9999 * shares.astype(float), _rgb(colours) + 0.5] if quantised else [shares, _rgb(colours)]
    if spread:
        variances, coherency = errors / shares[:, None], np.full(len(shares), _coherency(picture, colours))
        code = np.where(coherency < _LEAST_COHERENCY, 1, np.interp(coherency, [_LEAST_COHERENCY, 1], [2.5, 31.5]))
        columns += [variances > _HIGH_VARIANCE, code] if quantised else [variances, coherency]
    return np.column_stack(columns).astype(np.uint8 if quantised else float)


def padded(colours: np.ndarray) -> np.ndarray:
    """A quantised descriptor as (8, 4), so that many can be stacked."""
    return np.vstack([colours, np.full((MOST_COLOURS - len(colours), 4), ABSENT, np.uint8)])


def shares_of(colours: np.ndarray) -> np.ndarray:
    """What the codes of the shares stand for. They sum to 1."""
    shares = np.where(colours[..., 0] == ABSENT, 0, colours[..., 0] + np.float32(0.5))
    return np.asarray(shares / shares.sum(axis=-1, keepdims=True))


def dominant_color_distance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The root of Σp² + Σq² − 2 Σ a·p·q over the shares, where a falls from 1 for equal colours to 0 for unlike.

    Args:
        first: One picture's codes.
        second: Another's.

    Returns:
        The distance, which is 0 for equal descriptors.
    """
    p, q = shares_of(first), shares_of(second)
    a, b = luv(first[..., 1:4]), luv(second[..., 1:4])
    apart = np.sqrt(sum((a[..., :, None, axis] - b[..., None, :, axis]) ** 2 for axis in range(3)))
    alike = np.where(apart < _ALIKE, 1 - apart / (1.2 * _ALIKE), 0)
    common = (p[..., None, :] @ alike @ q[..., None])[..., 0, 0]
    return np.asarray(np.sqrt(np.maximum((p**2).sum(axis=-1) + (q**2).sum(axis=-1) - 2 * common, 0)))


def luv(rgb: np.ndarray) -> np.ndarray:
    x, y, z = np.moveaxis(_LIGHT[(rgb * np.float32(4) + 0.5).astype(np.intp)] @ _XYZ.T.astype(np.float32), -1, 0)
    lightness = np.where(y > 0.008856, 116 * np.cbrt(y) - 16, 903.3 * y)
    total = np.maximum(x + 15 * y + 3 * z, 1e-9)
    u, v = 4 * x / total - float(_WHITE[0]), 9 * y / total - float(_WHITE[1])
    return np.stack([lightness, 13 * lightness * u, 13 * lightness * v], axis=-1)


def _rgb(colours: np.ndarray) -> np.ndarray:
    lightness = np.maximum(colours[:, 0].astype(float), 1e-6)
    u, v = (colours[:, 1:] / (13 * lightness[:, None]) + _WHITE).T
    y = np.where(lightness < 8, lightness / 903.3, ((lightness + 16) / 116) ** 3)
    light = np.linalg.solve(_XYZ, [9 * u / (4 * v) * y, y, (12 - 3 * u - 20 * v) / (4 * v) * y]).T.clip(0, 1)
    return np.asarray(255 * np.where(light <= 0.018, 4.5 * light, 1.099 * light**0.45 - 0.099))


def _coherency(picture: np.ndarray, colours: np.ndarray) -> float:
    """The mean share of a pixel's eight neighbours that are like its colour: the first that it is like, if any."""
    pixels, free, pairs = luv(picture), np.ones(picture.shape[:2], bool), 0
    for colour in colours:
        alike = np.linalg.norm(pixels - colour, axis=2) < _ALIKE
        framed = np.pad(alike, 1).astype(np.uint8)
        across = framed[:, :-2] + framed[:, 1:-1] + framed[:, 2:]
        pairs += int((across[:-2] + across[1:-1] + across[2:])[alike & free].sum() - (alike & free).sum())
        free &= ~alike
    return pairs / (8 * free.size)


def _lloyd(points: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whenever an iteration gains little, split the cluster with the greatest error. Returns centres and shares."""
    centres, before = _step(points, weights, np.zeros((1, 3), np.float32))[1], 0.0
    while True:
        shares, means, errors, error = _step(points, weights, centres)
        gain = 1 - error / before if before else 0
        if gain < _SPLIT_BELOW and len(centres) < MOST_COLOURS:
            worst = errors.sum(axis=1).argmax()
            nudge = 0.1 * np.sqrt(errors[worst] / max(shares[worst], 1e-9))
            centres = np.vstack([centres, centres[worst] + nudge])
            centres[worst] -= nudge
            means = _step(points, weights, centres)[1]
        elif gain <= _STOP_BELOW:
            return centres, shares
        centres, before = means, error


def _merged(centres: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Join the nearest two colours for as long as they are alike."""
    centres, shares = centres[shares > 0], shares[shares > 0]
    while len(centres) > 1:
        apart = np.linalg.norm(centres[:, None] - centres, axis=2) + np.tril(np.full(len(centres), np.inf))
        keep, drop = divmod(int(apart.argmin()), len(centres))
        if apart[keep, drop] > _ALIKE:
            break
        centres[keep] = np.average(centres[[keep, drop]], axis=0, weights=shares[[keep, drop]])
        shares[keep] += shares[drop]
        centres, shares = np.delete(centres, drop, axis=0), np.delete(shares, drop)
    return centres


@kernel
def _fill_cells(pixels: np.ndarray, bits: int, seen: np.ndarray, cells: np.ndarray) -> int:
    """The count and the summed colour of the pixels in each cell of the colour cube that has any."""
    used, shift = 0, 8 - bits
    for i in range(len(pixels)):
        red, green, blue = np.int64(pixels[i, 0]), np.int64(pixels[i, 1]), np.int64(pixels[i, 2])
        key = np.uint32((red >> shift << 2 * bits) + (green >> shift << bits) + (blue >> shift))
        if not seen[key]:
            used += 1
            seen[key] = used
        cell = np.uint32(seen[key] - 1)
        cells[cell, 0] += 1
        cells[cell, 1] += red
        cells[cell, 2] += green
        cells[cell, 3] += blue
    return used


def _step(
    points: np.ndarray, weights: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Give each point to its nearest centre: the clusters' shares, means and squared errors, and the whole error."""
    sums = _sums(points, weights, centres, np.zeros((len(centres), 7), np.float32))
    shares, errors = sums[:, 0], sums[:, 4:]
    return shares, centres + sums[:, 1:4] / np.maximum(shares[:, None], 1e-12), errors, float(errors.sum())


@fast_kernel
def _sums(points: np.ndarray, weights: np.ndarray, centres: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """A block of points stays in the cache while loops without a branch, which vectorise, visit it for each centre."""
    least, nearest, zero = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.int32), np.float32(0)
    for start in range(0, len(weights), _BLOCK):
        end = start + _BLOCK
        ls, us, vs, ws = points[0, start:end], points[1, start:end], points[2, start:end], weights[start:end]
        for k in range(len(centres)):
            a, b, c = centres[k, 0], centres[k, 1], centres[k, 2]
            for i in range(len(ws)):
                x, y, z = ls[i] - a, us[i] - b, vs[i] - c
                square, before, owner = x * x + y * y + z * z, least[i], nearest[i]
                nearer = (k == 0) | (square < before)
                least[i], nearest[i] = square if nearer else before, np.int32(k) if nearer else owner
        for k in range(len(centres)):
            a, b, c = centres[k, 0], centres[k, 1], centres[k, 2]
            share = dl = du = dv = ll = uu = vv = zero
            for i in range(len(ws)):
                x, y, z, weight = ls[i] - a, us[i] - b, vs[i] - c, ws[i]
                weight = weight if nearest[i] == np.int32(k) else zero
                share, dl, du, dv = share + weight, dl + weight * x, du + weight * y, dv + weight * z
                ll, uu, vv = ll + weight * x * x, uu + weight * y * y, vv + weight * z * z
            for column, value in enumerate((share, dl, du, dv, ll, uu, vv)):
                sums[k, column] += value
    return sums
