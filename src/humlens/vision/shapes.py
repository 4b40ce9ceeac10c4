"""What search by shape adds to MPEG-7: a vector for an outline, and solid shapes from drawn ones."""

import numpy as np
from PIL import Image

from humlens.media.pictures import opacity
from humlens.vision.mpeg7.silhouettes import silhouette

_SIDE = 256
_POINTS = 64
_REACHES = np.array([1, 2, 4, 8, 16])[:, None]
_ORDERS = 10


def mask_of(image: Image.Image) -> np.ndarray:
    """The silhouette of a decoded picture, at most 256 pixels wide and high."""
    factor, alpha = -(-max(image.size) // _SIDE), opacity(image)
    return silhouette(np.asarray(image.reduce(factor)), np.asarray(alpha.reduce(factor)) if alpha else None)


def outline_spectrum(points: np.ndarray) -> np.ndarray:
    """116 uint8 values that ignore an outline's place, size, turn and first point. Compare them by Euclid.

    They are the roots of the lowest Fourier magnitudes of the outline itself, and of the area and the base of the
    triangle that each point makes with the two at five reaches before and after it.
    """
    z = points.reshape(_POINTS, -1).mean(axis=1)
    z -= z.mean()
    before, after = (z[(np.arange(_POINTS) + side * _REACHES) % _POINTS] - z for side in (-1, 1))
    arcs = _REACHES * abs(after[0]).mean() + 1e-9
    triangles = np.vstack([(before.conj() * after).imag / arcs**2, abs(before - after) / arcs])
    own = abs(np.fft.fft(z))[np.r_[1:9, -8:0]] / (z.std() + 1e-9)
    magnitudes = np.append(abs(np.fft.rfft(triangles)[:, :_ORDERS]), 2.4 * own) / _POINTS
    return np.asarray(np.minimum(160 * np.sqrt(magnitudes) + 0.5, 255), np.uint8)


def filled(drawing: Image.Image) -> Image.Image:
    """A drawn outline as a black shape on white. Gaps of up to a twentieth of the paper are closed."""
    from scipy import ndimage

    mask = mask_of(drawing)
    reach = max(mask.shape) // 40 + 1
    thick = ndimage.distance_transform_edt(~np.pad(mask, 2 * reach)) <= reach
    solid = ndimage.distance_transform_edt(ndimage.binary_fill_holes(thick)) > reach
    return Image.fromarray(~solid).convert("RGB")
