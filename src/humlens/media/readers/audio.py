"""Recordings, with their tags and cover art."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import mediafile
from av.container import InputContainer
from av.stream import Disposition

from humlens.errors import MediaError
from humlens.media.containers import counted_duration, duration_of, open_container, packets, stream_hash
from humlens.media.metadata import Metadata, Original
from humlens.media.ogg import Link, links_of
from humlens.media.pictures import WORKING_PIXELS, from_bytes
from humlens.media.readers import Reading
from humlens.media.sound import frames, sound_stream
from humlens.text import readable

_LONGEST_VALUE = 20_000
_ARTIST_TAGS = ("TPE1", "artist", "\xa9ART", "Author")  # in ID3, Vorbis and APE, MP4, and WMA
_ON_A_RECORD = re.compile(r"([A-Z])[ .-]?(\d{0,2})(?:/\d+)?", re.IGNORECASE)


def read(path: Path) -> Reading:
    first, *later = links_of(path)
    with open_container(path, first) as container:
        next(frames(container))
        art = _attached_picture(path, container)
    with open_container(path, first) as container:
        stream, form = sound_stream(container), container.format.name
        found = {readable(name).lower(): value for name, value in (container.metadata | stream.metadata).items()}
        duration, content_hash = duration_of(container), stream_hash(container, stream)
    original: Original = {name: [readable(value[:_LONGEST_VALUE])] for name, value in found.items()}
    metadata, tags = _by_ffmpeg(found), None
    with suppress(mediafile.UnreadableFileError), path.open("rb") as file:
        tags = mediafile.MediaFile(file)
    if tags:
        metadata, art = replace(metadata, **_interpret(tags).stated()), _cover(tags)
    if on_record := _ON_A_RECORD.fullmatch(found.get("track", "").strip()):
        metadata = replace(metadata, side=on_record[1].upper(), track=int(on_record[2] or 1))
    if form == "aac" or (form == "mp3" and not (tags and tags.bitrate_mode)):
        with open_container(path) as container:
            duration = counted_duration(container, sound_stream(container)) or duration
    if later:
        duration = round((duration or 0) + sum(_length(path, link) for link in later), 3)
    cover = from_bytes(art, pixels=WORKING_PIXELS) if art else None
    return Reading(replace(metadata, duration=duration), original, content_hash, cover.image if cover else None)


def _length(path: Path, link: Link | None) -> float:
    with suppress(MediaError), open_container(path, link) as container:
        return duration_of(container) or 0
    return 0


def _text(value: str | None) -> str | None:
    return readable(value.replace("\0", " ")).strip() or None if value else None


def _names(values: Iterable[object] | None) -> list[str]:
    """A tag may occur several times, or hold several names between semicolons."""
    parts = (part for value in values or [] if value for part in re.split("[;\0]", str(value)))
    return list(dict.fromkeys(text for part in parts if (text := _text(part))))


def _count(value: int | None) -> int | None:
    return value if value and 0 < value < 10_000 else None


def _by_ffmpeg(found: dict[str, str]) -> Metadata:
    """FFmpeg also knows the INFO tags of WAV files and Matroska's tags, which mediafile does not."""

    def count(name: str) -> int | None:
        digits = re.match(r"\s*([0-9]{1,4})", found.get(name, ""))
        return _count(int(digits[1])) if digits else None

    return Metadata(
        title=_text(found.get("title")),
        artist=_names([found.get("artist")]),
        creator=_names([found.get("composer")]),
        album=_text(found.get("album")),
        album_artist=_text(found.get("album_artist")),
        genre=_names([found.get("genre")]),
        year=count("date") or count("date_released"),
        disc=count("disc"),
        track=count("track"),
        rights=_text(found.get("copyright")),
    )


def _interpret(tags: Any) -> Metadata:
    credited = _names([tags.artist, *_every_artist(tags)])
    sorted_as = [(credited, _names([tags.artist_sort])), (_names([tags.albumartist]), _names([tags.albumartist_sort]))]
    return Metadata(
        title=_text(tags.title),
        caption=_text(tags.comments),
        artist=_names([*credited, *(tags.artists or [])]),
        sort_names=[[name, key] for names, keys in sorted_as for name, key in zip(names, keys, strict=False)],
        creator=list(filter(None, [_text(tags.composer)])),
        album=_text(tags.album),
        album_artist=_text(tags.albumartist),
        genre=_names(tags.genres),
        year=_count(tags.year),
        disc=_count(tags.disc),
        track=_count(tags.track),
        key=_text(tags.initial_key),
        rights=_text(tags.copyright),
    )


def _every_artist(tags: Any) -> list[object]:
    """mediafile gives only the first."""
    for name in _ARTIST_TAGS:
        with suppress(KeyError, ValueError, TypeError):
            return list(tags.mgfile[name])
    return []


def _cover(tags: Any) -> bytes | None:
    try:
        art: bytes | None = tags.art
    except (ValueError, KeyError, mediafile.MutagenError):
        return None
    return art


def _attached_picture(path: Path, container: InputContainer) -> bytes | None:
    """Matroska's cover art."""
    attached = [stream.index for stream in container.streams.video if stream.disposition & Disposition.attached_pic]
    if not attached or "matroska" not in container.format.name:
        return None
    with open_container(path) as again:
        return next(map(bytes, packets(again, [again.streams[attached[0]]])), None)
