"""What phones, camcorders, Windows and photo programs write into a video."""

import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from av.container import InputContainer

from humlens.media.boxes import content_of
from humlens.media.containers import packets
from humlens.media.dates import Moment, are_simultaneous, has_time, in_zone, parse_moment
from humlens.media.metadata import Metadata, Original, number, position, stars
from humlens.media.photo_metadata import interpret as interpret_xmp
from humlens.media.photo_metadata import packet_tags
from humlens.text import readable

_APPLE = "com.apple.quicktime."
_USER_DATE, _AVCHD_DATE = "udta.date", "avchd.date"
_UNSET_CLOCKS = ("1904-01-01", "1970-01-01")
_AVCHD_NOTE = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_AVCHD_PACKETS = 30
_XTRA_TEXT, _XTRA_NUMBER = 8, 19


def tags_of(path: Path, container: InputContainer) -> Original:
    """The container's tags in lower case, and its XMP's as for a photo."""
    found = {readable(name).lower(): value for name, value in container.metadata.items()}
    xmp = packet_tags(found.pop("xmp", "").encode("utf-8", "surrogateescape"))
    tags = {name: [readable(value).strip()] for name, value in found.items()}
    if "mov" in container.format.name:
        with path.open("rb") as file:
            tags |= dict(_windows_tags(content_of(file, b"moov", b"udta", b"Xtra")))
            if date := content_of(file, b"moov", b"udta", b"date"):
                tags[_USER_DATE] = [readable(date[:100].decode("ascii", "replace"))]
    return tags | xmp


def camcorder_tags(container: InputContainer) -> Original:
    """AVCHD has its time in the picture stream: records of five bytes, in decimal digits. Reads from the start."""
    for packet in itertools.islice(packets(container, container.streams.video[:1]), _AVCHD_PACKETS):
        note = bytes(packet).partition(_AVCHD_NOTE)[2][:2000].replace(b"\0\0\3", b"\0\0")
        records = {note[at]: note[at + 1 : at + 5] for at in range(1, len(note) - 4, 5)[: note[0]]} if note else {}
        if 0x18 in records and 0x19 in records:
            zone, digits = records[0x18][0], (records[0x18][1:] + records[0x19]).hex()
            time = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}T{digits[8:10]}:{digits[10:12]}:{digits[12:]}"
            if zone < 0x40:  # or else it is summer time, which some count in and some do not, or unknown
                time += f"{'-' if zone & 0x20 else '+'}{zone >> 1 & 15:02}:{30 * (zone & 1):02}"
            return {_AVCHD_DATE: [time]}
    return {}


def _windows_tags(xtra: bytes) -> Iterator[tuple[str, list[str]]]:
    """Each has its size, a name and values. Each of those has its size and a type."""
    rest = io.BytesIO(xtra)
    while (size := int.from_bytes(rest.read(4))) > 12:
        entry, values = io.BytesIO(rest.read(size - 4)), []
        name = entry.read(int.from_bytes(entry.read(4))).decode("ascii", "replace")
        entry.read(4)
        while (size := int.from_bytes(entry.read(4))) >= 6:
            kind, value = int.from_bytes(entry.read(2)), entry.read(size - 6)
            if kind == _XTRA_TEXT:
                values.append(readable(value.decode("utf-16-le", "replace").rstrip("\0")))
            elif kind == _XTRA_NUMBER:
                values.append(str(int.from_bytes(value[:8], "little")))
        if values:
            yield readable(name).lower(), values


def interpret(tags: Original) -> Metadata:
    """XMP wins, as it does in a photo."""

    def first(*names: str) -> str | None:
        return next((tags[name][0] for name in names if name in tags and tags[name][0]), None)

    def parts(name: str, between: str) -> list[str]:
        return [part.strip() for value in tags.get(name, []) for part in re.split(between, value) if part.strip()]

    place = re.match(r"([+-]\d+\.?\d*)([+-]\d+\.?\d*)", first(_APPLE + "location.iso6709", "location") or "")
    keywords = [*parts(_APPLE + "keywords", "[,;]"), *parts("keywords", "[,;]"), *parts("wm/category", ";")]
    metadata = Metadata(
        gps=position(float(place[1]), float(place[2])) if place else None,
        make=first(_APPLE + "make", "com.android.manufacturer", "make"),
        model=first(_APPLE + "model", "com.android.model", "model"),
        title=first(_APPLE + "title", "title", _APPLE + "displayname"),
        caption=first(_APPLE + "description", "description", "comment"),
        keywords=keywords,
        rating=stars(number(first("wm/shareduserrating"))),
    )
    xmp = interpret_xmp(tags)
    if xmp.moment and xmp.utc_offset == "+00:00":
        xmp = replace(xmp, zone_unknown=True)
    return _dated(metadata, tags).overlaid(xmp)


def _dated(metadata: Metadata, tags: Original) -> Metadata:
    """The container's own time is in UTC. The wall time is in another tag, or follows from a stated zone."""

    def moment(name: str) -> Moment | None:
        found = parse_moment(tags.get(name, [""])[0])
        return None if not found or found[0].startswith(_UNSET_CLOCKS) else found

    for name, origin in ((_APPLE + "creationdate", "QuickTime"), (_AVCHD_DATE, "AVCHD")):
        if stated := moment(name):
            return metadata.dated(stated, origin, utc_only=tags[name][0].endswith("Z"))
    created, others = moment("creation_time"), list(filter(None, map(moment, (_USER_DATE, "date"))))
    for stated in filter(has_time, others):
        is_wall_time = not stated[1] and created and are_simultaneous(stated, created)
        if is_wall_time or stated[1] not in (None, "+00:00"):
            return metadata.dated(stated, "the video's user data")
    zone = re.fullmatch(r"[+-][01]\d:?[0-5]\d", tags.get("com.samsung.android.utc_offset", [""])[0])
    if created and created[1] and zone and (offset := datetime.strptime(zone[0], "%z").tzinfo):
        return metadata.dated(in_zone(created, offset), "the video's creation time")
    return metadata.dated(created or next(iter(others), None), "the video's creation time", utc_only=True)
