"""Fields for the day of the week and the hour, by the camera's clock."""

from collections.abc import Callable

from humlens.errors import UsageError
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql
from humlens.text import fold

_WEEKDAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")


def _in_cycle(number: str, parse: Callable[[str], int], value: str) -> str:
    """SQL for one value or a range, which may run on past the cycle's end."""
    first, dots, last = fold(value).replace("...", "..").partition("..")
    start, end = parse(first), parse(last if dots else first)
    return f"({number} >= {start} {'OR' if start > end else 'AND'} {number} <= {end})"


def _day_number(text: str) -> int:
    found = [number for number, name in enumerate(_WEEKDAYS) if len(text) >= 2 and name.startswith(text)]
    if not found:
        raise UsageError(f"'{text[:60]}' is no day of the week. Write sunday, or a range such as sat..sun.")
    return found[0]


def _hour_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 2 and int(text) <= 23):
        raise UsageError(f"'{text[:60]}' is no hour. Write 0 to 23, or a range such as 22..4.")
    return int(text)


def _weekday(scope: Scope, value: str) -> Sql:
    number = "CAST(strftime('%w', substr(d.captured, 1, 10)) AS INTEGER)"
    return Sql(f"length(d.captured) >= 10 AND {_in_cycle(number, _day_number, value)}")


def _hour(scope: Scope, value: str) -> Sql:
    number = "CAST(substr(d.captured, 12, 2) AS INTEGER)"
    return Sql(f"length(d.captured) > 10 AND {_in_cycle(number, _hour_number, value)}")


FIELDS = [
    Field("weekday", "weekday:sat..sun", "The day of the week on which it was taken", _weekday),
    Field("hour", "hour:22..4", "The hour of the day at which it was taken", _hour),
]
