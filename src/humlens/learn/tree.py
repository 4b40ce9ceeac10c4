"""Classification trees after Breiman and others (dissertation appendix E)."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from humlens.errors import UsageError
from humlens.learn.pruning import Subtree, WeakestLinks, right_sized
from humlens.learn.splitting import RULES, Node, Stopping, class_worth, grow
from humlens.text import suggestion


class ClassificationTree:
    """A binary tree with splits on one feature each.

    `rule` is `twoing` or `gini`. `priors` maps each label to its probability, or is `equal`; without it they are as
    the classes' sizes are. `costs` maps (true, predicted) labels to the cost of that mistake, which is otherwise 1.
    The tree is pruned by cross-validation in `folds` parts (0: not at all), to the smallest size whose cost lies
    within `standard_errors` of the least.

    After `fit`, `classes` are the labels in order, `root` is the tree, and `subtrees` are the sizes that were weighed.
    """

    classes: np.ndarray
    root: Node

    def __init__(
        self,
        rule: str = "twoing",
        *,
        priors: Mapping[Any, float] | Literal["equal"] | None = None,
        costs: Mapping[tuple[Any, Any], float] | None = None,
        stopping: Stopping | None = None,
        folds: int = 10,
        standard_errors: float = 0,
        seed: int = 0,
    ) -> None:
        if rule not in RULES:
            raise UsageError(f"There is no splitting rule '{rule}'. {suggestion(rule, RULES)}")
        if folds < 0 or folds == 1 or not standard_errors >= 0:
            raise UsageError("Pruning takes 2 or more folds (or 0 for none), and standard errors from 0 up.")
        self.rule, self.priors, self.costs, self.stopping = rule, priors, costs or {}, stopping or Stopping()
        self.folds, self.standard_errors, self.seed = folds, standard_errors, seed
        self.subtrees: list[Subtree] = []

    def fit(
        self,
        vectors: ArrayLike,
        labels: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Grow and prune. A case's weight multiplies it (E.1.3). Cases of one group stay in one fold."""
        vectors, labels, weights = _cases(vectors, labels, weights)
        groups = np.arange(len(labels)) if groups is None else np.asarray(groups)
        if groups.shape != labels.shape:
            raise UsageError(f"There are {len(labels)} vectors but {groups.size} groups.")
        vectors, labels, groups, weights = (array[weights > 0] for array in (vectors, labels, groups, weights))
        self.classes, classes = np.unique(labels, return_inverse=True)
        self.features, self._costs, priors = vectors.shape[1], self._cost_matrix(), self._prior_vector()
        cases = np.eye(len(self.classes))[classes] * weights[:, None]

        def grown(rows: np.ndarray | slice) -> Node:
            return grow(vectors[rows], cases[rows], priors, self._costs, self.rule, self.stopping)

        self.root, self.subtrees = grown(slice(None)), []
        folds = self._deal(classes, groups)
        if folds.any():
            links = WeakestLinks(self.root, self._costs)
            # Each size is tried in the folds at the geometric middle of the range of alphas in which it is best.
            middles = np.append(np.sqrt(links.alphas[:-1] * links.alphas[1:]), np.inf)
            losses = np.empty((len(middles), len(vectors)))
            for fold in np.unique(folds):
                out = folds == fold
                losses[:, out] = WeakestLinks(grown(~out), self._costs).losses(vectors[out], classes[out], middles)
            self._choose(links, losses, classes, weights)
        return self

    def prune(self, vectors: ArrayLike, labels: ArrayLike, *, weights: ArrayLike | None = None) -> Self:
        """Prune by an independent test sample (E.4.1) instead. Fit with `folds=0` first."""
        vectors, labels, weights = _cases(self._checked(vectors), labels, weights)
        if not np.isin(labels, self.classes).all():
            raise UsageError("The test sample has a label that the tree was not fitted on.")
        classes, links = np.searchsorted(self.classes, labels), WeakestLinks(self.root, self._costs)
        self._choose(links, links.losses(vectors, classes, links.alphas), classes, weights)
        return self

    def _choose(self, links: WeakestLinks, losses: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> None:
        worth = class_worth(np.bincount(classes, weights, len(self.classes)), self._prior_vector())
        self.subtrees = links.subtrees(losses, weights * worth[classes], weights.sum())
        self.root = links.pruned(right_sized(self.subtrees, self.standard_errors).alpha)

    def _deal(self, classes: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """The fold of each case. Groups are shuffled, then dealt class by class, so every fold gets its share."""
        _, first, group = np.unique(groups, return_index=True, return_inverse=True)
        order = np.lexsort((np.random.default_rng(self.seed).random(len(first)), classes[first]))
        return np.asarray(np.argsort(order)[group] % max(self.folds, 1))

    def _prior_vector(self) -> np.ndarray | None:
        if self.priors is None or isinstance(self.priors, str):
            if self.priors not in (None, "equal"):
                raise UsageError("Priors are 'equal', or a probability for each label.")
            return np.ones(len(self.classes)) if self.priors else None
        priors = np.array([self.priors.get(label, 0) for label in self.classes.tolist()], float)
        if not (np.isfinite(priors) & (priors > 0)).all():
            raise UsageError("Every label needs a prior above zero.")
        return priors

    def _cost_matrix(self) -> np.ndarray:
        place, costs = {label: i for i, label in enumerate(self.classes.tolist())}, 1 - np.eye(len(self.classes))
        for (true, predicted), cost in self.costs.items():
            if true not in place or predicted not in place or true == predicted or not 0 < cost < np.inf:
                raise UsageError(f"A cost is above zero and is for two different labels, unlike ({true}, {predicted}).")
            costs[place[true], place[predicted]] = cost
        return costs

    def _checked(self, vectors: ArrayLike) -> np.ndarray:
        if not hasattr(self, "root"):
            raise UsageError("The tree has not been fitted.")
        vectors = np.asarray(vectors, float)
        if vectors.ndim != 2 or vectors.shape[1] != self.features or not np.isfinite(vectors).all():
            raise UsageError(f"The tree takes finite vectors as (n, {self.features}), not of shape {vectors.shape}.")
        return vectors

    def label_of(self, node: Node) -> Any:
        """The label that costs least at a node."""
        return self.classes[(node.mass @ self._costs).argmin()]

    def apply(self, vectors: ArrayLike) -> np.ndarray:
        """The number of each vector's leaf, counted from the left."""
        vectors = self._checked(vectors)
        numbers = np.empty(len(vectors), int)
        for number, rows in enumerate(rows for node, rows in self.root.route(vectors) if not node.children):
            numbers[rows] = number
        return numbers

    def predict(self, vectors: ArrayLike) -> np.ndarray:
        numbers = self.apply(vectors)
        return np.asarray(np.array([self.label_of(leaf) for leaf in self.root.leaves])[numbers])

    def cut(self, depth: int) -> Self:
        """A copy that ends at a depth, so with at most 2 ** depth leaves."""
        tree = copy.copy(self)
        tree.root = self.root.cut(lambda node, level: level >= depth)
        return tree

    def text(self, features: Sequence[str] | None = None) -> str:
        """The tree as nested conditions. A leaf gives its label, and how many of its training cases have it."""
        names, lines = features or [f"x{i}" for i in range(self.features)], []
        conditions = {self.root: "all"}
        for node, depth in self.root.walk():
            for child, sign in zip(node.children, ("<=", ">"), strict=False):
                conditions[child] = f"{names[node.feature]} {sign} {node.threshold:.4g}"
            label = self.label_of(node)
            verdict = f": {label} ({node.cases[self.classes == label].sum():g} of {node.cases.sum():g})"
            lines.append("|  " * depth + conditions[node] + ("" if node.children else verdict))
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.text()

    def to_json(self) -> dict[str, Any]:
        """What prediction needs. Nodes are listed parents first, and a leaf has the feature −1."""
        nodes = [[n.feature, n.threshold, n.cases.tolist(), n.mass.tolist()] for n, _ in self.root.walk()]
        return {
            "classes": self.classes.tolist(),
            "features": self.features,
            "costs": self._costs.tolist(),
            "nodes": nodes,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """Raises `ValueError`, `LookupError` or `TypeError` if the fields are not a tree."""
        tree, count = cls(), len(fields["classes"])
        built: list[Node] = []
        tree.classes, tree.features = np.array(fields["classes"]), int(fields["features"])
        tree._costs = np.array(fields["costs"], float).reshape(count, count)
        for feature, threshold, *amounts in reversed(fields["nodes"]):
            if feature >= tree.features:
                raise ValueError(f"there is no feature {feature}")
            cases, mass = np.array(amounts, float).reshape(2, count)
            children = (built.pop(), built.pop()) if feature >= 0 else ()
            built.append(Node(cases, mass, int(feature), float(threshold), children))
        (tree.root,) = built
        return tree


def _cases(vectors: ArrayLike, labels: ArrayLike, weights: ArrayLike | None) -> tuple[np.ndarray, ...]:
    vectors, labels = np.asarray(vectors, float), np.asarray(labels)
    weights = np.ones(labels.shape) if weights is None else np.asarray(weights, float)
    if vectors.ndim != 2 or not vectors.size or not labels.shape == weights.shape == vectors.shape[:1]:
        raise UsageError(f"A tree takes (n, features) vectors with n labels and weights, not {vectors.shape} vectors.")
    if not (np.isfinite(vectors).all() and np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise UsageError("Vectors and weights must be finite. No weight may be negative, and not all zero.")
    return vectors, labels, weights
