"""When a picture was taken, by its tags."""

import re
from datetime import datetime
from email.utils import parsedate_tz

from humlens.media.dates import Moment, parse_moment
from humlens.media.metadata import EXIF_CHANGE, GPS_TIME, PNG_TIME, Metadata, Original, number

PNG_TAG = "Png.CreationTime"

# Each moment is a date tag and the tag that completes it with a time or a zone. No tag of a later edit is here.
_MOMENTS = [
    ("EXIF", "Exif.Photo.DateTimeOriginal", "", "Exif.Photo.OffsetTimeOriginal"),
    ("EXIF", "Exif.Image.DateTimeOriginal", "", ""),
    ("XMP", "Xmp.exif.DateTimeOriginal", "", ""),
    ("XMP", "Xmp.photoshop.DateCreated", "", ""),
    ("IPTC", "Iptc.Application2.DateCreated", "T", "Iptc.Application2.TimeCreated"),
    ("EXIF", "Exif.Photo.DateTimeDigitized", "", "Exif.Photo.OffsetTimeDigitized"),
    ("XMP", "Xmp.xmp.CreateDate", "", ""),
]
_DAYS_WITHOUT_A_FIX = ("1970-01-01", "1980-01-06")


def dated(metadata: Metadata, tags: Original) -> Metadata:
    """With the best time that the tags hold."""
    for origin, date, joint, rest in _MOMENTS:
        moment = _joined(tags, date, joint, rest)
        if moment:
            is_bare = origin == "IPTC" and moment[1] == "+00:00"  # exiv2 prints that for a time that has no zone
            return metadata.dated((moment[0], None) if is_bare else moment, origin)
    if moment := _in_png(tags.get(PNG_TAG, [""])[0]):
        return metadata.dated(moment, PNG_TIME, utc_only=True)
    if moment := _by_gps(tags):
        return metadata.dated(moment, GPS_TIME, utc_only=True)
    if "Exif.Photo.DateTimeOriginal" in tags:  # the camera's clock was not set, so any other time is an editor's
        return metadata
    return metadata.dated(_joined(tags, "Exif.Image.DateTime", "", "Exif.Photo.OffsetTime"), EXIF_CHANGE)


def _joined(tags: Original, date: str, joint: str, rest: str) -> Moment | None:
    return parse_moment(joint.join([tags[date][0], *tags.get(rest, [])[:1]])) if date in tags else None


def _in_png(text: str) -> Moment | None:
    """The standard suggests the form of mail, `Sun, 21 Oct 2018 14:05:09 +0200`, and allows any."""
    if moment := parse_moment(text):
        return moment
    half = re.search(r"\b[AP]M\b", text)
    parts = parsedate_tz(re.sub(r"\b[AP]M\b", "", text))
    if not parts:
        return None
    year, month, day, hour, minute, second = parts[:6]
    if half:
        hour = hour % 12 + (12 if half[0] == "PM" else 0)
    zone = re.search(r"\s([+-]\d{4})\b", re.sub(r"\b(GMT|UTC)$", "+0000", text))
    try:
        return parse_moment(datetime(year, month, day, hour, minute, second).isoformat() + (zone[1] if zone else ""))
    except (ValueError, OverflowError):
        return None


def _by_gps(tags: Original) -> Moment | None:
    day = parse_moment(tags.get("Exif.GPSInfo.GPSDateStamp", [""])[0])
    if not day or day[0] in _DAYS_WITHOUT_A_FIX:
        return None
    clock = [number(part) for part in tags.get("Exif.GPSInfo.GPSTimeStamp", [""])[0].split()]
    if len(clock) != 3:
        return day
    return parse_moment(f"{day[0]}T{':'.join(f'{int(part or 0):02}' for part in clock)}Z") or day
