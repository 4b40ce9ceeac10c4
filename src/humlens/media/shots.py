"""Whether two files of one name are one shot. A camera's counter wraps, and other cameras count the same way."""

from dataclasses import dataclass

from humlens.media.dates import are_simultaneous
from humlens.media.formats import Format, format_of
from humlens.media.metadata import Metadata
from humlens.text import words

_LONGEST_CLIP_SECONDS = 5
_MADE_BY_CAMERAS = ("image/jpeg", "image/heic")


@dataclass(frozen=True)
class File:
    path: str
    metadata: Metadata

    @property
    def format(self) -> Format:
        known = format_of(self.path)
        assert known
        return known


def are_one_shot(one: File, other: File) -> bool:
    """For a picture and a RAW file or a clip, in either order."""
    clips = [file for file in (one, other) if file.format.kind == "video"]
    if any((clip.metadata.duration or 0) > _LONGEST_CLIP_SECONDS for clip in clips):
        return False
    if not _can_pair(one) or not _can_pair(other) or _cameras_differ(one.metadata, other.metadata):
        return False
    first, second = (file.metadata.moment if file.metadata.is_surely_dated else None for file in (one, other))
    return not (first and second) or are_simultaneous(first, second, one_clock=not clips)


def _can_pair(file: File) -> bool:
    """A PNG or GIF without a date is a screenshot or a drawing, whereas a JPEG may merely have lost its tags."""
    known = file.format
    return known.kind == "video" or known.raw or known.mime in _MADE_BY_CAMERAS or file.metadata.is_surely_dated


def _cameras_differ(one: Metadata, other: Metadata) -> bool:
    makes = [words(each.make or "")[:1] for each in (one, other)]
    if all(makes) and makes[0] != makes[1]:
        return True
    make = makes[0] or makes[1]
    models = [[word for word in words(each.model or "") if word not in make] for each in (one, other)]
    if [model[:1] for model in models].count(["sm"]) == 1:  # Samsung gives one phone both a name and a code
        return False
    return all(models) and models[0] != models[1]
