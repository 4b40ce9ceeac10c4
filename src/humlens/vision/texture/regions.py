"""The default method's regions on a coarse grid.

A self-organising map cuts the picture into some forty pieces. Then, in turn, each cell goes to the region that
explains it best, and regions that show one texture are merged, until none do or the wanted number is left.
"""

import itertools
from collections.abc import Callable

import numpy as np

from humlens.learn import kohonen

from . import merging
from .grids import blurred
from .partition import Gaussians, bounded, renumbered, scatter, whitening
from .potts import near_borders, settle, smooth_labels

Judge = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From the evidence on some pairs, those pairs and the labels, to the log odds that each pair is one texture."""

_PIECE = 110  # cells
_DIMENSIONS = 36
_POSITION = 0.6
_STIFFNESS = 5.0
_SCALE = 4.0
_PRIOR = 200
_FLOOR = 0.0005


def find_regions(maps: np.ndarray, count: int | None = None, judge: Judge | None = None) -> np.ndarray:
    """Region numbers for `energies` (features, rows, columns). `count` is met if the grid has as many cells."""
    raw = _rows(maps - maps.mean((1, 2), keepdims=True))
    white = raw @ projection(maps)
    labels = _pieces(white, maps.shape[1:], count or 1)
    raw, rounds = _rows(maps), itertools.count()
    while labels.max() >= (count or 1):
        labels = _relabelled(white, labels, count or 1, tidy=next(rounds) > 1)
        if labels.max() < (count or 1):
            break
        regions = Gaussians.of(white, labels.ravel(), _PRIOR)
        pairs = merging.candidates(labels, regions.means)
        measures = merging.evidence(raw, white, labels, regions, pairs)
        odds = (
            judge(measures, pairs, labels)
            if judge
            else np.maximum(merging.same_texture(measures), merging.twins(measures))
        )
        if not count and odds.max() <= 0:
            break
        labels = _merged(labels, pairs, odds, count or 1)
    return _relabelled(white, labels, count or 1)


def projection(maps: np.ndarray) -> np.ndarray:
    """Onto the axes along which textures differ most, in units of how much one texture varies.

    That is judged from cells four apart, less the 30% that differ most, since those tend to straddle a border.
    """
    smooth = np.moveaxis(blurred(maps, 1), 0, -1)
    gap = min(4, max(smooth.shape[:2]) // 2)
    steps = np.vstack([(s[gap:] - s[:-gap]).reshape(-1, len(maps)) for s in (smooth, smooth.swapaxes(0, 1))])
    sizes = np.square(steps @ whitening(scatter(steps), _FLOOR)).sum(1)
    white = whitening(scatter(steps[sizes <= np.quantile(sizes, 0.7)]) / 2, _FLOOR)
    broad = _rows(blurred(maps, 2))
    axes = np.linalg.eigh(scatter((broad - broad.mean(0)) @ white))[1]
    return np.asarray(white @ axes[:, ::-1][:, : np.clip(maps[0].size // 8, 6, _DIMENSIONS)], np.float32)


def _rows(maps: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(maps.reshape(len(maps), -1).T)


def _pieces(white: np.ndarray, shape: tuple[int, ...], count: int) -> np.ndarray:
    """Each cell's node on a map that is trained on the cells' features and places."""
    nodes = max(min(len(white) / _PIECE, 48), 12, 3 * count)
    long = int(np.clip(np.sqrt(nodes * max(shape) / min(shape)), 1, nodes) + 0.5)
    places = np.indices(shape, np.float32) * np.float32(_POSITION * np.sqrt(_PIECE * nodes / len(white)))
    vectors = _rows(np.concatenate([blurred(white.T[:12].reshape(-1, *shape), 1.5), places]))
    vectors -= vectors.mean(0)
    best = kohonen.best_matching(vectors, kohonen.trained(vectors, int(-(-nodes // long)), long))
    labels = renumbered(best.reshape(shape))
    return labels if labels.max() + 1 >= count else (np.arange(len(white)) * count // len(white)).reshape(shape)


def sharpened(maps: np.ndarray, labels: np.ndarray, reach: int = 2) -> np.ndarray:
    """Labels from elsewhere, with each border moved to where this picture's own statistics change.

    It moves twice, each time by up to `reach` cells.
    """
    if labels.min() == labels.max():
        return labels
    white = _rows(maps - maps.mean((1, 2), keepdims=True)) @ projection(maps)
    for _ in range(2):
        present, labels = np.unique(labels, return_inverse=True)
        band = near_borders(labels, reach)
        costs = Gaussians.of(white, labels.ravel(), _PRIOR).costs(white[band.ravel()]) + 100 * _slivers(labels)
        labels = present[settle(labels, band, bounded(costs, _SCALE), _STIFFNESS)]
    return labels


def _relabelled(white: np.ndarray, labels: np.ndarray, fewest: int, tidy: bool = True) -> np.ndarray:
    """One round of fitting the regions and choosing each cell's anew. It is skipped if too few would be left."""
    if not labels.any():
        return labels
    costs = Gaussians.of(white, labels.ravel(), _PRIOR).costs(white)
    if tidy and len(kept := np.flatnonzero(~_slivers(labels))) >= fewest:
        costs = costs[:, kept]
    better = renumbered(smooth_labels(bounded(costs, _SCALE), np.ones(labels.shape, bool), _STIFFNESS, 2))
    return better.reshape(labels.shape) if better.max() + 1 >= fewest else labels


def _slivers(labels: np.ndarray) -> np.ndarray:
    """Which regions are thin and lie between others: the filters that straddle a border see a texture of their own.

    A thin region within one other is real, such as a crack.
    """
    count = labels.max() + 1
    if min(labels.shape) >= 24:  # so do those that straddle the picture's edge, where it is mirrored
        labels = np.pad(labels, 1, constant_values=count)
    sizes = np.bincount(labels.ravel())
    inner = np.bincount(labels[~near_borders(labels, 1)], minlength=len(sizes)) / sizes
    shared = merging.contacts(labels)
    thin = inner < np.where(shared.sum(1) ** 2 > 16 * sizes, 0.35, 0.15)
    return np.asarray(thin & (shared.max(1) < 0.8 * shared.sum(1)))[:count]


def _merged(labels: np.ndarray, pairs: np.ndarray, odds: np.ndarray, fewest: int) -> np.ndarray:
    """Join the surest pairs, each region once. Without a sure one, join that pair which risks the fewest cells."""
    sizes = np.bincount(labels.ravel())
    target, free = np.arange(len(sizes)), np.ones(len(sizes), bool)
    if odds.max() > 0:
        order = np.argsort(-odds)[: np.sum(odds >= min(odds.max(), 2.0) * 0.75)]
    else:
        order = np.argsort(np.log(sizes[pairs].min(1)) - odds)[:1]
    left = len(sizes)
    for a, b in pairs[order]:
        if free[a] and free[b] and left > fewest:
            target[b], free[[a, b]], left = a, False, left - 1
    return renumbered(target[labels])
