"""Stretches of time, and the filters that find them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from humlens.search.query import And, Filter, Node, any_of
from humlens.search.reading.calendar import MONTH_NAMES, Span, Yearly, months

_LEAP_YEAR = 2004
_FIRST_MOVING_YEAR = 1940


@dataclass(frozen=True)
class Period:
    """Any of some `spans`. Without those, it is `yearly` in every year; with them, `yearly` is what they were named by.

    A date that does not exist has no spans, and an open end is `date.min` or `date.max`.
    """

    label: str
    spans: tuple[Span, ...] | None = None
    yearly: Yearly | None = None
    year: int | None = None

    @property
    def ends(self) -> Span | None:
        return (min(first for first, _ in self.spans), max(last for _, last in self.spans)) if self.spans else None


def each_year(yearly: Yearly) -> Period:
    return Period(yearly.name, None, yearly)


def whole_year(year: int) -> Period:
    return Period(str(year), (months(1, 12, year),), year=year)


def in_year(yearly: Yearly, year: int) -> Period:
    """A winter begins in its year, but January and February of that year are "winter 2020" too."""
    spans = _spans(yearly, [year])
    if yearly.kind == "season" and spans[0][1].year > year:
        spans = (months(1, 2, year), *spans)
    return Period(f"{yearly.name} {year}", spans, yearly, year)


def once(yearly: Yearly, span: Span) -> Period:
    first, last = (day.year for day in span)
    year = f"{first}/{last % 100:02}" if first != last and yearly.kind == "season" else last
    return Period(f"{yearly.name} {year}", (span,), yearly, first)


def latest(yearly: Yearly, day: date, *, is_over: bool = False) -> Period:
    """The last time that it has begun by a day, or that it has ended before that day."""
    spans = _spans(yearly, range(min(day.year + 1, 9990), max(day.year - 9, 2), -1))
    found = next((span for span in spans if (span[1] < day if is_over else span[0] <= day)), None)
    return once(yearly, found) if found else Period(yearly.name, ())


def first_from(yearly: Yearly, day: date) -> Period:
    found = next((span for span in _spans(yearly, range(day.year, day.year + 9)) if span[1] >= day), None)
    return once(yearly, found) if found else Period(yearly.name, ())


def between(first: date, last: date) -> Period:
    """Labelled as briefly as its ends allow."""
    start, stop = _written(first, last)
    label = start if start == stop else f"{start} to {stop}"
    return Period(f"until {stop}" if not start else f"since {start}" if not stop else label, ((first, last),))


def _spans(yearly: Yearly, years: range | list[int]) -> tuple[Span, ...]:
    found = []
    for year in years:
        with suppress(ValueError):
            found.append(yearly.span(year))
    return tuple(found)


def _precision(first: date, last: date) -> int:
    """1 for whole years, 2 for whole months and 3 for days."""
    after = date.min if last == date.max else last + timedelta(1)
    return 3 if (first.day, after.day) != (1, 1) else 2 if (first.month, after.month) != (1, 1) else 1


def _written(first: date, last: date) -> tuple[str, str]:
    def written(day: date) -> str:
        parts = [str(day.day), MONTH_NAMES[day.month - 1], str(day.year)]
        return "" if day in (date.min, date.max) else " ".join(parts[-_precision(first, last) :])

    return written(first), written(last)


def filter_of(period: Period, today: date, field: str = "taken") -> Node:
    """Whole years go by `year:`, which also knows when music came out."""
    if period.spans is not None:
        return any_of(_range(field, first, last) for first, last in period.spans)
    assert period.yearly
    if period.yearly.moves or field != "taken":
        spans = _spans(period.yearly, range(_FIRST_MOVING_YEAR, today.year + 1))
        ranges = any_of(_range(field, first, last) for first, last in spans)
        if field != "taken" or not spans:
            return ranges
        earliest, last = min(f"{first:%m-%d}" for first, _ in spans), max(f"{last:%m-%d}" for _, last in spans)
        return And((Filter("day", f"{earliest}..{last}"), ranges))  # the first is quick, and rules most out
    return any_of(_days(first, last) for first, last in _spans(period.yearly, [_LEAP_YEAR]))


def _days(first: date, last: date) -> Filter:
    is_end_of_february = first != last and (last.month, last.day) == (2, 28)
    return Filter("day", f"{first:%m-%d}..{'02-29' if is_end_of_february else f'{last:%m-%d}'}")


def _range(field: str, first: date, last: date) -> Filter:
    precision = _precision(first, last)
    start, stop = ("" if day in (date.min, date.max) else day.isoformat()[: 1 + 3 * precision] for day in (first, last))
    return Filter(
        "year" if precision == 1 and field == "taken" else field, start if start == stop else f"{start}..{stop}"
    )
