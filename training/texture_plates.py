"""Synthetic textures, from fine weaves to coarse pebbles, with the uneven light, focus and noise of real ones."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import fft
from scipy.ndimage import map_coordinates

from humlens.vision.texture import damage
from humlens.vision.texture.grids import blurred, resampled

SIDE = 512


def spread(random, low, high):
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def standard(field):
    return ((field - field.mean()) / (field.std() + 1e-6)).astype(np.float32)


def drift(random, size):
    """A field of unit spread that changes over about `size` pixels."""
    step = max(int(size / 2), 1)
    coarse = blurred(random.standard_normal((SIDE // step + 2,) * 2, np.float32), 1)
    return standard(resampled(coarse, step, 1, (SIDE, SIDE), step / 3))


def places(random, upright=0.6):
    """Each pixel's coordinates, turned and bent."""
    y, x = np.indices((SIDE, SIDE), np.float32)
    angle = random.normal(0, 0.02) + (
        random.integers(2) * np.pi / 2 if random.random() < upright else random.random() * 3
    )
    size = spread(random, 10, 150)
    y, x = (axis + drift(random, size) * size * spread(random, 0.004, 0.1) for axis in (y, x))
    return y * np.cos(angle) + x * np.sin(angle), x * np.cos(angle) - y * np.sin(angle)


def clouds(random):
    """Filtered noise, perhaps stretched, folded into ridges or cut into patches."""
    v, u = fft.fftfreq(SIDE)[:, None], fft.rfftfreq(SIDE)
    radius = np.hypot(u, v * (spread(random, 1, 10) if random.random() < 0.4 else 1))
    gain = (1 + radius / spread(random, 0.004, 0.2)) ** -random.uniform(1, 2.6)
    if random.random() < 0.4:
        gain *= 1 + spread(random, 1, 8) * np.exp(
            -((np.log(radius + 1e-6) - np.log(spread(random, 0.02, 0.25))) ** 2) * 8
        )
    field = standard(fft.irfft2(fft.rfft2(random.standard_normal((SIDE, SIDE))) * gain))
    field = map_coordinates(field, places(random), order=1, mode="grid-wrap")
    shapes = [field, field, abs(field) ** 0.6, np.exp(0.7 * field), np.tanh(3 * (field - random.random()))]
    return shapes[random.integers(len(shapes))]


def weave(random):
    """One small tile, repeated."""
    tile = random.standard_normal(random.integers(2, 8, 2))
    if random.random() < 0.3:
        tile = 0.3 * tile + tile[:1]
    y, x = places(random, 0.8)
    if random.random() < 0.6:  # threads lie closer in some bands than in others
        for axis in (y, x):
            spacing = drift(random, spread(random, 8, 120))[0] * spread(random, 0.01, 0.1)
            axis += np.interp(axis % (2 * SIDE), np.arange(2 * SIDE), np.cumsum(np.r_[spacing, -spacing]))
    pitch = spread(random, 1.5, 12)
    field = map_coordinates(tile, [y / pitch / spread(random, 0.6, 1.6), x / pitch], order=1, mode="grid-wrap")
    threads = random.normal(0, spread(random, 0.03, 0.5), 256)[(y / pitch / 2).astype(int) % 256]
    return np.tanh((standard(field) + threads) * spread(random, 0.3, 3))


def bricks(random):
    y, x = places(random, 0.9)
    height = spread(random, 10, 70)
    row, down = np.divmod(y, height)
    width = height * random.uniform(1, 3.5)
    column, across = np.divmod(x + row * width * random.choice([0, 0.5]), width)
    tones = random.normal(0, spread(random, 0.03, 0.5), (64, 64))[row.astype(int) % 64, column.astype(int) % 64]
    return np.where(np.minimum(down, across) < height * random.uniform(0.07, 0.25), 1, tones)


