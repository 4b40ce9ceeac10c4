"""The ways in which the dissertation spoils a picture (2.7.2, 2.7.3), and a change of pose. All keep uint8."""

import io
import math

import numpy as np
from PIL import Image


def gaussian_noise(picture: np.ndarray, variance: float, random: np.random.Generator) -> np.ndarray:
    """The variance is that of values from 0 to 1, here and below."""
    return _added(picture, 255 * variance**0.5 * random.standard_normal(picture.shape, np.float32))


def speckle(picture: np.ndarray, variance: float, random: np.random.Generator) -> np.ndarray:
    """Noise in proportion to the brightness."""
    return _added(picture, variance**0.5 * random.standard_normal(picture.shape, np.float32) * picture)


def uniform_noise(picture: np.ndarray, variance: float, random: np.random.Generator) -> np.ndarray:
    return _added(picture, 255 * (12 * variance) ** 0.5 * (random.random(picture.shape, np.float32) - 0.5))


def jpeg(picture: np.ndarray, quality: int) -> np.ndarray:
    stored = io.BytesIO()
    Image.fromarray(picture).save(stored, "JPEG", quality=quality)
    return np.asarray(Image.open(stored))


def posed(picture: np.ndarray, degrees: float, zoom: float) -> np.ndarray:
    """Magnified and turned counter-clockwise, then cut to the largest square that has no empty corner."""
    image = Image.fromarray(picture)
    image = image.resize((math.ceil(image.width * zoom), math.ceil(image.height * zoom)), Image.Resampling.LANCZOS)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    side = max(int(min(image.size) / (abs(cos) + abs(sin))), 1)
    x, y = (image.width - side * (cos - sin)) / 2, (image.height - side * (cos + sin)) / 2
    turn = (cos, -sin, x, sin, cos, y)
    return np.asarray(image.transform((side, side), Image.Transform.AFFINE, turn, Image.Resampling.BICUBIC))


def _added(picture: np.ndarray, noise: np.ndarray) -> np.ndarray:
    return np.asarray((picture + noise + 0.5).clip(0, 255), np.uint8)
