"""Dates that are written in digits alone."""

import re
from contextlib import suppress
from datetime import date

from humlens.search.reading import calendar, periods
from humlens.search.reading.periods import Period

_YEAR = r"(?:1[89]|20)\d\d"
_YEAR_FIRST = re.compile(rf"({_YEAR})(?:[-/.年](\d\d?)月?(?:[-/.]?(\d\d?)日?)?|(\d\d)(\d\d))")
_YEARS = re.compile(rf"({_YEAR})[-/]({_YEAR}|\d\d)")
_YEAR_LAST = re.compile(rf"(?:(\d\d?)([-/.]))?(\d\d?)[-/.]({_YEAR}|\d\d)")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)")


def year_of(word: str, today: date) -> int | None:
    """`2019` or `'19`."""
    if re.fullmatch(r"'[0-9]{2}", word):
        return full_year(int(word[1:]), today)
    found = re.fullmatch(f"({_YEAR})[年년]?", word)
    return int(found[1]) if found else None


def full_year(year: int, today: date) -> int:
    """Two digits mean the latest such year that has begun."""
    return year if year > 99 else today.year - (today.year - year) % 100


def years_of(word: str) -> tuple[int, int] | None:
    """`2019-2021`, `2019-21` or `2019/20`."""
    if not (found := _YEARS.fullmatch(word)):
        return None
    first, last = int(found[1]), int(found[2])
    last += first // 100 * 100 if last < 100 else 0
    return (min(first, last), max(first, last)) if len(found[2]) == 4 or last > first else None


def period_of(word: str, today: date, *, is_expected: bool) -> Period | None:
    """`25/12` is a date only where one `is_expected`, since it may be a fraction or a score."""
    if (found := _YEAR_FIRST.fullmatch(word)) and 1 <= int(found[2] or found[4]) <= 12:
        return _of(word, int(found[1]), [(int(found[2] or found[4]), int(found[3] or found[5] or 0))])
    if years := years_of(word):
        return periods.between(date(years[0], 1, 1), date(years[1], 12, 31))
    if (found := _YEAR_LAST.fullmatch(word)) and (found[1] or len(found[4]) == 4):
        one, other = int(found[1] or 0), int(found[3])
        orders = [(other, one), *([(one, other)] if one and (found[2] != "." or other > 12) else [])]
        return _of(word, full_year(int(found[4]), today), orders)
    if is_expected and (found := _DAY_AND_MONTH.fullmatch(word)):
        one, other = int(found[1]), int(found[2])
        number, day = (other, one) if other <= 12 else (one, other)
        return periods.each_year(calendar.days(number, day, day)) if 1 <= number <= 12 and 1 <= day <= 31 else None
    return None


def _of(word: str, year: int, orders: list[tuple[int, int]]) -> Period | None:
    """Each pair of a month and a day that exists. The day 0 is the whole month. 03/04/2019 is both of its dates."""
    spans = []
    orders = [(number, day) for number, day in dict.fromkeys(orders) if 1 <= number <= 12 and day <= 31]
    for number, day in orders:
        with suppress(ValueError):
            spans.append((date(year, number, day),) * 2 if day else calendar.months(number, 1, year))
    label = " or ".join(periods.between(*span).label for span in spans)
    return Period(label or word, tuple(spans)) if orders else None
