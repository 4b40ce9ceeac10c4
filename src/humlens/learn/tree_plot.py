"""A picture of a classification tree, as in the dissertation's figure 3.24."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from humlens.learn.splitting import Node
from humlens.learn.tree import ClassificationTree


def draw_tree(tree: ClassificationTree, features: Sequence[str] | None = None) -> Figure:
    """Draw a tree. The root is on top, and a vector that meets a node's condition goes left.

    Args:
        tree: A fitted tree.
        features: The names of the vectors' elements.

    Returns:
        The figure.
    """
    names, leaves = features or [f"x{i}" for i in range(tree.features)], tree.root.leaves
    nodes = list(tree.root.walk())
    across: dict[Node, float] = {leaf: place for place, leaf in enumerate(leaves)}
    levels = max(depth for _, depth in nodes) + 1
    figure = Figure((min(2 + 0.5 * len(leaves), 200), 1 + 0.8 * levels), layout="constrained")
    axes = figure.subplots()
    for node, depth in reversed(nodes):
        if node.children:
            left, right = (across[child] for child in node.children)
            across[node] = (left + right) / 2
            axes.plot([left, left, right, right], [depth + 1, depth, depth, depth + 1], color="0.6", linewidth=1)
        text = f"{names[node.feature]}\n≤ {node.threshold:.2g}" if node.children else str(tree.label_of(node))
        box = {"boxstyle": "round", "facecolor": "white" if node.children else "#dbe9f6", "edgecolor": "0.6"}
        text = text if node.children else text.replace(" ", "\n")
        axes.text(across[node], depth, text, ha="center", va="center", size=8, bbox=box, parse_math=False)
    axes.set(xlim=(-0.7, len(leaves) - 0.3), ylim=(levels - 0.5, -0.5))
    axes.set_axis_off()
    return figure
