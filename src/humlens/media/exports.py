"""The JSON files that Google Takeout and osxphotos write beside pictures."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from humlens import limits
from humlens.errors import MediaError
from humlens.media import captions, osxphotos
from humlens.media.dates import Moment, parse_moment
from humlens.media.metadata import Metadata, number, position
from humlens.media.takeout_folders import album_name, is_year
from humlens.text import clean_name, fold, readable

FAVOURITES = "favourites"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class DiscardedError(Exception):
    """The picture was in Google Photos' trash or its locked folder."""


def read_exported(record: Path | None, album: Path | None, folder_name: str, notes: list[str]) -> Metadata | None:
    """What a picture's JSON file and its folder's say. One that cannot be read is named in the notes."""
    metadata = None
    for path, read in ((record, _read_record), (album, partial(_read_album, folder_name))):
        try:
            found = read(path) if path else None
        except (MediaError, OSError) as error:
            notes.append(f"The sidecar {path} is not read: {error}.")
            continue
        if found:
            metadata = (metadata or Metadata()).overlaid(found)
    return metadata


def is_record(path: Path) -> bool:
    """Whether a JSON file is surely an exported one. Many other programs also put an `a.json` beside an `a.png`."""
    try:
        return _read_record(path) is not None
    except DiscardedError:
        return True
    except MediaError:
        return False


def _read_record(path: Path) -> Metadata | None:
    """What a picture's JSON file says. None if it is some other program's."""
    record = _load(path)
    if isinstance(record, list) and len(record) == 1:
        record = record[0]
    if not isinstance(record, dict):
        return None
    if "photoTakenTime" in record or {"title", "creationTime"} <= record.keys():
        return _from_takeout(record)
    return osxphotos.interpret(record)


def _read_album(folder_name: str, path: Path) -> Metadata | None:
    """The title in the JSON file of a Takeout folder, unless that folder is merely a year."""
    album = _load(path)
    title = _text(_inside(album, "albumData", "title") or _inside(album, "title"))
    if not title or not fold(title) or is_year(title):
        return None
    name = album_name(title[: limits.NAME_CHARACTERS - 20], folder_name)
    return Metadata(collections=[clean_name(name, "collection's name")])


def _load(path: Path) -> Any:
    if path.stat().st_size > limits.SIDECAR_BYTES:
        raise MediaError(f"it is larger than {limits.SIDECAR_BYTES >> 20} MB")
    try:
        return json.loads(path.read_bytes())
    except UnicodeDecodeError:
        raise MediaError("it is not in UTF-8: save it in that encoding") from None
    except (ValueError, RecursionError) as error:
        raise MediaError(f"it is not valid JSON ({error})") from None


def _from_takeout(record: dict[str, Any]) -> Metadata:
    """`creationTime` is that of the upload, and `title` the file's name, so neither says anything of the picture."""
    if _is_set(record, "trashed") or _is_set(record, "inLockedFolder"):
        raise DiscardedError
    people, caption = record.get("people"), _text(record.get("description"))
    names = [_text(_inside(person, "name")) for person in people] if isinstance(people, list) else []
    metadata = Metadata(
        caption=None if caption and captions.is_boilerplate(caption, None, None) else caption,
        gps=_position(record.get("geoData")) or _position(record.get("geoDataExif")),
        marks=[{"kind": "person", "value": name} for name in dict.fromkeys(names) if name],
    )
    metadata = metadata.dated(_moment(_inside(record, "photoTakenTime", "timestamp")), "Google Takeout", utc_only=True)
    return replace(metadata, collections=[FAVOURITES] if _is_set(record, "favorited") else [])


def _inside(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _is_set(record: dict[str, Any], key: str) -> bool:
    return record.get(key) in (True, "true")


def _text(value: Any) -> str | None:
    return readable(value).strip() or None if isinstance(value, str) else None


def _position(place: Any) -> list[float] | None:
    return position(*(number(str(_inside(place, key))) for key in ("latitude", "longitude")))


def _moment(timestamp: Any) -> Moment | None:
    seconds = number(str(timestamp).strip())
    try:
        return parse_moment((_EPOCH + timedelta(seconds=seconds)).isoformat()) if seconds else None
    except OverflowError:
        return None
