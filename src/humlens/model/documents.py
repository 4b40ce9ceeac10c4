"""Documents, and what is shown of one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from humlens.model.record import Record

File = str | os.PathLike[str]

Reference = str | os.PathLike[str]
"""A document's id, or the path of one of its files. Only a string can be an id."""


Selection = Reference | Sequence[Reference]
"""One document or several."""


def each_of(selection: Selection) -> Sequence[Reference]:
    return [selection] if isinstance(selection, str | os.PathLike) else selection


@dataclass(frozen=True)
class Forgotten:
    """A forgotten document. `forgotten` is the time, in UTC."""

    id: str
    path: str
    forgotten: str


@dataclass(frozen=True)
class Content:
    """A document's file on this machine, and the name and type to give it."""

    path: Path
    name: str
    mime: str


class Access(Record):
    """A user's rights: `content` is `view` or `hide`, and `metadata` is `hide`, `see`, `add` or `change`."""

    content: str
    metadata: str
    own: bool | None = None


class Tag(Record):
    """`region` is in pixels as displayed, and `origin` is `user`, `file` or `automatic`.

    An automatic one is a face that has been recognised and not confirmed. It has a `confidence` from 0 to 1.
    """

    name: str
    context: str
    region: list[int] | None
    author: str
    origin: str
    confidence: float | None = None


class Companion(Record):
    """Another file of the same shot, such as the RAW file beside a JPEG."""

    id: str
    path: str


class FileLocation(Record):
    """Where one of a document's files is, or was last seen."""

    path: str
    source: str
    available: bool


class Document(Record):
    """All that a user may know of a document. What they may not know is None, empty or absent.

    `width` and `height` are pixels as displayed, and `duration` is in seconds. `captured` is the camera's wall time,
    and `captured_from` says where it was found. `place` names where its `gps` position is, or else is the place that
    is written in the file. `motion` marks a photo that holds a clip. `state` and `locations` are for the owner. The
    keys that begin with `key` are for recordings. Each scalar that an analyser declares adds a key of its own. A video
    without sound is `silent`.
    """

    id: str
    path: str
    name: str
    kind: str
    available: bool
    width: int | None
    height: int | None
    duration: float | None
    captured: str | None
    utc_offset: str | None
    gps: list[float] | None
    make: str | None
    model: str | None
    title: str | None
    caption: str | None
    keywords: list[str]
    creator: list[str]
    rights: str | None
    rating: float | None
    artist: list[str]
    album: str | None
    album_artist: str | None
    genre: list[str]
    year: int | None
    disc: int | None
    track: int | None
    key: str | None
    tags: list[Tag]
    thumbnail: bool
    companions: list[Companion]
    owner: str
    access: Access
    collections: list[str]
    size: int | None = None
    added: str | None = None
    place: str | None = None
    captured_from: str | None = None
    motion: bool | None = None
    silent: bool | None = None
    lens: str | None = None
    label: str | None = None
    camelot: str | None = None
    key_origin: str | None = None
    key_set_by: str | None = None
    key_tagged: str | None = None
    key_detected: str | None = None
    key_confidence: float | None = None
    original: dict[str, list[str]] | None = None
    state: str | None = None
    locations: list[FileLocation] | None = None


class LabelledRegion(Record):
    """`share` is its part of the picture's area, and `outline` a polygon in fractions of the picture."""

    label: str
    share: float
    confidence: float
    outline: list[list[float]]


class StoredScene(Record):
    """Each relation is a region's index, a word such as `above`, and another region's index."""

    regions: list[LabelledRegion]
    relations: list[tuple[int, str, int]]
