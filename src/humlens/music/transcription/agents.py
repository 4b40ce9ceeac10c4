"""Peak tracing (3.3.4): salient peaks of the F0 weights, and the agents that follow them through time."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from humlens.music.signals import overlapped
from humlens.music.transcription.tone_models import F0_CENTS, STEP_CENTS, WIDTH_CENTS, gaussian

THRESHOLD = 0.4  # Tp
LOOK_AHEAD = 5  # Per, in frames
MOST_PENALTIES = 7
_MOVES = np.array([0, -1, 1])  # the steps of the F0 grid that are shorter than 2W
_LIKELIHOOD = gaussian(_MOVES * STEP_CENTS, WIDTH_CENTS)
_CLOSENESS = dict(zip(_MOVES.tolist(), _LIKELIHOOD.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The frames in which an agent took a peak, with its frequency and the agent's reliability in each."""

    frames: np.ndarray
    cents: np.ndarray
    reliability: np.ndarray

    def part(self, which: slice | np.ndarray) -> "Trajectory":
        return Trajectory(self.frames[which], self.cents[which], self.reliability[which])


def peak_map(weights: np.ndarray, power: np.ndarray) -> np.ndarray:
    """M(F) = P·w(F) at the local maxima of w, and 0 elsewhere (3.13). `power` is P, each frame's total evidence."""
    padded = np.pad(weights, ((0, 0), (1, 1)))
    return np.where((weights > padded[:, :-2]) & (weights >= padded[:, 2:]), power[:, None] * weights, 0)


def salience_degrees(peaks: np.ndarray, power: np.ndarray) -> np.ndarray:
    """S(F) for each peak of the map: how well it goes on over the next frames (3.15 to 3.18)."""
    ahead = np.pad(peaks, ((0, LOOK_AHEAD), (LOOK_AHEAD, LOOK_AHEAD)))
    frames, bins = np.nonzero(peaks)
    total, traced = peaks[frames, bins] * _LIKELIHOOD[0], bins + LOOK_AHEAD
    for tau in range(1, LOOK_AHEAD + 1):
        possibility = ahead[frames[:, None] + tau, traced[:, None] + _MOVES] * _LIKELIHOOD  # 3.16
        total += possibility.max(axis=1)
        traced += _MOVES[possibility.argmax(axis=1)]  # 3.15
    summed_power = np.convolve(power, np.ones(LOOK_AHEAD + 1))[LOOK_AHEAD:]  # (1 + Per)·SP
    degrees = np.zeros_like(peaks)
    degrees[frames, bins] = total / summed_power[frames]
    return degrees


def trace(blocks: Iterable[tuple[np.ndarray, np.ndarray]]) -> list[Trajectory]:
    """Every agent's trajectory, by its start, over consecutive blocks of (peak map, power)."""
    agents: list[_Agent] = []
    finished, frame = [], 0
    for block in overlapped((np.column_stack(pair) for pair in blocks), 1000, after=LOOK_AHEAD):
        peaks, power = block[:, :-1], block[:, -1]
        degrees = salience_degrees(peaks, power)
        is_salient = peaks >= THRESHOLD * peaks.max(axis=1, keepdims=True)  # 3.14
        for t in range(len(block) - LOOK_AHEAD):
            found = {place: float(degrees[t, place]) for place in peaks[t].nonzero()[0].tolist()}
            salient = {place: degree for place, degree in found.items() if is_salient[t, place]}
            _advance(agents, frame, float(power[t]), found, salient)
            finished += [agent.trajectory() for agent in agents if agent.penalty > MOST_PENALTIES]
            agents = [agent for agent in agents if agent.penalty <= MOST_PENALTIES]
            frame += 1
    return sorted([*finished, *(agent.trajectory() for agent in agents)], key=lambda found: found.frames[0])


@dataclass
class _Agent:
    place: int  # Fr, on the F0 grid
    penalty: int = 0
    power: float = 0.0  # SPow
    reliability: float = 0.0
    taken: list[tuple[int, int, float]] = field(default_factory=list)

    def closest(self, peaks: dict[int, float]) -> int | None:
        near = [place for place in peaks if place - self.place in _CLOSENESS]
        return max(near, key=lambda place: peaks[place] * _CLOSENESS[place - self.place], default=None)

    def take(self, frame: int, place: int, degree: float, power: float) -> None:
        self.place, self.power = place, self.power + power
        self.reliability = self.power * degree
        self.taken.append((frame, place, self.reliability))

    def trajectory(self) -> Trajectory:
        frames, places, reliability = zip(*self.taken, strict=True)
        return Trajectory(np.array(frames), F0_CENTS[list(places)], np.array(reliability))


def _advance(agents: list[_Agent], frame: int, power: float, free: dict[int, float], salient: dict[int, float]) -> None:
    """Hand out one frame's peaks, to the most reliable agent first, and start agents for the best that are left."""
    best = sorted(salient, key=salient.__getitem__, reverse=True)[: 2 if agents else None]
    for agent in sorted(agents, key=lambda agent: -agent.reliability):
        if (place := agent.closest(salient)) is not None:
            agent.penalty = 0
            del salient[place]
        else:
            place = agent.closest(free)
            agent.penalty += 2 if place is None else 1
        if place is not None:
            agent.take(frame, place, free.pop(place), power)
    for place in best:
        if place in free:
            agents.append(_Agent(place))
            agents[-1].take(frame, place, free[place], power)
