"""What a file says about itself, in one shape for every format."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Metadata:
    """Absent values are None or empty.

    `width` and `height` are pixels as displayed. `captured` is the camera's wall time in ISO 8601, as precise as
    the file has it, and `utc_offset` is given only if it was recorded with that time. `gps` is latitude and
    longitude in degrees, `duration` is in seconds, and `hierarchies` are keyword paths such as `Places/Ghent`.
    `orientation` is EXIF's. `marks` are faces and other annotations with a `kind` and a `value`, and perhaps a
    `box` in fractions of the upright picture or a `stored_box` in fractions of the picture before it is turned.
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
        for name in ("keywords", "hierarchies"):
            values[name] = list(dict.fromkeys(getattr(self, name) + getattr(other, name)))
        newer = {(mark["kind"], mark["value"]) for mark in other.marks}
        values["marks"] = [mark for mark in self.marks if (mark["kind"], mark["value"]) not in newer] + other.marks
        values["orientation"] = self.orientation  # only the file's own turns the picture
        if other.captured and self.captured and self.captured.startswith(other.captured):
            values |= {"captured": self.captured, "utc_offset": self.utc_offset or other.utc_offset}
        elif other.captured:
            values["utc_offset"] = other.utc_offset
        return replace(self, **values)


Original = dict[str, list[str]]
"""Every tag of a file under its own name, such as `Exif.Photo.FNumber`, with its values as text."""


def position(latitude: float | None, longitude: float | None) -> list[float] | None:
    """A place on Earth, or None for the (0, 0) and the nonsense that cameras write when they have no fix."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None
    return [round(latitude, 7), round(longitude, 7)] if abs(latitude) <= 90 and abs(longitude) <= 180 else None
