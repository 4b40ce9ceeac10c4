"""Capture times as EXIF, IPTC, XMP, video containers and file names spell them."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import product

FIRST_PHOTOGRAPH = 1826

_MOMENT = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)"
    r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(Z|[+-]\d\d:?\d\d)?)?)?)?(?!\d)"
)

Moment = tuple[str, str | None]
"""A wall time in ISO 8601, as precise as it is known, and its offset from UTC, if that is."""

_YEAR, _MONTH, _DAY = r"(?P<year>19\d\d|20\d\d)", r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]\d)"
_TIME = (
    r"(?:[-_ T]|_at_| [^\W\d]{1,3} | à las | a las | à )?(?P<hour>[012]?\d)(?P<colon>[-_.:h]?)(?P<minute>[0-5]\d)"
    r"(?:(?P=colon)|m)(?P<second>[0-5]\d)(?:\d{3})?(?!\d)(?:\s?(?P<half>[AP]M)\b)?"
)
# Eight digits may be any number, so they count only with a time or in a pattern that cameras and messengers use.
_NAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<dash>[-_.]){_MONTH}(?P=dash){_DAY}(?:{_TIME}|(?!\d))",
        rf"(?<!\d){_YEAR}{_MONTH}{_DAY}(?=[-_ T]\d\d[-_.]?\d\d[-_.]?\d\d){_TIME}",
        rf"^(?:IMG|VID|MVIMG|PANO|BURST|Screenshot)[-_]?{_YEAR}{_MONTH}{_DAY}(?=\d{{6}}){_TIME}",
        rf"\b(?:IMG|VID|AUD|PTT|STK)-{_YEAR}{_MONTH}{_DAY}-WA\d",
        rf"^(?:IMG|VID|WP|Screenshot)[-_]{_YEAR}{_MONTH}{_DAY}(?![^\W_])",
    )
]
_SAME_SHOT = timedelta(seconds=30)
_ZONE_STEP, _WIDEST_ZONE = timedelta(minutes=15), timedelta(hours=14)


def parse_moment(text: str) -> Moment | None:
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
    if not zone or int(zone[1:3]) > 23 or int(zone[-2:]) > 59:
        return wall, None
    return wall, f"{zone[:3]}:{zone[-2:]}"


def moment_in_name(name: str) -> Moment | None:
    """The date, and perhaps the time, that a camera, a messenger or a person put into a file's name."""
    for pattern in _NAMED:
        for found in pattern.finditer(name):
            text = f"{found['year']}-{found['month']}-{found['day']}"
            if found.groupdict().get("hour") and int(found["hour"]) < 24:
                hour = int(found["hour"])
                if found["half"]:
                    hour = hour % 12 + (12 if found["half"].upper() == "PM" else 0)
                text += f"T{hour}:{found['minute']}:{found['second']}"
                text += "Z" if name.startswith("PXL_") else ""  # a Pixel names its files in UTC
            if found["day"] != "00" and (moment := parse_moment(text)):
                return moment
    return None


def has_time(moment: Moment) -> bool:
    return "T" in moment[0]


def in_zone(moment: Moment, zone: tzinfo) -> Moment:
    """The same instant on the clocks of a zone. The moment must have a time and an offset."""
    local = datetime.fromisoformat(f"{moment[0]}{moment[1]}").astimezone(zone).isoformat()
    return local[:19], local[19:25]


def are_simultaneous(one: Moment, other: Moment, *, one_clock: bool = False) -> bool:
    """Whether two moments can be the same. A zone that is not stated may be any, unless both are from `one_clock`.

    Many cameras write their wall time where UTC belongs, so a time is compared both ways.
    """
    if not (has_time(one) and has_time(other)):
        return one[0].startswith(other[0]) or other[0].startswith(one[0])
    gaps = [abs(first - second) for first, second in product(_readings(one), _readings(other))]
    if one_clock or (one[1] and other[1]):
        return min(gaps) <= _SAME_SHOT
    return any(gap <= _WIDEST_ZONE + _SAME_SHOT and (gap + _SAME_SHOT) % _ZONE_STEP <= 2 * _SAME_SHOT for gap in gaps)


def _readings(moment: Moment) -> list[datetime]:
    """Its wall time, and UTC if its zone is known."""
    times = [moment[0], in_zone(moment, UTC)[0]] if moment[1] else [moment[0]]
    return [datetime.fromisoformat(time) for time in times]
