"""How the elements of all features lie to each other: as a tree, in k-means clusters, and on a map."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from humlens.audit import statistics
from humlens.learn import SelfOrganizingMap


@dataclass(frozen=True)
class Node:
    """A hexagon of the map, with the number of elements that it holds of each feature."""

    x: float
    y: float
    elements: dict[str, int]


@dataclass(frozen=True)
class Structure:
    """`owners` names the feature of each element that varies; `tree` is their single linkage, in SciPy's form.

    `k_means` counts each cluster's elements by feature. `factor_shares` gives, for each Varimax factor of all the
    elements together, the share of each feature's variance that it explains.
    """

    owners: list[str]
    tree: list[list[float]]
    k_means: list[dict[str, int]]
    map: list[Node]
    factors: statistics.Factors
    factor_shares: dict[str, list[float]]


def structure(matrices: Mapping[str, np.ndarray]) -> Structure:
    """Of normalised matrices. The pictures are the coordinates here, and the elements the points."""
    live = {name: matrix[:, statistics.varies(matrix)] for name, matrix in matrices.items()}
    owners = np.repeat(list(live), [matrix.shape[1] for matrix in live.values()])
    matrix = np.hstack(list(live.values()))

    def members(labels: np.ndarray, label: int) -> dict[str, int]:
        return dict(Counter(owners[labels == label].tolist()).most_common())

    count = min(len(live), len(np.unique(matrix.T.round(6), axis=0)))
    labels = KMeans(count, n_init=3, random_state=0).fit_predict(matrix.T)
    side = min(math.ceil(math.sqrt(len(owners) / 4)), 16)
    som = SelfOrganizingMap(side, side + 2, init="random").fit(matrix.T)
    loadings = statistics.varimax(statistics.principal_loadings(matrix))
    return Structure(
        owners.tolist(),
        statistics.linkage(matrix).round(6).tolist(),
        [members(labels, label) for label, _ in Counter(labels.tolist()).most_common()],
        [Node(x, y, members(som.labels_, node)) for node, (x, y) in enumerate(som.positions_.tolist())],
        statistics.factors(loadings),
        {name: (loadings[owners == name] ** 2).mean(axis=0).round(4).tolist() for name in live if name in owners},
    )