def litter(random):
    """Pebbles, grains or straws, thrown over each other."""
    image = Image.new("L", (2 * SIDE, 2 * SIDE), int(random.choice([20, 128])))
    draw = ImageDraw.Draw(image)
    size, length = spread(random, 5, 110), spread(random, 1, 2) if random.random() < 0.6 else spread(random, 3, 25)
    thin, cover, tones = max(size / length, 1.2), spread(random, 0.2, 4), spread(random, 5, 60)
    heading, scatter, shaded = random.uniform(0, 3), spread(random, 0.15, 5), random.random() < 0.5
    corners = np.exp(2j * np.pi * np.arange(10) / 10)
    for _ in range(min(int(cover * 4 * SIDE**2 / (3 * size * thin)), 5000)):
        outline = (
            (corners.real * size + 1j * corners.imag * thin) * random.normal(1, 0.08, 10) * random.lognormal(0, 0.3)
        )
        outline *= np.exp(1j * random.normal(heading, scatter))
        centre, tone = complex(*random.uniform(0, 2 * SIDE, 2)), random.normal(170, tones)
        for scale, light in [(1.1, 0.3), (1, 0.7), (0.85, 0.9), (0.6, 1)] if shaded else [(1, 1)]:
            points = centre + outline * scale + (scale - 1) * thin * (0.5 + 0.5j)
            draw.polygon(points.view(float).tolist(), int(np.clip(tone * light, 0, 255)))
    return np.asarray(image.reduce(2), np.float32)


def pattern(random):
    maker = [clouds, weave, bricks, litter][random.choice(4, p=[0.33, 0.3, 0.07, 0.3])]
    return standard(maker(random)) * float(random.choice([-1, 1]))


def plain(random):
    """One colour or a gradient, with little or no noise, as in drawings and clear skies."""
    y, x = np.indices((SIDE, SIDE, 1), np.float32)[:2] / SIDE - 0.5
    slope = random.normal(0, 60, 2).astype(np.float32) * (random.random() < 0.35)
    levels = np.float32(random.uniform(-30, 285) + random.normal(0, 25, 3)) + y * slope[0] + x * slope[1]
    if random.random() < 0.3:
        levels += random.standard_normal((SIDE, SIDE, 1), np.float32) * spread(random, 0.5, 5)
    return levels.clip(0, 255).astype(np.uint8)


def synthetic(random):
    """An RGB texture."""
    field, other = pattern(random), pattern(random) if random.random() < 0.4 else standard(clouds(random))
    if random.random() < 0.25:  # one pattern shows only in parts of the other
        other = other * (1 + np.tanh(2 * field))
    field = standard(field + other * spread(random, 0.1, 0.8))
    field = standard(blurred(field, spread(random, 0.35, 1.1)))
    if random.random() < 0.25:  # partly out of focus
        field += (blurred(field, 1.3) - field) * (0.4 + 0.25 * drift(random, 120)).clip(0, 1)
    field *= np.exp(drift(random, spread(random, 30, 200)) * spread(random, 0.02, 0.3))
    contrast = spread(random, 0.2, 2) if random.random() < 0.92 else spread(random, 0.003, 0.1)
    light = random.normal(0, 0.7) + drift(random, spread(random, 40, 300)) * spread(random, 0.02, 0.35)
    tint = random.normal(0, 0.35, 3) + other[..., None] * random.normal(0, 0.1 * contrast, 3)
    colours = 1 / (1 + np.exp(-((field * contrast + light)[..., None] * random.normal(1, 0.1, 3) + tint)))
    levels = random.uniform(0, 30) + colours * random.uniform(190, 225)
    grain = random.standard_normal((SIDE, SIDE, 1)) * spread(random, 0.3, 4) * (random.random() < 0.9)
    return (levels + grain).clip(0, 255).astype(np.uint8)


def varied(photo, random):
    """A photographed texture in another pose and tone, mirrored out to the full size."""
    degrees = random.choice([0, 90, 180, 270]) if random.random() < 0.7 else random.uniform(0, 360)
    part = damage.posed(photo, degrees, spread(random, 0.6, 1.7))[:SIDE, :SIDE]
    part = np.pad(part, [(0, SIDE - len(part))] * 2 + [(0, 0)], "symmetric")[..., random.permutation(3)]
    tones = 255 * (np.arange(256) / 255) ** spread(random, 0.6, 1.5)
    tones = (tones - tones[part].mean()) * spread(random, 0.7, 1.8) + random.uniform(70, 170)
    return tones.clip(0, 255).astype(np.uint8)[part]
