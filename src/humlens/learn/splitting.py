"""Growing a classification tree: splitting rules and stopping rules (dissertation E.2 and E.3)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Node:
    """A vector goes `left` if its `feature` is at most `threshold`. A leaf has no `children`.

    For each class, `cases` counts the training cases that came here and `mass` is the probability p(class, node).
    """

    cases: np.ndarray
    mass: np.ndarray
    feature: int = -1
    threshold: float = 0.0
    children: tuple["Node", ...] = ()

    def walk(self, depth: int = 0) -> Iterator[tuple["Node", int]]:
        """This node and all below it, each with its depth, parents first and from left to right."""
        pending = [(self, depth)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            pending += [(child, depth + 1) for child in reversed(node.children)]

    def route(self, vectors: np.ndarray) -> Iterator[tuple["Node", np.ndarray]]:
        """Every node, in the order of `walk`, with the rows of `vectors` that reach it."""
        pending = [(self, np.arange(len(vectors)))]
        while pending:
            node, rows = pending.pop()
            yield node, rows
            if node.children:
                left = vectors[rows, node.feature] <= node.threshold
                pending += [(node.children[1], rows[~left]), (node.children[0], rows[left])]

    @property
    def leaves(self) -> list["Node"]:
        return [node for node, _ in self.walk() if not node.children]

    def cut(self, is_leaf: Callable[["Node", int], bool], depth: int = 0) -> "Node":
        """A copy that ends at the nodes of which, with their depth, `is_leaf` holds."""
        if not self.children or is_leaf(self, depth):
            return Node(self.cases, self.mass)
        children = tuple(child.cut(is_leaf, depth + 1) for child in self.children)
        return Node(self.cases, self.mass, self.feature, self.threshold, children)


def gini(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """E.2.1, as the fall from the node's own index. Rows are candidate splits and columns the classes' amounts."""

    def impurity(part: np.ndarray) -> np.ndarray:  # |T| (1 − Σ (part / |T|)²)
        size = part.sum(axis=1)
        return np.asarray(size - (part**2).sum(axis=1) / size)

    return np.asarray((impurity(left + right) - impurity(left) - impurity(right)) / (left + right).sum(axis=1))


def twoing(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """E.2.2: (|TL| / n) (|TR| / n) (Σ |Lj / |TL| − Rj / |TR||)²."""
    lefts, rights = left.sum(axis=1), right.sum(axis=1)
    contrast = abs(left / lefts[:, None] - right / rights[:, None]).sum(axis=1)
    return np.asarray(lefts * rights / (lefts + rights) ** 2 * contrast**2)


RULES = {"twoing": twoing, "gini": gini}


@dataclass(frozen=True)
class Stopping:
    """A node that is not pure is left unsplit if any of these holds.

    It has at most `minimum_n` cases (E.3.1), or at most `fraction` times the size of one of the classes in it (E.3.2).
    Its best split, weighted by the node's probability, gains less than `least_gain` (E.4). It lies at `depth`.
    """

    minimum_n: float = 1
    fraction: float = 0
    least_gain: float = 0
    depth: int = 100


def grow(
    vectors: np.ndarray, cases: np.ndarray, priors: np.ndarray | None, costs: np.ndarray, rule: str, stopping: Stopping
) -> Node:
    """The largest tree. `cases` is (vectors, classes), with each vector's weight in the column of its class."""
    sizes = cases.sum(axis=0)
    worth = class_worth(sizes, priors)
    # Costs enter the splitting rule as altered priors: a class counts by what it costs to miss it.
    altered = cases * worth * costs.sum(axis=1)

    def branch(rows: np.ndarray, depth: int) -> Node:
        here = cases[rows].sum(axis=0)
        leaf = Node(here, here * worth)
        small = max(stopping.minimum_n, stopping.fraction * sizes[here > 0].max())
        if np.count_nonzero(here) < 2 or here.sum() <= small or depth >= stopping.depth:
            return leaf
        gain, feature, threshold = _best_split(vectors[rows], altered[rows], RULES[rule])
        if gain * leaf.mass.sum() < stopping.least_gain - 1e-12:
            return leaf
        left = vectors[rows, feature] <= threshold
        return Node(
            here, leaf.mass, feature, threshold, (branch(rows[left], depth + 1), branch(rows[~left], depth + 1))
        )

    return branch(np.arange(len(vectors)), 0)


def class_worth(sizes: np.ndarray, priors: np.ndarray | None) -> np.ndarray:
    """The probability that one case of each class stands for. Without priors, they are as the sizes are (E.1.1)."""
    priors = sizes if priors is None else priors * (sizes > 0)
    return np.asarray(priors / priors.sum() / np.where(sizes > 0, sizes, 1))


def _best_split(
    vectors: np.ndarray, amounts: np.ndarray, goodness: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> tuple[float, int, float]:
    """Goodness, feature and threshold. Of equally good splits, the one in the widest gap wins."""
    amounts, best = amounts[:, amounts.any(axis=0)], (-np.inf, 0.0, 0, 0.0)
    for feature in range(vectors.shape[1]):
        order = np.argsort(vectors[:, feature], kind="stable")
        values, ordered = vectors[order, feature], amounts[order]
        cuts = np.flatnonzero(values[1:] > values[:-1])
        if len(cuts):
            scores = goodness(ordered.cumsum(axis=0)[cuts], ordered[::-1].cumsum(axis=0)[::-1][cuts + 1]).round(12)
            gaps = values[cuts + 1] - values[cuts]
            chosen = np.lexsort((gaps, scores))[-1]
            low, high = values[cuts[chosen] : cuts[chosen] + 2]
            threshold = min((low + high) / 2, np.nextafter(high, low))
            best = max(best, (float(scores[chosen]), float(gaps[chosen]), feature, float(threshold)))
    return best[0], best[2], best[3]
