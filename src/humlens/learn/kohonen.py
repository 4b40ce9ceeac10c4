"""The arithmetic of a self-organising map (dissertation, appendix C), on plain float32 arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from humlens.jit import fast_kernel

Vectors = NDArray[np.float32]

_BLOCK = 512  # vectors at a time, so that their products with the nodes stay in the processor's cache


def hexagonal_grid(rows: int, columns: int) -> NDArray[np.float64]:
    """The (x, y) of each node, row by row. Odd rows are shifted right, and neighbours are 1 apart."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.column_stack([column + row % 2 / 2, row * 3**0.5 / 2])


def squared_gaps(grid: NDArray[np.float64]) -> NDArray[np.float64]:
    """The squared distance on the grid between each two nodes."""
    x, y = grid.T
    return np.asarray((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)


def principal_plane(vectors: Vectors, grid: NDArray[np.float64]) -> Vectors:
    """Model vectors that are ordered from the start: the grid laid over the two largest principal components."""
    sample = vectors[:: 1 + len(vectors) // 4096]
    mean = sample.mean(0)
    sample = sample - mean
    variances, axes = np.linalg.eigh((sample.T @ sample).astype(np.float64) / len(sample))
    axes = axes * np.sign(axes[np.abs(axes).argmax(0), np.arange(len(axes))])  # the same map on every machine
    steps = (axes * np.sqrt(variances.clip(0))).T[::-1][:2]
    extent = np.ptp(grid, axis=0)
    spread = ((grid - grid.mean(0)) * 2 / np.maximum(extent, 1))[:, np.argsort(-extent, kind="stable")]
    return np.asarray(mean + spread[:, : len(steps)] @ steps, np.float32)


def best_matching(vectors: Vectors, weights: Vectors) -> NDArray[np.intp]:
    """The nearest model vector to each vector. Both should be centred, or float32 loses the differences."""
    lengths = np.einsum("ij,ij->i", weights, weights) / 2
    best = np.zeros(len(vectors), np.int32)
    for start in range(0, len(vectors), _BLOCK):
        _highest(weights @ vectors[start : start + _BLOCK].T, lengths, best[start : start + _BLOCK])
    return best.astype(np.intp)


@fast_kernel
def _highest(products: Vectors, lengths: Vectors, best: NDArray[np.int32]) -> None:
    """The row in which w·x − |w|²/2 is highest, for each column. Going along rows lets the loop vectorise."""
    top = np.empty(len(best), np.float32)
    for i in range(len(best)):
        top[i] = products[0, i] - lengths[0]
    for node in range(1, len(products)):
        length, number = lengths[node], np.int32(node)
        for i in range(len(best)):
            value, known = products[node, i] - length, top[i]
            best[i] = max(best[i], np.int32(number * (value > known)))
            top[i] = max(known, value)


def sums_by(groups: NDArray[np.integer[Any]], vectors: Vectors, count: int) -> NDArray[np.float64]:
    """The sum of the vectors in each of `count` groups."""
    sums = np.zeros((count, vectors.shape[1]))
    _add_up(np.ascontiguousarray(groups, np.intp), np.ascontiguousarray(vectors, np.float32), sums)
    return sums


@fast_kernel
def _add_up(groups: NDArray[np.intp], vectors: Vectors, sums: NDArray[np.float64]) -> None:
    for i in range(len(groups)):
        group = groups[i]
        for j in range(vectors.shape[1]):
            sums[group, j] += vectors[i, j]


def train_batch(vectors: Vectors, weights: Vectors, gaps: NDArray[np.float64], radii: NDArray[np.float64]) -> None:
    """In each epoch, every node becomes the mean of all vectors, each weighted by h(its winner, the node)."""
    for radius in radii:
        best = best_matching(vectors, weights)
        pull = np.exp(np.maximum(gaps / (-2 * radius**2), -200))  # never 0, so that every node has a mean
        weights[:] = pull @ sums_by(best, vectors, len(gaps)) / (pull @ np.bincount(best, minlength=len(gaps)))[:, None]


def trained(vectors: Vectors, rows: int, columns: int, epochs: int = 10) -> Vectors:
    """The model vectors of a batch-trained map, for callers that train thousands and have checked their input."""
    centre, grid = vectors.mean(0), hexagonal_grid(rows, columns)
    vectors = vectors - centre
    weights = principal_plane(vectors, grid)
    train_batch(vectors, weights, squared_gaps(grid), np.geomspace(max(rows / 4, columns / 4, 1), 0.3, epochs))
    return np.asarray(weights + centre)


@fast_kernel
def train_sequential(
    vectors: Vectors,
    weights: Vectors,
    gaps: NDArray[np.float64],
    order: NDArray[np.int64],
    radii: NDArray[np.float64],
    rates: NDArray[np.float64],
) -> None:
    """m(t + 1) = m(t) + h(t)·(x(t) − m(t)), where h is the rate times a Gaussian around the winner."""
    for step in range(len(order)):
        x = vectors[order[step]]
        winner, least = 0, np.inf
        for node in range(len(weights)):
            distance = np.float32(0)
            for j in range(len(x)):
                distance += (x[j] - weights[node, j]) * (x[j] - weights[node, j])
            if distance < least:
                winner, least = node, float(distance)
        width = 2 * radii[step] * radii[step]
        for node in range(len(weights)):
            if gaps[winner, node] < 8 * width:
                pull = np.float32(rates[step] * np.exp(-gaps[winner, node] / width))
                for j in range(len(x)):
                    weights[node, j] += pull * (x[j] - weights[node, j])
