"""Kohonen's self-organising map on a hexagonal sheet (dissertation, appendix C)."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from humlens.errors import UsageError

from . import kohonen
from .kohonen import Vectors


def checked(estimator: Any, vectors: ArrayLike, *, fitting: bool = False) -> Vectors:
    """The vectors as a finite float32 matrix, of the width that the estimator was fitted on."""
    if not fitting:
        check_is_fitted(estimator)
    try:
        return np.asarray(validate_data(estimator, vectors, dtype=np.float32, order="C", reset=fitting))
    except ValueError as error:
        raise UsageError(str(error)) from error


class SelfOrganizingMap(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A grid of model vectors, ordered so that like vectors fall on near nodes. Nodes are numbered row by row.

    `training` is "batch" or "sequential". The Gaussian neighbourhood shrinks from `radius` (by default a quarter of
    the longer side) to `final_radius`, both in nodes. `learning_rate` is the first rate of sequential training, and
    falls linearly to 0. `init` is "pca" or "random". Batch training from "pca" draws no random numbers.

    After `fit`: `weights_` (nodes, features) holds the model vectors, `positions_` (nodes, 2) each node's x and y,
    `labels_` each training vector's node, and `hits_` how many of them each node won.
    """

    def __init__(
        self,
        rows: int = 10,
        columns: int = 10,
        *,
        epochs: int = 20,
        training: Literal["batch", "sequential"] = "batch",
        radius: float | None = None,
        final_radius: float = 0.5,
        learning_rate: float = 0.9,
        init: Literal["pca", "random"] = "pca",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.epochs = epochs
        self.training = training
        self.radius = radius
        self.final_radius = final_radius
        self.learning_rate = learning_rate
        self.init = init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Train on the rows of `X`. `y` is ignored."""
        self._check_parameters()
        vectors = checked(self, X, fitting=True)
        centre = vectors.mean(0)
        vectors = vectors - centre
        random = check_random_state(self.random_state)
        self.positions_ = kohonen.hexagonal_grid(self.rows, self.columns)
        gaps = kohonen.squared_gaps(self.positions_)
        if self.init == "pca":
            weights = kohonen.principal_plane(vectors, self.positions_)
        else:
            weights = vectors[random.randint(len(vectors), size=len(gaps))]
        first = self.radius or max(self.rows / 4, self.columns / 4, 1, self.final_radius)
        if self.training == "batch":
            kohonen.train_batch(vectors, weights, gaps, np.geomspace(self.final_radius, first, self.epochs)[::-1])
        else:
            for epoch in range(self.epochs):
                done = (epoch + np.arange(len(vectors)) / len(vectors)) / self.epochs
                radii, rates = first * (self.final_radius / first) ** done, self.learning_rate * (1 - done)
                kohonen.train_sequential(vectors, weights, gaps, random.permutation(len(vectors)), radii, rates)
        self.weights_: Vectors = weights + centre
        self.labels_ = kohonen.best_matching(vectors, weights)
        self.hits_ = np.bincount(self.labels_, minlength=len(gaps))
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """Each vector's best matching unit."""
        return kohonen.best_matching(*self._centred(X))

    def fit_predict(self, X: ArrayLike, y: object = None) -> NDArray[np.intp]:
        """Train, and give each vector's best matching unit."""
        return self.fit(X).labels_

    def transform(self, X: ArrayLike) -> Vectors:
        """The distance of each vector to each node: (vectors, nodes)."""
        from sklearn.metrics import euclidean_distances

        return np.asarray(euclidean_distances(*self._centred(X)))

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The quantisation error negated, so that higher is better."""
        return -self.quantisation_error(X)

    def quantisation_error(self, X: ArrayLike) -> float:
        """The mean distance between a vector and its best matching unit."""
        vectors, weights = self._centred(X)
        return float(np.linalg.norm(vectors - weights[kohonen.best_matching(vectors, weights)], axis=1).mean())

    def topographic_error(self, X: ArrayLike) -> float:
        """The share of vectors whose best and second best units are not neighbours."""
        distances = self.transform(X)
        if distances.shape[1] == 1:
            return 0.0
        best, second = np.argpartition(distances, 1, axis=1)[:, :2].T
        return float(1 - self.neighbours()[best, second].mean())

    def neighbours(self) -> NDArray[np.bool_]:
        """Which nodes touch: (nodes, nodes). An inner node has six neighbours."""
        check_is_fitted(self)
        return np.isclose(kohonen.squared_gaps(self.positions_), 1)

    def u_matrix(self, *, expanded: bool = False) -> NDArray[np.float64]:
        """The unified distance matrix (rows, columns): each node's mean distance to its neighbours.

        `expanded` gives the dissertation's form, (2·rows − 1, 2·columns − 1): the nodes are at even rows and columns,
        and the cell between two nodes holds their distance. High ridges separate clusters.
        """
        one, other = np.nonzero(self.neighbours())
        distances = np.linalg.norm(self.weights_[one] - self.weights_[other], axis=1)
        nodes = len(self.weights_)
        means = np.asarray(np.bincount(one, distances, nodes) / np.bincount(one, minlength=nodes).clip(1))
        if not expanded:
            return means.reshape(self.rows, self.columns)
        cells = np.zeros((2 * self.rows - 1, 2 * self.columns - 1))
        cells[::2, ::2] = means.reshape(self.rows, self.columns)
        cells[one // self.columns + other // self.columns, one % self.columns + other % self.columns] = distances
        return cells

    def cluster_nodes(self, count: int | None = None, *, most: int = 12) -> NDArray[np.intp]:
        """A cluster number for each node, by k-means on the model vectors, each weighted by its hits.

        Without a `count`, that from 2 to `most` with the best silhouette is taken.
        """
        from .clustering import k_means

        check_is_fitted(self)
        used = self.hits_ > 0
        return np.asarray(k_means(self.weights_[used], count, self.hits_[used], most).predict(self.weights_), np.intp)

    def _centred(self, X: ArrayLike) -> tuple[Vectors, Vectors]:
        vectors = checked(self, X)
        centre = self.weights_.mean(0)
        return vectors - centre, self.weights_ - centre

    def _check_parameters(self) -> None:
        for name in ("rows", "columns", "epochs"):
            if not isinstance(value := getattr(self, name), int | np.integer) or value < 1:
                raise UsageError(f"{name} must be a whole number from 1 up, not {value!r}.")
        for name, choices in (("training", ("batch", "sequential")), ("init", ("pca", "random"))):
            if (value := getattr(self, name)) not in choices:
                raise UsageError(f"{name} must be {' or '.join(choices)}, not {value!r}.")
        if not (self.final_radius > 0 and (self.radius is None or self.radius > 0) and 0 < self.learning_rate <= 1):
            raise UsageError("radius and final_radius must be above 0, and learning_rate above 0 and at most 1.")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
