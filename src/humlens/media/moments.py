"""A video as a few frames that differ: one for each shot, and more where a shot changes as it goes on."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from humlens.media import hdr
from humlens.media.containers import duration_of, open_container, packets
from humlens.media.sampling import sampled_frames

MOST_MOMENTS = 300
PIXELS = 1280 * 720

_STRETCH_SECONDS = 60  # or longer, in a video that would otherwise pass the most moments
_LOOKS_IN_A_STRETCH = 20
_ROOM_IN_A_STRETCH, _MOMENTS_IN_A_STRETCH = 8, 12  # only cuts may pass the first
_COSTLY_BITS, _MOMENTS_IF_COSTLY = 8e6, 10  # a second: decoding then takes the time of two moments
_LEAST_LOOKS = _LEAST_ROOM = 4

_GRID = (48, 32)
_BLANK_LEVELS = 8
_CHANGED_LEVELS = 14
_DIFFERENT, _CUT = 0.007, 0.25  # shares of the grid's cells that have changed


@dataclass(frozen=True)
class Frame:
    """The upright sRGB `image` at `start` seconds, which stands for the video until `end`."""

    start: float
    end: float
    image: Image.Image


@dataclass(frozen=True)
class _Look:
    """A decoded frame, its colours on a coarse grid, and the range of those around each cell."""

    time: float
    frame: av.VideoFrame
    colours: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray

    def difference(self, other: "_Look | None") -> float:
        """The share of cells whose colour is not near the same place in the other. A shaking camera changes few."""
        if other is None:
            return 1
        changed = self._strays_from(other) | other._strays_from(self)
        in_blocks = changed[1:, 1:] & changed[1:, :-1] & changed[:-1, 1:] & changed[:-1, :-1]  # thin lines flicker
        return float(in_blocks.mean())

    def _strays_from(self, other: "_Look") -> np.ndarray:
        beyond = np.maximum(other.lowest - self.colours, self.colours - other.highest)
        return np.asarray(beyond[1:-1, 1:-1].max(axis=2) > _CHANGED_LEVELS)  # a shake brings new things to the rim


def read_moments(path: Path) -> Iterator[Frame]:
    """The frames in order, each of at most `PIXELS`. Only those of one stretch of the video are in memory at a time."""
    with open_container(path) as container:
        if not container.streams.video:
            return
        seconds = duration_of(container) or _counted_duration(path)
        stretch = max(_STRETCH_SECONDS, seconds * _MOMENTS_IN_A_STRETCH / MOST_MOMENTS)
        step = max(min(stretch / _LOOKS_IN_A_STRETCH, seconds / _LEAST_LOOKS), 0.1)
        aspect = float(container.streams.video[0].sample_aspect_ratio or 1)
        most = _MOMENTS_IF_COSTLY if (container.bit_rate or 0) > _COSTLY_BITS else _MOMENTS_IN_A_STRETCH
        chosen = _distinct(_looks(sampled_frames(container, step)), stretch, seconds, most)
        last: _Look | None = None
        for look in islice(chosen, MOST_MOMENTS):
            if last:
                yield _frame(last, look.time, aspect)
            last = look
        if last:
            yield _frame(last, max(seconds, last.time), aspect)


def _counted_duration(path: Path) -> float:
    """What a browser records, and a file that was cut short, state none."""
    with open_container(path) as container:
        timed = (packet for packet in packets(container, container.streams.video[:1]) if packet.pts is not None)
        return max((float(packet.pts * packet.time_base) for packet in timed), default=0)


def _looks(frames: Iterable[tuple[float, av.VideoFrame]]) -> Iterator[_Look]:
    """Without frames of one colour, and those whose time runs backwards."""
    scaler, latest = VideoReformatter(), -1.0
    for time, frame in frames:
        colours = scaler.reformat(frame, *_GRID, "rgb24", interpolation="BILINEAR").to_ndarray().astype(np.int16)
        if time > latest and np.ptp(colours, axis=(0, 1)).max() > _BLANK_LEVELS:
            latest = time
            padded = np.pad(colours, ((1, 1), (1, 1), (0, 0)), mode="edge")
            around = np.array([padded[y : y + _GRID[1], x : x + _GRID[0]] for y in range(3) for x in range(3)])
            yield _Look(time, frame, colours, around.min(axis=0), around.max(axis=0))


def _distinct(looks: Iterable[_Look], stretch: float, seconds: float, most: int) -> Iterator[_Look]:
    """Of each stretch, the looks that differ most from the one before. A short stretch has less room."""
    before: _Look | None = None
    for number, group in groupby(looks, lambda look: look.time // stretch):
        share = min(seconds / stretch - number, 1)
        room = max(math.ceil(share * _ROOM_IN_A_STRETCH), _LEAST_ROOM)
        kept: list[_Look] = []
        for look in group:
            if look.difference(kept[-1] if kept else before) >= _DIFFERENT:
                kept.append(look)
            if len(kept) > room:
                differences = [later.difference(earlier) for earlier, later in pairwise([before, *kept]) if later]
                if min(differences) < _CUT or len(kept) > most:
                    del kept[int(np.argmin(differences))]
        yield from kept
        before = kept[-1] if kept else before


def _frame(look: _Look, end: float, aspect: float) -> Frame:
    width, height = look.frame.width * (aspect if 0.25 < aspect < 4 else 1), look.frame.height
    scale = min(math.sqrt(PIXELS / (width * height)), 1)
    image = hdr.image_of(look.frame, max(round(width * scale), 1), max(round(height * scale), 1))
    return Frame(round(look.time, 3), round(end, 3), image.rotate(look.frame.rotation, expand=True))
