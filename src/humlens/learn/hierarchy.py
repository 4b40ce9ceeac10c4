"""The hierarchical SOM classifier (dissertation 2.7)."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin

from humlens.errors import UsageError

from . import kohonen
from .kohonen import Vectors
from .som import checked

_SIDES = {1: 1, 2: 4, 3: 4, 4: 8, 5: 10, 6: 15}  # by the number of classes, and 20 for more
_FEWEST_TO_SPLIT = 8
_ARRAYS = ("classes", "weights", "votes", "children")


class HierarchicalSOM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A map whose nodes take the class of their training vectors. A node in which no class has the share `purity`
    (τ, equation 2.14) hands its vectors to a smaller map, and so on for as long as that helps.

    The top map is `side`×`side`, by default as the dissertation sets it for the number of classes.

    After `fit`, the nodes of all maps stand in one list, the top map's first: `weights_` holds their model vectors,
    `votes_` the share of each of `classes_`, and `children_` the range of nodes of the map below, (0, 0) for a leaf.
    """

    def __init__(self, side: int | None = None, *, purity: float = 0.95, epochs: int = 12) -> None:
        self.side = side
        self.purity = purity
        self.epochs = epochs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        vectors = checked(self, X, fitting=True)
        if np.shape(y) != (len(vectors),):
            raise UsageError(f"There are {len(vectors)} vectors, so y must be a list of as many classes.")
        if not 0 < self.purity <= 1:
            raise UsageError(f"The purity is above 0 and at most 1, not {self.purity!r}.")
        self.classes_, classes = np.unique(y, return_inverse=True)
        side = self.side or _SIDES.get(len(self.classes_), 20)
        weights, votes, children = [], [], {}
        waiting, count = [(-1, np.arange(len(vectors)), side)], 0
        while waiting:
            parent, members, side = waiting.pop()
            nodes = kohonen.trained(vectors[members], side, side, self.epochs)
            best = _nearest(vectors[members], nodes)
            tally = np.zeros((len(nodes), len(self.classes_)))
            np.add.at(tally, (best, classes[members]), 1)
            if parent >= 0 and tally.max(1).sum() <= tally.sum(0).max():
                continue  # no better than the node above
            children[parent] = (count, count + len(nodes))
            impure = tally.max(1) < self.purity * tally.sum(1)
            for node in np.flatnonzero(impure & (tally.sum(1) >= _FEWEST_TO_SPLIT)).tolist():
                smaller = np.clip(min(side - 1, np.sqrt(tally[node].sum() / _FEWEST_TO_SPLIT)), 2, 4)
                waiting.append((count + node, members[best == node], int(smaller)))
            weights.append(nodes)
            votes.append(_shares(tally, nodes, impure))
            count += len(nodes)
        self.weights_, self.votes_ = np.vstack(weights), np.vstack(votes)
        self.children_ = np.array([children.get(node, (0, 0)) for node in range(count)], np.int32)
        return self

    def leaves(self, X: ArrayLike) -> NDArray[np.intp]:
        """The node at which each vector ends."""
        vectors = checked(self, X)
        found = np.zeros(len(vectors), np.intp)
        top = self.children_[self.children_[:, 1] > 0, 0].min(initial=len(self.weights_))
        waiting = [(np.arange(len(vectors)), 0, top)]
        while waiting:
            members, first, last = waiting.pop()
            found[members] = nodes = first + _nearest(vectors[members], self.weights_[first:last])
            for node in np.unique(nodes[self.children_[nodes, 1] > 0]):
                waiting.append((members[nodes == node], *self.children_[node]))
        return found

    def predict_proba(self, X: ArrayLike) -> Vectors:
        """For each vector, the share of each class at its leaf."""
        leaves = self.leaves(X)
        return np.asarray(self.votes_[leaves])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        leaves = self.leaves(X)
        return np.asarray(self.classes_[self.votes_.argmax(1)[leaves]])

    def ranking(self, X: ArrayLike) -> list[tuple[Any, float]]:
        """All classes for the vectors of one region, best first, each with the share of vectors that vote for it.

        Classes with equal votes, such as none, are in the order of their best matching units.
        """
        vectors, labels = checked(self, X), self.votes_.argmax(1)
        shares = np.bincount(labels[self.leaves(X)], minlength=len(self.classes_)) / len(vectors)
        distances = cdist(vectors[:: 1 + len(vectors) // 64], self.weights_)
        nearest = [distances[:, labels == c].min(1, initial=np.inf).mean() for c in range(len(shares))]
        return [(self.classes_.tolist()[c], float(shares[c])) for c in np.lexsort((np.array(nearest), -shares))]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """All that `from_arrays` needs."""
        return {name: getattr(self, name + "_") for name in _ARRAYS}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """A fitted classifier. Raises `UsageError` if the arrays are not those of one."""
        self = cls()
        self.classes_, self.weights_, self.votes_, self.children_ = (arrays[name] for name in _ARRAYS)
        nodes, self.n_features_in_ = self.weights_.shape
        first, last = self.children_.T
        downward = (last == 0) | ((np.arange(nodes) < first) & (first < last) & (last <= nodes))
        if not nodes or self.votes_.shape != (nodes, len(self.classes_)) or not downward.all():
            raise UsageError("the maps do not form a hierarchy")
        return self


def _nearest(vectors: Vectors, nodes: Vectors) -> NDArray[np.intp]:
    centre = nodes.mean(0)
    return kohonen.best_matching(vectors - centre, nodes - centre)


def _shares(tally: NDArray[np.float64], nodes: Vectors, impure: NDArray[np.bool_]) -> Vectors:
    """A node that won nothing takes the votes of the closest that did, and an impure one adds them to its own."""
    gaps = cdist(nodes, nodes)
    gaps[:, tally.sum(1) == 0] = np.inf
    np.fill_diagonal(gaps, np.finfo(float).max)
    votes = tally + tally[gaps.argmin(1)] * (impure | (tally.sum(1) == 0))[:, None]
    return np.asarray(votes / votes.sum(1, keepdims=True), np.float32)
