"""Timelines of keys or key clusters, as in the dissertation's figures 3.21 to 3.32."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib import colormaps
from matplotlib.figure import Figure

from humlens.music.tonality.estimates import KeySpan
from humlens.music.tonality.names import WHEEL
from humlens.text import clock

if TYPE_CHECKING:
    from humlens.music.tonality.key_tree import ClusterSpan


def draw_timeline(timeline: Sequence["KeySpan | ClusterSpan"], title: str = "") -> Figure:
    """A row for each key or cluster that occurs, in the order of the Camelot wheel or of the tree.

    Args:
        timeline: The spans of a key estimate, or of a tree's clusters.
        title: The plot's title.

    Returns:
        The figure.
    """
    rows = sorted({_row(span) for span in timeline})
    figure = Figure((10, 1.1 + 0.24 * len(rows)), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", size=10, parse_math=False)
    bars: dict[tuple[float, str], list[tuple[float, float]]] = {row: [] for row in rows}
    for span in timeline:
        bars[_row(span)].append((span.start, span.end - span.start))
    for height, ((hue, _), stretches) in enumerate(bars.items()):
        colour = "0.8" if hue < 0 else tuple(0.1 + 0.7 * part for part in colormaps["hsv"](hue)[:3])
        axes.broken_barh(stretches, (height - 0.35, 0.7), facecolor=colour)
    axes.set_yticks(range(len(rows)), [label for _, label in rows])
    seconds = timeline[-1].end if timeline else 1
    step = next(s for s in (1, 5, 10, 30, 60, 300, 600, 1800, 3600, 36000) if seconds / s <= 12)
    axes.set_xticks(ticks := range(0, int(seconds) + 1, step), [clock(tick) for tick in ticks])
    axes.set(xlim=(0, seconds), ylim=(-0.6, max(len(rows), 1) - 0.4))
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)
    return figure


def _row(span: "KeySpan | ClusterSpan") -> tuple[float, str]:
    """A place round the colour wheel from 0 to 1, or −1 for nothing, and a label."""
    if isinstance(span, KeySpan):
        return (WHEEL.index(span.key) / len(WHEEL), f"{span.key}  {span.key.camelot}") if span.key else (-1, "no key")
    if not span.cluster:
        return -1, "silence"
    keys = [key.short for key in span.cluster.keys]
    return span.cluster.number / 17, f"{span.cluster}: {' '.join(keys[:5])}{' …' * (len(keys) > 5)}"
