"""Cost-complexity pruning, and the choice of the right-sized tree (dissertation E.4)."""

from dataclasses import dataclass

import numpy as np

from humlens.learn.splitting import Node


@dataclass(frozen=True)
class Subtree:
    """One of the optimally pruned trees: the best one when a leaf costs `alpha`.

    `cost` is its expected cost on cases that it has not seen, with the standard `error` of that estimate.
    """

    alpha: float
    leaves: int
    cost: float
    error: float


class WeakestLinks:
    """For each split of a tree, the cost of a leaf at which it stops paying for itself."""

    def __init__(self, root: Node, costs: np.ndarray) -> None:
        self._root, self._costs = root, costs
        nodes = [node for node, _ in root.walk()]
        # In this order a branch is one run of nodes. `spans` are their lengths.
        spans: dict[Node, int] = {}
        for node in reversed(nodes):
            spans[node] = 1 + sum(spans[child] for child in node.children)
        starts = np.arange(len(nodes))
        ends = starts + np.array([spans[node] for node in nodes], int)
        risks = {node: (node.mass @ costs).min() for node in nodes}
        gains = np.array([risks[node] - sum(risks[child] for child in node.children) for node in nodes])
        alive = np.array([bool(node.children) for node in nodes])
        limits, alpha = np.full(len(nodes), -np.inf), 0.0
        while alive.any():
            gained, splits = np.cumsum([0, *(gains * alive)]), np.cumsum([0, *alive])
            strength = np.where(alive, gained[ends] - gained[starts], np.inf) / (splits[ends] - splits[starts]).clip(1)
            alpha = max(alpha, round(float(strength.min()), 12))
            for weakest in np.flatnonzero(strength <= alpha + 1e-12):
                branch = slice(weakest, ends[weakest])
                limits[branch][alive[branch]] = alpha
                alive[branch] = False
        self._limits = dict(zip(nodes, limits.tolist(), strict=True))
        self.alphas = np.unique([0, *limits[limits > 0]])

    def pruned(self, alpha: float) -> Node:
        return self._root.cut(lambda node, depth: self._limits[node] <= alpha)

    def leaves(self, alpha: float) -> int:
        return 1 + sum(limit > alpha for limit in self._limits.values())

    def losses(self, vectors: np.ndarray, classes: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        """What each case costs under the tree of each alpha, as (alphas, cases)."""
        losses = np.zeros((len(alphas), len(vectors)))
        for node, rows in reversed(list(self._root.route(vectors))):  # the highest node that is a leaf decides
            verdict = (node.mass @ self._costs).argmin()
            losses[np.ix_(alphas >= self._limits[node], rows)] = self._costs[classes[rows], verdict]
        return losses

    def subtrees(self, losses: np.ndarray, mass: np.ndarray, cases: float) -> list[Subtree]:
        """The sequence of trees, given the `losses` of each on so many unseen `cases` of probability `mass`."""
        costs = losses @ mass
        errors = np.sqrt((losses - costs[:, None]) ** 2 @ mass / cases)
        rows = zip(self.alphas.tolist(), costs.tolist(), errors.tolist(), strict=True)
        return [Subtree(alpha, self.leaves(alpha), cost, error) for alpha, cost, error in rows]


def right_sized(subtrees: list[Subtree], standard_errors: float) -> Subtree:
    """E.4.3: the smallest tree whose cost is within so many standard errors of the least."""
    best = min(subtrees, key=lambda subtree: subtree.cost)
    good = [subtree for subtree in subtrees if subtree.cost <= best.cost + standard_errors * best.error + 1e-12]
    return min(good, key=lambda subtree: subtree.leaves)
