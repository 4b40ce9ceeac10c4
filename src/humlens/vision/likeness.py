"""Whether two pictures are versions of one: resized, recompressed, retouched, turned or cropped."""

import math

import numpy as np
from PIL import Image

_COSINES = np.cos(np.pi * np.outer(np.arange(1, 9), np.arange(32) + 0.5) / 32)
_SIDE = 16
_DETAIL_SIDE = 512
_BLUR = 1.2
_MOST_DIFFERENCE = 32  # sharpened copies of photos reach 29, and receipts with other amounts start at 75


def fingerprint(image: Image.Image) -> bytes:
    """64 bits that change little with size, compression and tone: the signs of the lowest DCT terms."""
    grey = np.asarray(image.convert("L").resize((32, 32), Image.Resampling.BOX), np.float64)
    terms = (_COSINES @ grey @ _COSINES.T).round(3)
    return np.packbits(terms > np.median(terms)).tobytes()


def _pattern(grey: Image.Image, box: tuple[float, float, float, float] | None = None) -> np.ndarray:
    """The picture's local contrast as a unit vector. Broad shading is removed, as all landscapes share it."""
    fine = grey.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, box)
    broad = fine.resize((3, 3), Image.Resampling.BILINEAR).resize(fine.size, Image.Resampling.BICUBIC)
    pattern = np.asarray(fine) - np.asarray(broad)
    return np.asarray(pattern / max(float(np.linalg.norm(pattern)), 1))


def is_edit_of(new: Image.Image, old: Image.Image) -> bool:
    """Whether one picture shows the other, or at least half its width and height, turned or mirrored any way."""
    new, old = (image.convert("L").convert("F").resize((96, 96), Image.Resampling.BOX) for image in (new, old))
    spans = [
        (start, start + size)
        for size in (96, 86, 77, 67, 58, 48)
        for start in np.linspace(0, 96 - size, 1 + (96 - size) // 5)
    ]
    for part, whole in ((new, old), (old, new)):
        pattern = _pattern(part)
        turns = np.array([np.rot90(side, k).ravel() for side in (pattern, pattern.T) for k in range(4)])
        for top, bottom in spans:
            crops = np.array([_pattern(whole, (left, top, right, bottom)).ravel() for left, right in spans])
            if (crops @ turns.T).max() > 0.8:
                return True
    return False


def detail_difference(one: Image.Image, other: Image.Image) -> float:
    """The largest local difference in grey levels, at the size of the smaller picture and with their tones matched."""
    from scipy import ndimage

    size = min(one.size, other.size, (_DETAIL_SIDE, _DETAIL_SIDE * one.height // one.width or 1), key=math.prod)
    first, second = (
        ndimage.gaussian_filter(
            np.asarray(image.convert("L").resize(size, Image.Resampling.LANCZOS), np.float32), _BLUR
        )
        for image in (one, other)
    )
    gain = (first.std() + 1) / (second.std() + 1)
    difference = first - first.mean() - gain * (second - second.mean())
    return float(np.abs(difference - ndimage.uniform_filter(difference, 15)).max())


def agree_in_detail(one: Image.Image, other: Image.Image) -> bool:
    """Whether two pictures that are alike as a whole differ nowhere by more than resizing and compression explain."""
    return detail_difference(one, other) <= _MOST_DIFFERENCE
