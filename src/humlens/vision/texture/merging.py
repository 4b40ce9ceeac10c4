"""Whether two regions show one texture: measures of their difference, weighed by a small network.

`training/texture_merging.py` fits the network on mosaics.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from safetensors.numpy import load

from humlens.learn.kohonen import sums_by

from .energies import COLOUR, COUNT, ENVELOPES, GRAIN, POLARITY, TONE
from .partition import Gaussians

_BLOCK = 4  # cells: the variation between blocks of this side shows how uneven a texture is


def contacts(labels: np.ndarray) -> np.ndarray:
    """The length of border between each two regions, in sides of cells."""
    count = int(labels.max()) + 1
    shared = (
        sum(np.bincount((grid[1:] * count + grid[:-1]).ravel(), minlength=count**2) for grid in (labels, labels.T))
        * (1 - np.eye(count, dtype=int)).ravel()
    )
    return np.asarray(shared.reshape(count, count) + shared.reshape(count, count).T)


def candidates(labels: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The pairs (a, b) with a < b of regions that touch, and of each region with the one most like it."""
    count = len(means)
    chosen = contacts(labels) > 0
    gaps = np.square(means[:, None] - means).sum(2) + np.diag(np.full(count, np.inf))
    chosen[np.arange(count), gaps.argmin(1)] = True
    return np.argwhere(np.triu(chosen | chosen.T, 1))


def evidence(
    raw: np.ndarray, white: np.ndarray, labels: np.ndarray, regions: Gaussians, pairs: np.ndarray
) -> np.ndarray:
    """A row of measures for each pair. `raw` and `white` have a row for each cell: its features, and those whitened."""
    a, b = pairs.T
    count, flat = len(regions.sizes), labels.ravel()
    gap = regions.means[a] - regions.means[b]
    length, perimeters, step = _borders(white, labels, pairs)

    y, x = np.indices(labels.shape) // _BLOCK
    _, block, filled = np.unique(
        (y * labels.shape[1] + x).ravel() * count + flat, return_inverse=True, return_counts=True
    )
    block_means = (sums_by(block, white, len(filled)) / filled[:, None]).astype(np.float32)
    whole = filled[block] >= np.minimum(_BLOCK**2 / 2, np.bincount(flat, filled[block])[flat] / regions.sizes[flat])
    uneven = Gaussians.of(block_means[block[whole]], flat[whole], 200).covariances + regions.covariances / 50

    joint = (regions.covariances[a] + regions.covariances[b]) / 2
    solved = np.linalg.solve(joint, np.stack([gap, step], 2))
    axis, apart = solved[..., 0], (gap * solved[..., 0]).sum(1)
    volumes = np.linalg.slogdet(regions.covariances)[1]
    small, large = np.where(regions.sizes[a] < regions.sizes[b], pairs.T, pairs.T[::-1])
    precisions = np.linalg.inv(uneven)
    means = sums_by(flat, raw, count) / regions.sizes[:, None]
    spreads = np.sqrt((sums_by(flat, raw * raw, count) / regions.sizes[:, None] - means**2).clip(0))
    framed = np.bincount(np.r_[labels[[0, -1]].ravel(), labels[:, [0, -1]].ravel()], minlength=count)
    levels = [ENVELOPES.start, ENVELOPES.stop - 4, GRAIN.stop - 1, TONE.start]

    def along(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        return np.asarray(((matrices @ vectors[..., None])[..., 0] * vectors).sum(1))

    positive = [
        apart,
        np.square(gap).sum(1),
        (gap * np.linalg.solve(uneven[a] + uneven[b], gap[..., None])[..., 0]).sum(1),
        (step * solved[..., 1]).sum(1),
        np.linalg.slogdet(joint)[1] - (volumes[a] + volumes[b]) / 2,
        *(along(precisions[side], gap) for side in (small, large)),
        *(along(uneven[side], axis) / (apart + 1e-6) for side in (small, large)),
        *(regions.sizes[side] / 100 for side in (small, large)),
        length / 10,
        *(length / perimeters[side] for side in (small, large)),
        perimeters[small] / np.sqrt(regions.sizes[small]),
        np.full(len(pairs), labels.size / 400),
        *(framed[side] / regions.sizes[side] for side in (small, large)),
        *_differences(means[a] - means[b]),
        *_differences(spreads[a] - spreads[b])[:2],
        *(spreads[side][:, level] for side in (small, large) for level in levels),
    ]
    sharpness = ((step * axis).sum(1) / (apart + 1e-3)).clip(-1, 2)
    strengths = [np.maximum(means[a, level], means[b, level]) for level in levels[:2]]
    return np.column_stack([*np.log(np.abs(positive) + 0.01), sharpness, length > 0, *strengths]).astype(np.float32)


def _differences(gaps: np.ndarray) -> list[np.ndarray]:
    """How far apart two feature vectors are in each respect. Light changes some respects far more than others."""
    envelopes, grain, tone, colour = (
        gaps[:, ENVELOPES].reshape(-1, 4, 8),
        gaps[:, GRAIN],
        gaps[:, TONE],
        gaps[:, COLOUR],
    )
    levels = envelopes.mean(2)
    groups = (gaps[:, :COUNT], gaps[:, POLARITY], tone[:, :1], tone[:, 1:], colour[:, :2], colour[:, 2:])
    return [
        *(np.sqrt(np.square(group).mean(1)) for group in groups),
        *envelopes.std(2).T,
        *levels[:, [0, 3]].T,
        *np.diff(levels).T,
        grain.std(1),
        grain[:, -2] - levels[:, 0],
    ]


def _borders(white: np.ndarray, labels: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's length of border, each region's, and the mean step in the features across each pair's.

    A true border shows nearly all of the regions' difference within two cells. A gradual change shows little.
    """
    count, cell = labels.max() + 1, np.arange(labels.size).reshape(labels.shape)
    number = np.zeros((count, count), np.intp)
    number[*pairs.T] = number[*pairs.T[::-1]] = np.arange(len(pairs))
    which, steps = [], []
    for grid, places in ((labels, cell), (labels.T, cell.T)):
        y, x = np.nonzero(grid[:-1] != grid[1:])
        before, after = places[np.maximum(y - 1, 0), x], places[np.minimum(y + 2, len(grid) - 1), x]
        which.append(number[grid[y, x], grid[y + 1, x]])
        steps.append((white[before] - white[after]) * np.sign(grid[y + 1, x] - grid[y, x])[:, None])
    length = np.bincount(np.concatenate(which), minlength=len(pairs))
    step = sums_by(np.concatenate(which), np.vstack(steps), len(pairs)) / length.clip(1)[:, None]
    return length, np.bincount(pairs.ravel(), length.repeat(2)), step


@cache
def _network() -> dict[str, np.ndarray]:
    return dict(load(files(__package__).joinpath("merging.safetensors").read_bytes()))


def same_texture(measures: np.ndarray, network: dict[str, np.ndarray] | None = None) -> np.ndarray:
    """The log odds for each row of `evidence`."""
    network = network or _network()
    return np.asarray((measures @ network["hidden"] + network["bias"]).clip(0) @ network["out"] + network["offset"])


def twins(measures: np.ndarray) -> np.ndarray:
    """Log odds that are positive for regions which do not touch and hardly differ. Few mosaics teach that case."""
    apart, touching = np.exp(measures[:, 0]), measures[:, -3]
    return np.where((touching == 0) & (apart < 2), 2 - apart, -np.inf)
