"""From trajectories to tones (3.3.4): pitch glides, segmentation and averaging."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from humlens.music.transcription.agents import Trajectory

GLIDE_CENTS = 100  # ΔF
GLIDE_FRAMES = 4  # Δt
FLUCTUATION_CENTS = 150  # δ


def pitch_glides(trajectories: Sequence[Trajectory]) -> tuple[list[Trajectory], list[Trajectory]]:
    """Link trajectories, given by their starts, that together rise or fall without a turn: (glides, the others)."""
    starts = [int(trajectory.frames[0]) for trajectory in trajectories]
    linked: set[int] = set()
    glides: list[Trajectory] = []
    others: list[Trajectory] = []
    for number, trajectory in enumerate(trajectories):
        if number in linked:
            continue
        glide, later = trajectory, bisect_right(starts, trajectory.frames[-1])
        while later < len(starts) and starts[later] <= glide.frames[-1] + GLIDE_FRAMES:
            if later not in linked and (longer := _linked(glide, trajectories[later])):
                glide = longer
                linked.add(later)
            later += 1
        (others if glide is trajectory else glides).append(glide)
    return glides, others


def _linked(first: Trajectory, second: Trajectory) -> Trajectory | None:
    follows = first.frames[-1] < second.frames[0] and second.frames[-1] - first.frames[-1] <= GLIDE_FRAMES
    if not follows or not 0 < abs(second.cents[-1] - first.cents[-1]) <= GLIDE_CENTS:
        return None
    cents = np.concatenate([first.cents, second.cents])
    if np.diff(cents).min() < 0 < np.diff(cents).max():
        return None
    frames = np.concatenate([first.frames, second.frames])
    return Trajectory(frames, cents, np.concatenate([first.reliability, second.reliability]))


def segments(trajectory: Trajectory) -> list[Trajectory]:
    """Cut wherever the frequency comes δ away from the highest or the lowest one since the last cut."""
    parts, start, low, high = [], 0, np.inf, -np.inf
    for k, cents in enumerate(trajectory.cents.tolist()):
        low, high = min(low, cents), max(high, cents)
        if high - low >= FLUCTUATION_CENTS:
            parts.append(trajectory.part(slice(start, k)))
            start, low, high = k, cents, cents
    return [*parts, trajectory.part(slice(start, None))]


def average(segment: Trajectory) -> Trajectory:
    """A tone: the segment at its mean frequency, in whole cents (3.19), with its small gaps filled."""
    frames = np.arange(segment.frames[0], segment.frames[-1] + 1)
    cents = round(segment.cents.mean())
    return Trajectory(frames, np.full(len(frames), cents), np.interp(frames, segment.frames, segment.reliability))


def create_tones(trajectories: Sequence[Trajectory]) -> list[Trajectory]:
    """The tones and the glides, by their starts. Glides are neither segmented nor averaged."""
    glides, others = pitch_glides(trajectories)
    tones = [average(segment) for trajectory in others for segment in segments(trajectory)]
    return sorted(tones + glides, key=lambda tone: tone.frames[0])
