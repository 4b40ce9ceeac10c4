"""Which pixels of a picture are its shape, and the outline around them."""

import numpy as np

from humlens.jit import kernel
from humlens.media.pictures import as_rgb

_PLAIN_GROUND = 4  # grey levels within which most of a plain ground's border lies
_FAINTEST = 24  # on a plain ground, the least contrast that is surely no trace of compression


def silhouette(picture: np.ndarray, alpha: np.ndarray | None = None) -> np.ndarray:
    """A boolean mask of what stands out from the colour of the border, or is opaque where the border is not.

    A mask is its own silhouette, and a blank picture is all shape.

    Args:
        picture: A uint8 array of (height, width, 3) or (height, width).
        alpha: The picture's opacity, as (height, width).

    Returns:
        The mask, as (height, width) bool.
    """
    if np.asarray(picture).dtype == bool and np.ndim(picture) == 2:
        mask = picture
    elif alpha is not None and (_border(alpha) < 128).any():
        mask = alpha >= 128
    else:
        mask = _standing_out(as_rgb(picture))
    return np.asarray(mask if mask.any() else ~mask)


def _border(picture: np.ndarray) -> np.ndarray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _standing_out(rgb: np.ndarray) -> np.ndarray:
    border = _border(rgb)
    ground = np.partition(border, len(border) // 2, axis=0)[len(border) // 2]
    planes = [np.ascontiguousarray(rgb[..., channel]) for channel in range(3)]
    contrast = np.maximum.reduce([np.maximum(p, g) - np.minimum(p, g) for p, g in zip(planes, ground, strict=True)])
    counts = np.bincount(contrast.ravel(), minlength=256)
    below, mass = counts.cumsum(), (counts * np.arange(256.0)).cumsum()
    between = (mass[-1] * below / below[-1] - mass) ** 2 / np.maximum(below * (below[-1] - below), 1)
    threshold = int(np.flatnonzero(between >= between.max() * (1 - 1e-9)).mean())  # Otsu's
    if np.median(_border(contrast)) <= _PLAIN_GROUND and threshold > _FAINTEST:
        # Pale parts count too, unless they are only the soft edge of the strong ones.
        pale = (contrast > _FAINTEST) & (contrast <= threshold)
        if (pale[2:, 1:-1] & pale[:-2, 1:-1] & pale[1:-1, 2:] & pale[1:-1, :-2]).sum() > 0.02 * (contrast > 0).sum():
            threshold = _FAINTEST
    return np.asarray(contrast > threshold)


def outline(mask: np.ndarray, points: int) -> np.ndarray:
    """Evenly spaced points x + iy, clockwise around the largest of a mask's parts."""
    framed = np.pad(mask, 1).view(np.uint8).clip(max=1)  # Pillow's true is 255
    path = _largest_border(framed.ravel(), framed.shape[1], np.empty((2, 2 * framed.size), np.int32))
    rows, columns = np.divmod(np.append(path, path[0]), framed.shape[1])
    corners = columns + 1j * rows if len(path) > 2 else np.array([0, 1, 1 + 1j, 1j, 0])
    lengths = np.append(0, abs(np.diff(corners)).cumsum())
    return np.asarray(np.interp(np.arange(points) * lengths[-1] / points, lengths, corners))


@kernel
def _largest_border(pixels: np.ndarray, width: int, paths: np.ndarray) -> np.ndarray:
    """Moore's tracing from each pixel with ground on its left. Traced pixels become 2. The greatest area wins."""
    around = (1, width + 1, width, width - 1, -1, -width - 1, -width, 1 - width)
    best, best_length, best_area = 0, 0, -1
    for start in range(1, len(pixels)):
        if pixels[start] != 1 or pixels[start - 1]:
            continue
        at, heading, first, length, area = start, 6, -1, 0, 0
        while length < paths.shape[1]:
            turn = 0
            while turn < 8 and not pixels[at + around[(heading + 7 + turn) % 8]]:
                turn += 1
            step = (heading + 7 + turn) % 8
            if at == start and step == first:
                break
            paths[1 - best, length], pixels[at] = at, 2
            length += 1
            if turn == 8:
                break
            first = step if first < 0 else first
            to = at + around[step]
            area += (at % width + to % width) * (to // width - at // width)
            at, heading = to, (step + 8 - step % 2) % 8
        if area > best_area:
            best, best_length, best_area = 1 - best, length, area
    return paths[best, :best_length]
