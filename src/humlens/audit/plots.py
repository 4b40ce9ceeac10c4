"""The figures of an audit's report."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from scipy.cluster.hierarchy import leaves_list

from humlens.audit.findings import Audit
from humlens.audit.sensitivity import CHANGES

_WIDTH = 10  # inches
_PALETTE = [*colormaps["tab20"](range(0, 20, 2)), *colormaps["tab20"](range(1, 20, 2))]


def _figure(height: float) -> Figure:
    return Figure((_WIDTH, height), layout="constrained")


def _colours(audit: Audit) -> dict[str, np.ndarray]:
    return {feature.name: _PALETTE[i % len(_PALETTE)] for i, feature in enumerate(audit.features)}


def _legend(figure: Figure, colours: Mapping[str, np.ndarray]) -> None:
    patches = [Patch(color=tuple(colour)) for colour in colours.values()]
    figure.legend(patches, list(colours), loc="outside lower center", ncols=4, frameon=False, fontsize=9)


def distributions(audit: Audit) -> Figure:
    rows = math.ceil(len(audit.features) / 3)
    figure = _figure(1.7 * rows + 0.3)
    for i, feature in enumerate(audit.features, 1):
        axes, moments = figure.add_subplot(rows, 3, i), feature.moments
        shares, means = np.array(moments.distributions).T, np.array(moments.means)
        shares[:, moments.constant] = means[moments.constant] = np.nan
        extent = (-0.5, len(means) - 0.5, 0, 1)
        axes.imshow(shares, "Blues", vmin=0, vmax=0.5, origin="lower", extent=extent, aspect="auto")
        axes.plot(means, ".", color="#d95f02", markersize=2 if len(means) > 80 else 4)
        axes.set_title(feature.name, fontsize=10)
        axes.locator_params("x", integer=True, nbins=5)
    return figure


def dendrogram(audit: Audit) -> Figure:
    """Drawn here, since SciPy's recurses, and single linkage makes trees that are thousands of levels deep."""
    figure, tree, owners = _figure(4.2), np.array(audit.structure.tree).reshape(-1, 4), audit.structure.owners
    axes, colours = figure.add_subplot(), _colours(audit)
    order = leaves_list(tree) if len(tree) else np.arange(len(owners))
    places, heights, lines = np.argsort(order).tolist(), [0.0] * len(owners), []
    for one, other, distance, _ in tree:
        (a, b), height = (int(one), int(other)), 25 * distance / max(tree[-1, 2], 1e-9)
        lines.append([(places[a], heights[a]), (places[a], height), (places[b], height), (places[b], heights[b])])
        places.append((places[a] + places[b]) / 2)
        heights.append(height)
    axes.add_collection(LineCollection(lines, colors="#444", linewidths=0.4))
    axes.imshow(
        np.array([[colours[owners[i]] for i in order]]), extent=(-0.5, len(order) - 0.5, -1.8, 0), aspect="auto"
    )
    axes.set(ylim=(-1.8, 25.5), xticks=[], ylabel="distance, from 0 (identical) to 25")
    _legend(figure, colours)
    return figure


def element_map(audit: Audit) -> Figure:
    """Each hexagon's six triangles are shared among the features whose elements it holds."""
    figure, colours = _figure(7), _colours(audit)
    axes = figure.add_subplot()
    corners = np.exp(1j * np.radians(np.arange(30, 400, 60))) / math.sqrt(3)
    corners = np.column_stack([corners.real, corners.imag])
    triangles, fills = [], []
    for node in audit.structure.map:
        if held := [name for name, count in node.elements.items() for _ in range(count)]:
            triangles += [np.vstack([[0, 0], corners[i : i + 2]]) + np.array([node.x, node.y]) for i in range(6)]
            fills += [colours[held[int((i + 0.5) * len(held) / 6)]] for i in range(6)]
            axes.text(node.x, node.y, str(len(held)), ha="center", va="center", fontsize=7)
    axes.add_collection(PolyCollection(triangles, facecolors=fills, edgecolors=fills, linewidths=0.3))
    hexagons = [corners + np.array([node.x, node.y]) for node in audit.structure.map]
    axes.add_collection(PolyCollection(hexagons, facecolors="none", edgecolors="#999", linewidths=0.6))
    axes.autoscale()
    axes.set_aspect("equal")
    axes.set_axis_off()
    _legend(figure, colours)
    return figure


def _grid(rows: Mapping[str, Sequence[float]], columns: Sequence[str], top: float, shades: str) -> Figure:
    figure = _figure(0.3 * len(rows) + 1.3)
    axes: Axes = figure.add_subplot()
    values = np.array(list(rows.values()))
    axes.imshow(values, shades, vmin=0, vmax=top, aspect="auto")
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set_xticks(range(len(columns)), columns, rotation=30, ha="right", rotation_mode="anchor")
    for (row, column), value in np.ndenumerate(values):
        if value >= 0.005:
            ink = "white" if value > 0.6 * top else "black"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", fontsize=8, color=ink)
    return figure


def factor_shares(audit: Audit) -> Figure:
    shares = {name: values[:16] for name, values in audit.structure.factor_shares.items()}
    return _grid(shares, [f"factor {i + 1}" for i in range(min(audit.structure.factors.count, 16))], 0.5, "Blues")


def resemblance(audit: Audit) -> Figure:
    names = [feature.name for feature in audit.features if feature.reference]
    rows = {f.name: [*(f.resemblance.get(name, np.nan) for name in names), f.known] for f in audit.features}
    return _grid(rows, [*names, "all of them"], 1, "Blues")


def sensitivity(audit: Audit) -> Figure:
    rows = {f.name: [effect.shift for effect in f.sensitivity.values()] for f in audit.features if f.sensitivity}
    return _grid(rows, list(CHANGES), 1.2, "Oranges")
