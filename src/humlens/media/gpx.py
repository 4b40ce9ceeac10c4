"""GPX tracks: where someone was at each moment."""

import bisect
import os
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO

from lxml import etree

from humlens import limits
from humlens.errors import UsageError
from humlens.media.metadata import position

_LONGEST_GAP_SECONDS = 1800
_BEYOND_THE_ENDS_SECONDS = 300
_STANDING_STILL_DEGREES = 0.002


@dataclass(frozen=True)
class Track:
    """Seconds since 1970 in ascending order, and the latitude and longitude at each."""

    times: list[float]
    positions: list[list[float]]

    def at(self, time: float) -> list[float] | None:
        """Between two points it is interpolated. A long gap gives none, unless it ends where it began."""
        after = bisect.bisect_left(self.times, time)
        if 0 < after < len(self.times):
            start, end = self.times[after - 1], self.times[after]
            (north, east), (next_north, next_east) = self.positions[after - 1], self.positions[after]
            up, across = next_north - north, (next_east - east + 180) % 360 - 180
            if end - start <= _LONGEST_GAP_SECONDS or max(abs(up), abs(across)) <= _STANDING_STILL_DEGREES:
                share = (time - start) / (end - start)
                return position(north + share * up, (east + share * across + 180) % 360 - 180)
        beside = [index for index in (after - 1, after) if 0 <= index < len(self.times)]
        nearest = min(beside, key=lambda index: abs(self.times[index] - time))
        return self.positions[nearest] if abs(self.times[nearest] - time) <= _BEYOND_THE_ENDS_SECONDS else None


def read_track(file: str | os.PathLike[str] | BinaryIO) -> Track:
    """The points of tracks and routes that have a time, or else the waypoints that have one."""
    try:
        with open(file, "rb") if isinstance(file, str | os.PathLike) else nullcontext(file) as opened:
            data = opened.read(limits.TRACK_BYTES + 1)
    except OSError as error:
        raise UsageError(f"The GPX track cannot be read: {error.strerror}.") from None
    if len(data) > limits.TRACK_BYTES:
        raise UsageError(f"A GPX track may have at most {limits.TRACK_BYTES >> 20} MB.")
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise UsageError(f"That is no GPX track: {error.msg}.") from None
    points = sorted(filter(None, map(_point, root.iter("{*}trkpt", "{*}rtept"))))
    points = points or sorted(filter(None, map(_point, root.iter("{*}wpt"))))
    if not points:
        raise UsageError("The GPX track has no point with a time. A planned route cannot place photos.")
    return Track([time for time, _ in points], [where for _, where in points])


def _point(element: etree._Element) -> tuple[float, list[float]] | None:
    text = (element.findtext("{*}time") or "").strip()
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text)
        where = position(float(element.get("lat", "")), float(element.get("lon", "")))
    except ValueError:
        raise UsageError(f"The point on line {element.sourceline} of the GPX track cannot be read.") from None
    return (moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), where) if where else None
