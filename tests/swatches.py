"""Generated textures."""

import numpy as np
from scipy.ndimage import gaussian_filter

from humlens.vision.texture import mosaics

KINDS = ("stripes", "felt", "spots", "weave", "grain")


def grating(wavelength, angle, size=192, contrast=80):
    y, x = np.indices((size, size))
    return np.uint8(128 + contrast * np.cos(2 * np.pi * (x * np.cos(angle) - y * np.sin(angle)) / wavelength))


def swatch(kind, seed=0, shape=(192, 192)):
    """A grey texture. All kinds have the same mean and spread, so only the pattern tells them apart."""
    random = np.random.default_rng([seed, KINDS.index(kind)])
    noise, (y, x) = random.standard_normal(shape), np.indices(shape) + random.uniform(0, 50, (2, 1, 1))
    field = {
        "stripes": lambda: np.sin(x * 0.8) + 0.3 * noise,
        "felt": lambda: gaussian_filter(noise, 0.7),
        "spots": lambda: (gaussian_filter(noise, 2) > 0.12) + 0.1 * noise,
        "weave": lambda: np.sin(x * 0.55) * np.sin(y * 0.55) + 0.15 * noise,
        "grain": lambda: gaussian_filter(noise, (0.7, 5)),
    }[kind]()
    return np.uint8(np.clip(128 + 35 * (field - field.mean()) / field.std(), 0, 255))


def patchwork(kinds, seed=0, shape=(256, 256)):
    """A mosaic and its regions."""
    truth = mosaics.layout(len(kinds), shape, np.random.default_rng(seed), min(shape) / 60)
    return mosaics.mosaic([swatch(kind, seed + 50, shape) for kind in kinds], truth), truth
