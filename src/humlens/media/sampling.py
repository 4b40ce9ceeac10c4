"""Frames from all through a video, for a small part of what decoding it whole would cost.

A key frame decodes alone, so those come first. Where they lie far apart, the sizes of the packets in between tell
whether anything happens there. Such a stretch is decoded as far as an allowance for the video's length goes.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from humlens.media.containers import packets

# Work is counted in about the milliseconds that H.264 takes. No clock is read, so a file always gives the same frames.
_WORK_FOR_A_MEGAPIXEL, _WORK_FOR_A_KILOBYTE = 0.6, 0.06
_WORK_A_SECOND = 3
_MOST_WORK_SAVED = 500

_STILL = 0.04  # of a key frame's bytes: a change that takes fewer is too small to search for
_EMPTY_BYTES = 200  # of a packet that says that nothing has changed
_REORDERED = 4  # packets that may be stored before one that is shown earlier
_SUDDEN = 2.5  # times the bytes of the calmest step
_MOST_PACKETS, _MOST_BYTES = 900, 64 << 20


@dataclass
class _Run:
    """The packets from a key frame up to the next, with their times. An endless run is cut into several."""

    keyed: bool
    packets: list[Any] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    size: int = 0
    end: float = 0
    is_last: bool = False
    goes_on: bool = False

    def changes(self, step: float) -> np.ndarray:
        """For each step after the key frame, the bytes that its packets hold beyond saying that nothing has changed."""
        if len(self.packets) < 2:
            return np.zeros(1)
        sizes = np.array([packet.size for packet in self.packets[1:]])
        steps = np.clip((np.array(self.times[1:]) - self.times[0]) // step, 0, _MOST_PACKETS).astype(int)
        return np.bincount(steps, sizes - min(sizes.min(), _EMPTY_BYTES))

    def costs(self, pixels: int) -> np.ndarray:
        """The work of decoding up to each packet, beyond that of the key frame."""
        sizes = np.array([packet.size for packet in self.packets[1:]])
        return np.cumsum([0, *(_WORK_FOR_A_MEGAPIXEL * pixels / 1e6 + _WORK_FOR_A_KILOBYTE * sizes / 1e3)])


class _Planner:
    """Decides, run by run, how many packets to decode."""

    def __init__(self, step: float, pixels: int) -> None:
        self._step, self._pixels = step, pixels
        self._saved = float(_MOST_WORK_SAVED)

    def count(self, run: _Run) -> int:
        if not run.keyed or run.goes_on:  # with no key frame in sight, there is no other way
            return len(run.packets)
        start, key = run.times[0], run.packets[0].size
        earned = _WORK_A_SECOND * (run.end - start)
        self._saved = min(self._saved, _MOST_WORK_SAVED) + earned
        if not run.is_last and math.ceil(start / self._step) == math.ceil(run.end / self._step):
            return 0  # no step begins in it
        if run.end - start < self._step * (1 if run.is_last else 1.6):
            return 1
        changes = run.changes(self._step)
        if changes.max() < _STILL * key:
            return 1
        calm_from = start + (np.flatnonzero(changes >= _STILL * key)[-1] + 1) * self._step
        costs = run.costs(self._pixels)[: sum(time <= calm_from for time in run.times) + _REORDERED]
        count = len(costs) if costs[-1] <= earned else self._from_savings(run, changes, costs)
        self._saved -= costs[count - 1]
        return count

    def _from_savings(self, run: _Run, changes: np.ndarray, costs: np.ndarray) -> int:
        """They go to what the next key frame may not show: a sudden change, or the end of the video."""
        count = int(np.searchsorted(costs, max(self._saved, 0), side="right"))
        if run.is_last:
            return count
        later = changes[1:]  # encoders spend the first step on sharpening the key frame
        is_sudden = later.max(initial=0) > max(_SUDDEN * changes[:-1].min(initial=np.inf), _STILL * run.packets[0].size)
        reached = (run.times[count - 1] - run.times[0]) // self._step
        return count if is_sudden and (count == len(costs) or reached > 1 + later.argmax()) else 1


def sampled_frames(container: InputContainer, step: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """About one frame for each `step` seconds of the first video stream, with its seconds from the start."""
    stream = container.streams.video[0]
    codec = stream.codec_context
    codec.thread_count = 1  # a scan has a process for each core
    codec.skip_frame = "NONREF"
    origin, unit = (container.start_time or 0) / av.time_base, float(stream.time_base or 0)

    def seconds(pts: int) -> float:
        return max(pts * unit - origin, 0)

    planner = _Planner(step, codec.width * codec.height)
    for run in _runs(container, seconds):
        due, latest, count = -math.inf, None, planner.count(run)
        for frame in _decoded(codec, run, count):
            latest = run.times[0] if frame.pts is None else seconds(frame.pts), frame
            if latest[0] >= due:
                due = (latest[0] // step + 1) * step
                yield latest
        if latest and count > 1 and (run.is_last or count < len(run.packets)):
            yield latest


def _runs(container: InputContainer, seconds: Callable[[int], float]) -> Iterator[_Run]:
    run: _Run | None = None
    time = 0.0
    for packet in packets(container, container.streams.video[:1]):
        if not packet.size:
            continue
        if packet.pts is None:
            packet.pts = packet.dts
        if packet.pts is not None:
            time = seconds(packet.pts)
        if run and (packet.is_keyframe or len(run.packets) >= _MOST_PACKETS or run.size >= _MOST_BYTES):
            run.end, run.goes_on = max(time, run.times[0]), not packet.is_keyframe
            yield run
            run = None
        run = run or _Run(packet.is_keyframe)
        run.packets.append(packet)
        run.times.append(time)
        run.size += packet.size
    if run:
        run.end, run.is_last = max(run.times), True
        yield run


def _decoded(codec: Any, run: _Run, count: int) -> Iterator[av.VideoFrame]:
    """The frames of a run's first packets. Damaged ones are skipped, as players do."""
    if not count:
        return
    wanted: Sequence[Any] = run.packets[:count] if run.goes_on else [*run.packets[:count], None]
    for packet in wanted:
        frames = []
        with suppress(av.FFmpegError):
            frames = codec.decode(packet)
        yield from frames
    if not run.goes_on:
        codec.flush_buffers()
