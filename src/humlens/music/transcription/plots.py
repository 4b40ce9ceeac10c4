"""A picture of each stage. A `plot_` function draws on the given axes, or on a new figure's, and returns them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from humlens.music.notes import Melody, hz_to_cents, hz_to_midi, note_name
from humlens.music.transcription.agents import Trajectory
from humlens.music.transcription.peaks import Pitches
from humlens.music.transcription.published import FRAME_SECONDS, Stages
from humlens.music.transcription.spectra import RATE
from humlens.music.transcription.tone_models import F0_CENTS

_CENTS = "cents (A4 is 5700)"
_MOST_CURVE_POINTS = 100_000


def plot_cochleagram(nerve: np.ndarray, rate: float = RATE, axes: Axes | None = None) -> Axes:
    """Of (samples, channels)."""
    axes = _labelled(axes, "Cochleagram", "seconds", "channel (0 is the highest)")
    step = max(len(nerve) // 500, 1)
    means = nerve[: len(nerve) // step * step].reshape(-1, step, nerve.shape[1]).mean(axis=1)
    _image(axes, means.clip(max=np.percentile(means, 99.5)).T, (0, len(nerve) / rate, nerve.shape[1], 0), "upper")
    return axes


def plot_correlogram(correlogram: np.ndarray, rate: float = RATE, axes: Axes | None = None) -> Axes:
    """Of one frame's (lags, channels)."""
    axes = _labelled(axes, "Correlogram", "lag in ms", "channel (0 is the highest)")
    _image(axes, correlogram.T.clip(0), (0, 1000 * len(correlogram) / rate, correlogram.shape[1], 0), "upper")
    return axes


def plot_summary(
    summary: np.ndarray, peaks_hz: Sequence[float] = (), rate: float = RATE, axes: Axes | None = None
) -> Axes:
    """Of one frame's (lags,), with its salient peaks marked."""
    axes = _labelled(axes, "Summary correlogram", "lag in ms", "share of lag 0")
    lags, shares = 1000 * np.arange(len(summary)) / rate, summary / (summary[0] or 1)
    axes.plot(lags, shares)
    for hz in filter(None, peaks_hz):
        axes.annotate(f"{hz:.0f} Hz", (1000 / hz, np.interp(1000 / hz, lags, shares)), ha="center", va="bottom")
    return axes


def plot_pitches(pitches: Pitches, axes: Axes | None = None, title: str = "Salient peaks") -> Axes:
    """The darker, the more evidence."""
    axes, found = _labelled(axes, title, "seconds", _CENTS), pitches.hz > 0
    times, cents = found.nonzero()[0] * FRAME_SECONDS, hz_to_cents(pitches.hz[found])
    axes.scatter(times, cents, 5, pitches.evidence[found], cmap="Greys", vmin=0, linewidths=0)
    return axes


def plot_weights(weights: np.ndarray, axes: Axes | None = None, title: str = "Tone model weights") -> Axes:
    """Of anything that is (frames, F0): the weights, the peak map or the salience degrees."""
    axes = _labelled(axes, title, "seconds", _CENTS)
    _image(axes, weights.T, (0, len(weights) * FRAME_SECONDS, F0_CENTS[0] - 25, F0_CENTS[-1] + 25), "lower")
    return axes


def plot_trajectories(trajectories: Sequence[Trajectory], axes: Axes | None = None, title: str = "Agents") -> Axes:
    """Of the agents' trajectories, the glides, the tones, or what a filter has left of them."""
    axes = _labelled(axes, title, "seconds", _CENTS)
    lines = [np.column_stack([each.frames * FRAME_SECONDS, each.cents]) for each in trajectories]
    axes.add_collection(LineCollection(lines, colors=[f"C{n}" for n in range(10)], capstyle="round"))
    axes.autoscale()
    return axes


def plot_melody(melody: Melody, axes: Axes | None = None, title: str = "Melody") -> Axes:
    """A piano roll with the pitch curve, over the salience if the melody has it."""
    axes, offset = _labelled(axes, title, "seconds", ""), hz_to_midi(melody.tuning) - 69
    length = max(melody.times[-1:].sum(), 0.1)
    if melody.salience and len(melody.salience.times):
        low, high = hz_to_midi(melody.salience.hz[[0, -1]]) - offset
        half = (high - low) / (len(melody.salience.hz) - 1) / 2
        _image(axes, melody.salience.values.T, (0, length, low - half, high + half), "lower")
    numbers = [note.number(melody.tuning) for note in melody.notes]
    boxes = [
        [(note.start, n - 0.5), (note.end, n - 0.5), (note.end, n + 0.5), (note.start, n + 0.5)]
        for note, n in zip(melody.notes, numbers, strict=True)
    ]
    axes.add_collection(PolyCollection(boxes, facecolors="#ff9d0040", edgecolors="#d95f02", linewidths=0.8))
    if len(melody.times) <= _MOST_CURVE_POINTS:
        curve = hz_to_midi(np.where(melody.hz > 0, melody.hz, np.nan)) - offset
        axes.plot(melody.times, curve, color="#0868ac", linewidth=0.7)
    axes.set(xlim=(0, length), ylim=(min(numbers, default=48) - 6, max(numbers, default=72) + 6))
    axes.yaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 3, 6, 10]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda number, _: note_name(round(number))))
    return axes


def piano_roll(melody: Melody, title: str = "Melody") -> Figure:
    """`plot_melody` on a figure whose width grows with the recording."""
    figure = Figure((np.clip(melody.times[-1:].sum() / 3, 10, 32), 5), layout="constrained")
    plot_melody(melody, figure.subplots(), title)
    return figure


def stage_sheet(stages: Stages) -> Figure:
    """Every stage of the published method. The correlograms are those of the most periodic frame."""
    figure = Figure((16, 13), layout="constrained")
    cochlea, channels, summary, *others = figure.subplots(5, 3).flat
    frame, panels = int(stages.peaks.evidence[:, 0].argmax()), iter(others)
    plot_cochleagram(stages.cochleagram, axes=cochlea)
    plot_correlogram(stages.correlogram(frame), axes=channels)
    plot_summary(stages.summary[frame], stages.peaks.hz[frame].tolist(), axes=summary)
    plot_pitches(stages.peaks, next(panels))
    plot_pitches(stages.adjusted, next(panels), "After the subharmonic adjustment")
    plot_weights(stages.weights, next(panels))
    plot_weights(stages.degrees, next(panels), "Salience degrees")
    lines = {"Agents": stages.trajectories, "Pitch glides": stages.glides, "Segments": stages.segments}
    for title, trajectories in (lines | {"Tones": stages.tones} | stages.filtered).items():
        plot_trajectories(trajectories, next(panels), title)
    for axes in others:
        axes.set(xlim=(0, len(stages.weights) * FRAME_SECONDS), ylim=(2400, 7800))
    return figure


def _labelled(axes: Axes | None, title: str, x: str, y: str) -> Axes:
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.figure(layout="constrained").subplots()
    axes.set_title(title, parse_math=False)
    axes.set(xlabel=x, ylabel=y)
    return axes


def _image(axes: Axes, values: np.ndarray, extent: tuple[float, float, float, float], origin: str) -> None:
    shown = values[::-1] if origin == "lower" else values
    axes.imshow(shown, "Greys", PowerNorm(0.5, 0), aspect="auto", interpolation_stage="data", extent=extent)
