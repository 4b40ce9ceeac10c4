"""The chapter's statistics of a feature matrix, which has a row for each picture and a column for each element."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from scipy.stats import ks_2samp
from sklearn.linear_model import RidgeCV

CLUSTER_DISTANCE = 0.04
"""Elements within this distance form one cluster. That of all zeros to all ones is 1."""


def varies(matrix: np.ndarray) -> np.ndarray:
    return np.asarray(np.ptp(matrix, axis=0) > 1e-12 * abs(matrix).max(axis=0))


def normalised(matrix: np.ndarray, by: np.ndarray | None = None) -> np.ndarray:
    """Each element on the scale where its least value in `by`, or else in the matrix, is 0 and its greatest 1."""
    by = matrix if by is None else by
    return np.asarray((matrix - by.min(axis=0)) / np.where(varies(by), np.ptp(by, axis=0), np.inf))


def standardised(matrix: np.ndarray) -> np.ndarray:
    """The elements that vary, with mean 0 and deviation 1."""
    matrix = matrix[:, varies(matrix)]
    return np.asarray((matrix - matrix.mean(axis=0)) / matrix.std(axis=0))


@dataclass(frozen=True)
class Moments:
    """Of each normalised element, with the share of pictures in each tenth of its range.

    The averages leave out the `constant` elements, which count from 0.
    """

    means: list[float]
    deviations: list[float]
    distributions: list[list[float]]
    constant: list[int]
    average_mean: float
    average_deviation: float


def moments(matrix: np.ndarray) -> Moments:
    live, means, deviations = varies(matrix), matrix.mean(axis=0), matrix.std(axis=0)
    tenths = np.minimum(10 * matrix + 1e-9, 9).astype(int)
    shares = np.array([(tenths == tenth).mean(axis=0) for tenth in range(10)]).T
    averages = [float(values[live].mean()) if live.any() else 0.0 for values in (means, deviations)]
    lists = [values.round(4).tolist() for values in (means, deviations, shares)]
    return Moments(lists[0], lists[1], lists[2], np.flatnonzero(~live).tolist(), *averages)


def linkage(matrix: np.ndarray) -> np.ndarray:
    """The single-linkage tree of the elements, by their mean squared difference, in SciPy's form."""
    if matrix.shape[1] < 2:
        return np.zeros((0, 4))
    return np.asarray(hierarchy.linkage(pdist(matrix.T, "sqeuclidean") / len(matrix), "single"))


@dataclass(frozen=True)
class Clusters:
    """The clusters of the elements that vary, and the distance at which the last two of them join."""

    count: int
    greatest_distance: float


def clusters(matrix: np.ndarray) -> Clusters:
    heights = linkage(matrix[:, varies(matrix)])[:, 2]
    return Clusters(int(varies(matrix).any() + (heights > CLUSTER_DISTANCE).sum()), float(heights.max(initial=0)))


@dataclass(frozen=True)
class Factors:
    """Principal components of the correlations with an eigenvalue above 1, of the `elements` that vary.

    `explained` is their share of the variance, and `first` the share of the largest after Varimax.
    `redundancy` is the number of elements for each factor.
    """

    elements: int
    count: int
    explained: float
    first: float
    redundancy: float


def principal_loadings(matrix: np.ndarray) -> np.ndarray:
    """Each varying element's correlation with each factor. There is always one factor, if anything varies."""
    _, roots, axes = np.linalg.svd(standardised(matrix) / np.sqrt(len(matrix)), full_matrices=False)
    count = max(int((roots**2 > 1 + 1e-9).sum()), 1)
    return np.asarray(axes[:count].T * roots[:count])


def varimax(loadings: np.ndarray) -> np.ndarray:
    """Turn the factors so that each element loads on few, with Kaiser's normalisation. The largest comes first."""
    unit = loadings / np.linalg.norm(loadings, axis=1, keepdims=True).clip(1e-12)
    turn, before = np.eye(unit.shape[1]), 0.0
    for _ in range(100):
        turned = unit @ turn
        left, gains, right = np.linalg.svd(unit.T @ (turned * (turned**2 - (turned**2).mean(axis=0))))
        if gains.sum() <= before * (1 + 1e-6) + 1e-12:
            break
        turn, before = left @ right, gains.sum()
    turned = loadings @ turn
    return np.asarray(turned[:, np.argsort(-(turned**2).sum(axis=0))])


def factors(loadings: np.ndarray) -> Factors:
    elements, count = loadings.shape
    shares = (loadings**2).sum(axis=0) / max(elements, 1)
    return Factors(elements, count, float(shares.sum()), float(shares.max(initial=0)), elements / max(count, 1))


def explained(matrix: np.ndarray, by: np.ndarray) -> float:
    """The share of a feature's variance that ridge regression predicts from another, on pictures it has not seen."""
    targets, sources = standardised(matrix), standardised(by)
    if not targets.size or not sources.size:
        return 0.0
    error = 0.0
    for fold in range(4):
        held = np.arange(len(matrix)) % 4 == fold
        model = RidgeCV(np.geomspace(0.01, 1e4, 7)).fit(sources[~held], targets[~held])
        error += ((model.predict(sources[held]).reshape(held.sum(), -1) - targets[held]) ** 2).sum()
    return max(float(1 - error / targets.size), 0.0)


@dataclass(frozen=True)
class Agreement:
    """Between two collections. `distributions` is 1 less the elements' mean Kolmogorov-Smirnov distance.

    `structure` is the correlation of the elements' correlations, or None if fewer than three vary in both.
    """

    distributions: float
    structure: float | None


def agreement(first: np.ndarray, second: np.ndarray) -> Agreement:
    both = np.vstack([first, second])
    live = varies(both) if varies(both).any() else np.ones(both.shape[1], bool)
    distances = [ks_2samp(a, b, method="asymp").statistic for a, b in zip(first.T[live], second.T[live], strict=True)]
    shared, structure = varies(first) & varies(second), None
    if shared.sum() >= 3:
        pairs = np.array([pdist(matrix[:, shared].T, "correlation") for matrix in (first, second)]).T.round(9)
        structure = float(standardised(pairs).prod(axis=1).mean()) if varies(pairs).all() else None
    return Agreement(float(1 - np.mean(distances)), structure)
