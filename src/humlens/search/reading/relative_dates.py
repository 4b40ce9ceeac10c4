"""Dates that count from today: "yesterday", "last month", "three years ago", "the past 30 days"."""

from datetime import date, timedelta

from humlens.search.reading import calendar, periods
from humlens.search.reading.calendar import Span, Yearly
from humlens.search.reading.english import listed, number_of
from humlens.search.reading.periods import Period
from humlens.search.reading.sentence import Sentence

Found = tuple[Period, int]
"""A period, and the token after its last."""

_UNITS = {name + ending: name for name in ("day", "week", "month", "year", "decade") for ending in ("", "s")}
_UNITS |= {"yr": "year", "yrs": "year"}
_DAYS_BACK = {"today": 0, "yesterday": 1, "last night": 1, "day before yesterday": 2}
_STEPS = {"this": 0, "current": 0, "last": -1, "previous": -1, "next": 1}
_SAME_DAY = listed("this day, this day in history, this date, today in history, same day, the same day")
_EARLIER_YEARS = listed("in earlier years, in past years, in previous years, in other years, years ago, in the past")
_RECENT = listed("the last, past, the past, within, within the last, within the past")
_MOST_BACK = 150

WORDS = {*_UNITS, "today", "yesterday", "date", "weekend", "night", "morning", "afternoon", "evening"}
"""Each date that is read here has one of these, or a weekday."""


def read(sentence: Sentence, first: int) -> Found | None:
    readers = (_same_day, _named_day, _ago, _recent, _stepped)
    return next(filter(None, (reader(sentence, first) for reader in readers)), None)


def this_day(today: date) -> Yearly:
    return calendar.days(today.month, today.day, today.day)


def _same_day(sentence: Sentence, first: int) -> Found | None:
    today = sentence.today
    if stop := sentence.match(first, {"this time last year", "this time a year ago"}):
        then = _back(today, 1, "year")
        return periods.between(then - timedelta(14), then + timedelta(14)), stop
    stop = sentence.match(first, _SAME_DAY)
    if sentence.word(first) == "today" and (sentence.match(first + 1, _EARLIER_YEARS) or _year(sentence, first + 1)):
        stop = first + 1
    if not stop:
        return None
    if year := _year(sentence, stop):
        return periods.in_year(this_day(today), year[0]), year[1]
    return periods.each_year(this_day(today)), sentence.skip(stop, _EARLIER_YEARS)


def _year(sentence: Sentence, first: int) -> tuple[int, int] | None:
    found = _ago(sentence, first) or _stepped(sentence, first)
    return (found[0].year, found[1]) if found and found[0].year else None


def _named_day(sentence: Sentence, first: int) -> Found | None:
    if stop := sentence.match(first, _DAYS_BACK):
        return _unit(sentence.today, -_DAYS_BACK[sentence.phrase(first, stop)], "day"), stop
    if sentence.match(first, {"this morning", "this afternoon", "this evening"}):
        return _unit(sentence.today, 0, "day"), first + 2
    return None


def _amount(sentence: Sentence, first: int) -> tuple[int, str, int] | None:
    """Such as "three years" or "a couple of days", with the token after it."""
    if stop := sentence.match(first, {"half a year"}):
        return 6, "month", stop
    at = first + 1 if sentence.match(first, {"a couple", "a few"}) else first
    count, at = number_of(sentence.word(at)), sentence.skip(at + 1, {"of"})
    if count is None or not (unit := _UNITS.get(sentence.word(at))):
        return None
    count, unit = (10 * count, "year") if unit == "decade" else (count, unit)
    return (count, unit, at + 1) if unit != "year" or count <= _MOST_BACK else None


def _ago(sentence: Sentence, first: int) -> Found | None:
    today = sentence.today
    older = sentence.match(first, {"more than", "over", "older than", "at least"})
    newer = sentence.match(first, {"less than", "newer than"})
    if not (amount := _amount(sentence, older or newer or first)):
        return None
    count, unit, at = amount
    stop = sentence.match(at, {"ago", "back"})
    if (older or newer) and (stop or sentence.word(first) in ("older", "newer")):
        then = _back(today, count, unit)
        return periods.between(date.min, then) if older else periods.between(then, today), stop or at
    if older or newer or not stop:
        return None
    if after := sentence.match(stop, {"today", "on this day", "to the day"}):
        then = _back(today, count, unit)
        return periods.between(then, then), after
    if "few" in (sentence.word(first), sentence.word(first + 1)):
        return periods.between(_back(today, 6, unit), _back(today, 1, unit)), stop
    return _unit(today, -count, unit), stop


def _recent(sentence: Sentence, first: int) -> Found | None:
    """While "last year" is a calendar year, "the last year" and "the past year" end today."""
    at = sentence.match(first, _RECENT)
    amount = _amount(sentence, at or first + 1) if at or sentence.word(first) == "last" else None
    if at and not amount and (unit := _UNITS.get(sentence.word(at))):
        amount = (10, "year", at + 1) if unit == "decade" else (3 if sentence.word(at) != unit else 1, unit, at + 1)
    if not amount or sentence.word(amount[2]) == "of":
        return None
    return periods.between(_back(sentence.today, amount[0], amount[1]), sentence.today), amount[2]


def _stepped(sentence: Sentence, first: int) -> Found | None:
    today, word, following = sentence.today, sentence.word(first), sentence.word(first + 1)
    if word in ("week", "month", "year") and (stop := sentence.match(first + 1, {"before last"})):
        return _unit(today, -2, word), stop
    if (step := _STEPS.get(word)) is None or sentence.word(first + 2) == "of":
        return None
    if following in ("week", "month", "year", "years"):
        return _unit(today, step, _UNITS[following]), first + 2
    if following == "weekend":
        saturday = today - timedelta((today.weekday() - 5) % 7 + (7 if step and today.weekday() >= 5 else 0))
        return periods.between(saturday, saturday + timedelta(1)), first + 2
    if following in calendar.WEEKDAYS:
        day = today - timedelta((today.weekday() - calendar.WEEKDAYS[following]) % 7 or (7 if step else 0))
        return periods.between(day, day), first + 2
    return None


def _unit(today: date, step: int, unit: str) -> Period:
    """The calendar's day, week, month or year that lies some steps from today's."""
    if unit == "year":
        return periods.whole_year(today.year + step)
    monday = today + timedelta(7 * step - today.weekday())
    spans: dict[str, Span] = {
        "day": (today + timedelta(step),) * 2,
        "week": (monday, monday + timedelta(6)),
        "month": calendar.months(today.month + step, 1, today.year),
    }
    return periods.between(*spans[unit])


def _back(today: date, count: int, unit: str) -> date:
    if unit in ("day", "week"):
        return today - timedelta(count * (7 if unit == "week" else 1))
    first, last = calendar.months(today.month - count * (12 if unit == "year" else 1), 1, today.year)
    return min(first + timedelta(today.day - 1), last)
