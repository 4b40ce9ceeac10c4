"""One date in words: "12 July 2019", "Christmas", "last summer", "the nineties", "early 2020"."""

import re
from datetime import date, timedelta

from humlens.catalogue.rights import Right
from humlens.search.reading import calendar, numeric_dates, periods, relative_dates
from humlens.search.reading.calendar import HOLIDAYS, MONTHS, SEASONS, Yearly
from humlens.search.reading.english import listed, number_of
from humlens.search.reading.periods import Period
from humlens.search.reading.relative_dates import Found
from humlens.search.reading.sentence import Sentence

_DAY = r"([0-9]{1,2})(?:st|nd|rd|th|er)?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
DECADES = ["twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties", "noughties"]
_BEFORE_A_YEAR = listed("of, in, de, del, van, from, in the year, of the year") | {","}
_SHARES = {
    **dict.fromkeys(listed("early, early in, beginning of, start of, beginning"), (0, 1 / 3)),
    **dict.fromkeys(listed("mid, mid -, middle of"), (1 / 3, 2 / 3)),
    **dict.fromkeys(listed("late, late in, end of, end"), (2 / 3, 1)),
    **dict.fromkeys(listed("first half of, 1st half of"), (0, 1 / 2)),
    **dict.fromkeys(listed("second half of, 2nd half of, last half of"), (1 / 2, 1)),
    **{
        name: (number / 4, (number + 1) / 4)
        for number, ordinal in enumerate(["first", "second", "third", "fourth"])
        for name in (f"q{number + 1}", f"q{number + 1} of", f"{ordinal} quarter of")
    },
}
_DAYS_AT_AN_END = {"first week of": 6, "first day of": 0, "last week of": -6, "last day of": 0}
_SOUTH_OF_THE_SEASONS = -10


def read(sentence: Sentence, first: int) -> Found | None:
    readers = (_part_of, _stepped, relative_dates.read, _named, _in_digits, _decade)
    return next(filter(None, (reader(sentence, first) for reader in readers)), None)


def _in_digits(sentence: Sentence, first: int) -> Found | None:
    word, at = sentence.word(first), sentence.skip(first, {"year", "years"})
    if year := numeric_dates.year_of(sentence.word(at), sentence.today):
        return periods.whole_year(year), at + 1
    is_expected = sentence.word(first - 1) in ("on", "from") or len(sentence.tokens) == 1
    period = numeric_dates.period_of(word, sentence.today, is_expected=is_expected)
    return (period, first + 1) if period else None


def _decade(sentence: Sentence, first: int) -> Found | None:
    word = sentence.word(first)
    if found := re.fullmatch(r"((?:1[89]|20)?[0-9]0)s", word):
        start = numeric_dates.full_year(int(found[1]), sentence.today)
    elif word in DECADES:
        start = 1920 + 10 * DECADES.index(word)
    else:
        return None
    if sentence.word(first - 1) in ("his", "her", "their"):
        return None
    return Period(f"the {start}s", (calendar.months(1, 120, start),)), first + 1


def _named(sentence: Sentence, first: int) -> Found | None:
    if not (named := _yearly(sentence, first)):
        return None
    yearly, stop = named
    at = sentence.skip(stop, _BEFORE_A_YEAR)
    word = sentence.word(at)
    if (years := numeric_dates.years_of(word)) and years[1] == years[0] + 1:
        turns = [span for year in years for span in periods.in_year(yearly, year).spans or ()]
        if across := [span for span in turns if (span[0].year, span[1].year) == years]:
            return periods.once(yearly, across[0]), at + 1
    if re.fullmatch("[0-9]{2}", word) and (yearly.kind != "day" or sentence.word(stop) != ","):
        word = f"'{word}"
    if year := numeric_dates.year_of(word, sentence.today):
        return periods.in_year(yearly, year), at + 1
    for start in (stop, at):
        relative = relative_dates.read(sentence, start)
        if relative and relative[0].year and not relative[0].yearly:
            return periods.in_year(yearly, relative[0].year), relative[1]
    if after := sentence.match(stop, {"before last"}):
        return _before(yearly, sentence.today, 2), after
    return periods.each_year(yearly), stop


