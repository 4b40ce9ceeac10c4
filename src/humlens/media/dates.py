"""Capture times as EXIF, IPTC, XMP and video containers spell them."""

import re
from datetime import datetime

FIRST_PHOTOGRAPH = 1826

_MOMENT = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)"
    r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(Z|[+-]\d\d:?\d\d)?)?)?)?(?!\d)"
)


def parse_moment(text: str) -> tuple[str, str | None] | None:
    """The wall time in ISO 8601 and its offset from UTC, if stated. None if the date is impossible.

    A time without a zone stays without one, and a bare day, month or year is not padded.
    """
    found = _MOMENT.match(text.strip())
    if not found:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    if not FIRST_PHOTOGRAPH <= year <= datetime.now().year + 1:
        return None
    try:
        wall = datetime(year, month or 1, day or 1, hour, minute, second).isoformat()
    except ValueError:
        return None
    if not (month and day and found[4]):
        return wall[: 4 if not month else 7 if not day else 10], None
    zone = found[7] and found[7].replace("Z", "+0000")
    return wall, zone and f"{zone[:3]}:{zone[-2:]}"
