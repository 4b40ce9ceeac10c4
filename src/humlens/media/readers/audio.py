"""Recordings, with their tags and cover art."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import mediafile
from PIL import Image

from humlens.media.containers import duration_of, open_container, stream_hash
from humlens.media.metadata import Metadata, Original
from humlens.media.pictures import WORKING_PIXELS, from_bytes
from humlens.media.readers import Reading
from humlens.media.sound import frames, sound_stream
from humlens.text import readable

_LONGEST_VALUE = 20_000


def read(path: Path) -> Reading:
    with open_container(path) as container:
        next(frames(container))
    with open_container(path) as container:
        stream = sound_stream(container)
        found = {readable(name).lower(): value for name, value in (container.metadata | stream.metadata).items()}
        duration, content_hash = duration_of(container), stream_hash(container, stream)
    original: Original = {name: [readable(value[:_LONGEST_VALUE])] for name, value in found.items()}
    # FFmpeg also knows the INFO tags of WAV files, which mediafile does not.
    metadata = Metadata(
        duration=duration,
        title=_text(found.get("title")),
        artist=_texts([found.get("artist")]),
        album=_text(found.get("album")),
        genre=_texts([found.get("genre")]),
    )
    try:
        with path.open("rb") as file:
            tags = mediafile.MediaFile(file)
    except mediafile.UnreadableFileError:
        return Reading(metadata, original, content_hash, None)
    return Reading(replace(metadata, **_interpret(tags).stated()), original, content_hash, _cover(tags))


def _text(value: str | None) -> str | None:
    return readable(value.replace("\0", " ")).strip() or None if value else None


def _texts(values: list[str | None] | None) -> list[str]:
    return list(dict.fromkeys(text for value in values or [] if (text := _text(value))))


def _count(value: int | None) -> int | None:
    return value if value and 0 < value < 10_000 else None


def _interpret(tags: Any) -> Metadata:
    return Metadata(
        title=_text(tags.title),
        caption=_text(tags.comments),
        artist=_texts([tags.artist, *(tags.artists or [])]),
        creator=_texts([tags.composer]),
        album=_text(tags.album),
        album_artist=_text(tags.albumartist),
        genre=_texts(tags.genres),
        year=_count(tags.year),
        disc=_count(tags.disc),
        track=_count(tags.track),
        key=_text(tags.initial_key),
        rights=_text(tags.copyright),
    )


def _cover(tags: Any) -> Image.Image | None:
    try:
        art = tags.art
    except (ValueError, KeyError, mediafile.MutagenError):
        return None
    picture = from_bytes(art, pixels=WORKING_PIXELS) if art else None
    return picture.image if picture else None