def _yearly(sentence: Sentence, first: int) -> tuple[Yearly, int] | None:
    word = sentence.word(first)
    if stop := sentence.match(first, HOLIDAYS):
        return HOLIDAYS[sentence.phrase(first, stop)], stop
    if word in SEASONS:
        return calendar.season(SEASONS[word], southern=_lives_in_the_south(sentence)), first + 1
    if word in MONTHS:
        days = _days(sentence, sentence.skip(first + 1, {"the"}))
        return (calendar.days(MONTHS[word], *days[:2]), days[2]) if days else (calendar.month(MONTHS[word]), first + 1)
    if days := _days(sentence, first):
        at = sentence.skip(days[2], {"of", "de"})
        if sentence.word(at) in MONTHS:
            return calendar.days(MONTHS[sentence.word(at)], *days[:2]), at + 1
    return None


def _days(sentence: Sentence, first: int) -> tuple[int, int, int] | None:
    """A day of the month or a range of them, and the token after that."""
    found = re.fullmatch(f"{_DAY}(?:-{_DAY})?", sentence.word(first))
    start = int(found[1]) if found else _ORDINALS.get(sentence.word(first), 0)
    last, stop = int(found[2] or start) if found else start, first + 1
    at = sentence.match(stop, {"to", "-", "and", "until", "through", "to the", "and the"})
    if at and (other := re.fullmatch(_DAY, sentence.word(at))) and start < int(other[1]):
        is_other_date = sentence.word(first - 1) in MONTHS and sentence.word(at + 1) in MONTHS
        last, stop = (last, stop) if is_other_date else (int(other[1]), at + 1)
    return (start, last, stop) if 1 <= start <= last <= 31 else None


def _stepped(sentence: Sentence, first: int) -> Found | None:
    """Here "last summer" is over, "this summer" has begun, and "two summers ago" is the one before the last."""
    today = sentence.today
    at = sentence.match(first, {"last", "previous", "past", "this past", "this", "last year", "last years"})
    count = number_of(sentence.word(first))
    if not (at or count) or not (named := _yearly(sentence, at or first + 1)):
        return None
    yearly, stop = named
    if not at:
        return (_before(yearly, today, count), stop + 1) if count and sentence.word(stop) == "ago" else None
    if sentence.word(at - 1).startswith("year"):
        return periods.in_year(yearly, today.year - 1), stop
    return periods.latest(yearly, today, is_over=sentence.phrase(first, at) != "this"), stop


def _before(yearly: Yearly, today: date, count: int) -> Period:
    last = periods.latest(yearly, today, is_over=True).ends
    return periods.latest(yearly, last[1] - timedelta(365 * (count - 1))) if last else Period(yearly.name, ())


def _part_of(sentence: Sentence, first: int) -> Found | None:
    at = sentence.match(first, _SHARES) or sentence.match(first, _DAYS_AT_AN_END)
    start = sentence.skip(at, {"the"})
    if not at or sentence.match(start, _SHARES) or sentence.match(start, _DAYS_AT_AN_END):
        return None
    if not (whole := read(sentence, start)):
        return None
    name, (period, stop) = sentence.phrase(first, at), whole
    if period.yearly and period.spans is None:
        of = period.yearly
        part = Yearly(f"{name} {of.name}", "part", lambda year: _share(name, *of.span(year)), of.moves)
        return periods.each_year(part), stop
    if not period.spans or period.spans[-1][0] == date.min:
        return period, stop
    return periods.between(*_share(name, *period.spans[-1])), stop


def _share(name: str, first: date, last: date) -> calendar.Span:
    if name in _DAYS_AT_AN_END:
        days = timedelta(_DAYS_AT_AN_END[name])
        return (first, first + days) if name.startswith("first") else (last + days, last)
    length = (last - first).days + 1
    unit = 1 if length < 3 * 365 else 12
    if length < 365:
        start, stop = (round(share * length) for share in _SHARES[name])
        return first + timedelta(min(start, length - 1)), first + timedelta(max(stop, start + 1) - 1)
    start, stop = (unit * round(share * length / 30.44 / unit) for share in _SHARES[name])
    return calendar.months(first.month + start, stop - start, first.year)


def _lives_in_the_south(sentence: Sentence) -> bool:
    """Whether most of the user's positions lie where July is in winter."""
    scope = sentence.scope
    share = scope.select(
        f"coalesce(avg(l.latitude < {_SOUTH_OF_THE_SEASONS}), 0)",
        tables="located l CROSS JOIN documents d ON d.n = l.document",
        right=Right.METADATA,
    )
    if not scope.db.value("SELECT 1 FROM located WHERE latitude < ?", _SOUTH_OF_THE_SEASONS):
        return False
    return bool(scope.db.cached(share.identity, share.value) > 0.5)
