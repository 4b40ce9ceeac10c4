"""What a file says about itself, in one shape for every format."""

import json
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

from humlens.media.dates import Moment, are_simultaneous

PNG_TIME, GPS_TIME, EXIF_CHANGE = "PNG creation time", "GPS time", "EXIF time of change"
_LAST_RESORTS = (PNG_TIME, GPS_TIME, EXIF_CHANGE)
_TIME_FIELDS = ("captured", "utc_offset", "captured_from", "zone_unknown")


@dataclass(frozen=True)
class Metadata:
    """Absent values are None or empty.

    `width` and `height` are pixels as displayed. `captured` is the camera's wall time in ISO 8601, as precise as
    the file has it, and `utc_offset` is given only if it was recorded with that time. `gps` is latitude and
    longitude in degrees, `duration` is in seconds, and `hierarchies` are keyword paths such as `Places/Ghent`.
    `orientation` is EXIF's. `marks` are faces and other annotations with a `kind` and a `value`, and perhaps a
    `box` in fractions of the upright picture or a `stored_box` in fractions of the picture before it is turned.

    `captured_from` says where the time was found. With `zone_unknown`, it is in UTC for want of a zone. `place` is
    as it is written in the file, from the country down. `motion` marks a photo that holds a clip, and `silent` a
    video without sound. `side` is that of a record, and `sort_names` are pairs of an artist's name and the form to
    sort it by. `collections` are those that another program had the file in.
    """

    width: int | None = None
    height: int | None = None
    duration: float | None = None
    captured: str | None = None
    utc_offset: str | None = None
    gps: list[float] | None = None
    make: str | None = None
    model: str | None = None
    title: str | None = None
    caption: str | None = None
    keywords: list[str] = field(default_factory=list)
    hierarchies: list[str] = field(default_factory=list)
    creator: list[str] = field(default_factory=list)
    rights: str | None = None
    rating: float | None = None
    artist: list[str] = field(default_factory=list)
    album: str | None = None
    album_artist: str | None = None
    genre: list[str] = field(default_factory=list)
    year: int | None = None
    disc: int | None = None
    track: int | None = None
    key: str | None = None
    orientation: int | None = None
    marks: list[dict[str, Any]] = field(default_factory=list)
    captured_from: str | None = None
    zone_unknown: bool | None = None
    place: str | None = None
    motion: bool | None = None
    silent: bool | None = None
    lens: str | None = None
    label: str | None = None
    side: str | None = None
    sort_names: list[list[str]] = field(default_factory=list)
    collections: list[str] = field(default_factory=list)

    @property
    def moment(self) -> Moment | None:
        return (self.captured, self.utc_offset) if self.captured else None

    @property
    def is_surely_dated(self) -> bool:
        """Whether it has a time that was recorded as that of the capture, not a last resort."""
        return bool(self.captured) and self.captured_from not in _LAST_RESORTS

    def dated(self, moment: Moment | None, origin: str, *, utc_only: bool = False) -> Self:
        """This with another time, if there is one. With `utc_only`, an offset of zero says nothing of the zone."""
        if not moment:
            return self
        unknown = (utc_only and moment[1] == "+00:00") or None
        return replace(self, captured=moment[0], utc_offset=moment[1], captured_from=origin, zone_unknown=unknown)

    def with_time_of(self, other: "Metadata") -> Self:
        return replace(self, **{name: getattr(other, name) for name in _TIME_FIELDS})

    def stated(self) -> dict[str, Any]:
        """The values that are there."""
        return {name: value for name, value in vars(self).items() if value not in (None, [])}

    def to_json(self) -> str:
        return json.dumps(self.stated())

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def overlaid(self, other: "Metadata") -> Self:
        """This with a sidecar's values on top. Keywords add up, and a time keeps its own zone."""
        values = other.stated()
        for name in ("keywords", "hierarchies", "collections"):
            values[name] = list(dict.fromkeys(getattr(self, name) + getattr(other, name)))
        newer = {(mark["kind"], mark["value"]) for mark in other.marks}
        values["marks"] = [mark for mark in self.marks if (mark["kind"], mark["value"]) not in newer] + other.marks
        values["orientation"] = self.orientation  # only the file's own turns the picture
        return replace(self, **values | self._time_under(other))

    def _time_under(self, other: "Metadata") -> dict[str, Any]:
        """A sidecar's time wins, unless it is the same one, said less precisely or without its zone."""
        own, theirs = ({name: getattr(each, name) for name in _TIME_FIELDS} for each in (self, other))
        if not self.moment or not other.moment:
            return theirs if other.moment else own
        if not other.is_surely_dated:
            return own
        if not self.is_surely_dated:
            return theirs
        if other.zone_unknown:
            return own if are_simultaneous(self.moment, other.moment) else theirs
        if self.moment[0].startswith(other.moment[0]):
            return own | {"utc_offset": other.utc_offset or self.utc_offset}
        return theirs


Original = dict[str, list[str]]
"""Every tag of a file under its own name, such as `Exif.Photo.FNumber`, with its values as text."""


def number(text: str | None) -> float | None:
    """The value of a tag that holds a decimal or a fraction."""
    if not text or not re.fullmatch(r"[+-]?\d{1,20}(\.\d{1,30}|/0{0,20}[1-9]\d{0,20})?", text):
        return None
    return float(Fraction(text))


def stars(percent: float | None) -> float | None:
    """Windows writes one to five stars as 1, 25, 50, 75 and 99."""
    return float(round(percent / 25) + 1) if percent and 0 < percent <= 100 else None


def position(latitude: float | None, longitude: float | None) -> list[float] | None:
    """A place on Earth, or None for the (0, 0) and the nonsense that cameras write when they have no fix."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return [round(latitude, 7), round(longitude, 7)] if abs(latitude) <= 90 and abs(longitude) <= 180 else None
