"""Values of details that have to be worked out: a shifted clock, a time zone, and the position of a place."""

import calendar
import re
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from humlens.catalogue.geography.names import town_named
from humlens.errors import UsageError
from humlens.media.metadata import Metadata
from humlens.ontology.annotations import as_text
from humlens.text import fold, suggestion

Correction = Callable[[Metadata], str | None]
"""Gives a document's new date from its metadata, or None if it has none to correct."""

_UNITS = {"y": "years", "mo": "months", "w": "weeks", "d": "days", "h": "hours", "min": "minutes", "m": "minutes"}
_UNITS |= {"s": "seconds"}
_AMOUNT = re.compile(rf"(\d{{1,7}}) ?({'|'.join(_UNITS)}) ?")
_OFFSET = re.compile(r"(?:utc|gmt)? ?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?|z")
_COORDINATES = re.compile(r"[-+\d\s.,]+")


def is_shift(text: str) -> bool:
    return _with_plain_minus(text).startswith(("+", "-"))


def _with_plain_minus(text: str) -> str:
    return text.strip().replace("−", "-").replace("–", "-")


def shift(text: str) -> Correction:
    """`+1h`, `-2d3h` or `+1y`. A date without a time moves by whole days only."""
    sign, amounts = _with_plain_minus(text)[0], fold(_with_plain_minus(text)[1:])
    if not amounts or _AMOUNT.sub("", amounts):
        raise UsageError(f"'{text[:60]}' is no shift of the clock. Write +1h, -30min or +1y2mo3d4h5min6s.")
    parts = {_UNITS[unit]: int(f"{sign}{number}") for number, unit in _AMOUNT.findall(amounts)}
    months = 12 * parts.pop("years", 0) + parts.pop("months", 0)

    def shifted(metadata: Metadata) -> str | None:
        old = metadata.captured or ""
        if len(old) < len("2000-01-01"):
            return None
        try:
            span = timedelta(**parts)
            if "T" not in old:
                span = timedelta(days=int(span / timedelta(days=1)))
            new = _months_later(datetime.fromisoformat(old), months) + span
        except (OverflowError, ValueError):
            raise UsageError(f"Shifting {old} by {text[:60]} gives no date.") from None
        return new.isoformat(timespec="seconds") + (metadata.utc_offset or "") if "T" in old else new.date().isoformat()

    return shifted


def _months_later(moment: datetime, months: int) -> datetime:
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    return moment.replace(year, month + 1, min(moment.day, calendar.monthrange(year, month + 1)[1]))


def zone_named(text: str) -> tzinfo:
    """`+02:00`, `UTC-5`, `Europe/Brussels`, or the last part of such a name."""
    if found := _OFFSET.fullmatch(fold(_with_plain_minus(text))):
        sign, hours, minutes = found[1] or "+", int(found[2] or 0), found[3] or "00"
        if hours <= 14 and text.strip():
            return datetime.fromisoformat(f"2000-01-01T00:00{sign}{hours:02}:{minutes}").tzinfo or ZoneInfo("UTC")
    names = {fold(name.rpartition("/")[2].replace("_", " ")): name for name in sorted(available_timezones())}
    names |= {fold(name.replace("_", " ")): name for name in available_timezones()}
    if name := names.get(fold(text.replace("_", " "))):
        return ZoneInfo(name)
    hint = suggestion(fold(text), names, "Write one such as +02:00 or Europe/Brussels.")
    raise UsageError(f"There is no time zone '{text[:60]}'. {hint}")


def in_zone(text: str) -> Correction:
    """The clock stays as it is, and is said to be of that zone. A named zone knows its summer time."""
    zone = zone_named(text)

    def zoned(metadata: Metadata) -> str | None:
        if "T" not in (metadata.captured or ""):
            return None
        moment = datetime.fromisoformat(metadata.captured or "").replace(tzinfo=zone)
        return moment.isoformat(timespec="seconds")[: len("2000-01-01T00:00:00+00:00")]

    return zoned


def position_of(text: str) -> str:
    """Coordinates stay as they are. `Lisbon`, `London, Canada` and `Canada/London` give the likeliest such town's."""
    if not text.strip() or _COORDINATES.fullmatch(text):
        return text
    if town := town_named(text):
        return as_text([town.latitude, town.longitude])
    raise UsageError(
        f"No town is called '{text[:60]}'. Write one such as Lisbon or 'London, Canada', or else 51.05,3.72."
    )
