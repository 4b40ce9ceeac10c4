"""Reading when: a date, a range or a list of dates, a weekday, or a time of day."""

from dataclasses import replace
from datetime import date, timedelta

from humlens.search.query import And, Filter, Node, any_of
from humlens.search.reading import calendar, english, periods, relative_dates, single_dates
from humlens.search.reading.calendar import MONTHS, SEASONS, Yearly
from humlens.search.reading.english import listed
from humlens.search.reading.periods import Period
from humlens.search.reading.relative_dates import Found
from humlens.search.reading.sentence import Part, Sentence

_OPENINGS = {
    **dict.fromkeys(listed("before, prior to, earlier than, older than, pre, pre -, from before"), "before"),
    **dict.fromkeys(listed("after, later than, newer than, more recent than, post, post -, from after"), "after"),
    **dict.fromkeys(listed("since, starting, starting from, starting in, as of"), "since"),
    **dict.fromkeys(listed("until, till, til, up to, up until, no later than"), "until"),
    **dict.fromkeys(listed("around, circa, ca, approximately"), "around"),
}
_ENDINGS = {
    **dict.fromkeys(listed("onwards, onward, or later, and later, or newer, and newer, or after, and after"), "since"),
    **dict.fromkeys(listed("to now, until now, till now, to the present, to present, to date, and now"), "since"),
    **dict.fromkeys(listed("or earlier, and earlier, or older, and older, or before, and before"), "until"),
}
_UP_TO = listed("to, until, till, through, thru, up to, -, bis, tot")
_ADDED = listed("added, uploaded, imported")
_CUES = listed("in, during, from, on, at, for, of, every, since, until, before, after, en, im, de") | _OPENINGS.keys()
_FESTIVE_THINGS = listed(
    """tree, market, light, decoration, card, egg, bunny, costume, ornament, cookie, sweater, jumper, pumpkin, wreath,
    stocking, present, gift, hat, basket, island, cracker, pudding, turkey, leaves, foliage, colour, color, landscape"""
)
_LONGEST_OPENING = 8
_CALENDAR_WORDS = {
    *MONTHS,
    *SEASONS,
    *calendar.WEEKDAYS,
    *single_dates.DECADES,
    *relative_dates.WORDS,
    *(word for name in calendar.HOLIDAYS for word in name.split()),
}
_HOURS = {"morning": "5..11", "noon": "11..13", "midday": "11..13", "afternoon": "12..17", "evening": "17..22"}
_HOURS |= {"night": "21..4", "midnight": "23..0", "lunchtime": "11..13"}


def read(sentence: Sentence, first: int) -> Part | None:
    start = sentence.skip(first + 1, {"in", "on", "during"}) if sentence.word(first) in _ADDED else first
    if not _may_hold_a_date(sentence, start):
        return None
    found = _open_range(sentence, start) or _range(sentence, start) or _list(sentence, start)
    if not found or (found[0].spans is None and _means_something_else(sentence, start, found[1])):
        return None
    period, stop = found
    if start > first:
        node = periods.filter_of(period, sentence.today, "added")
        return Part("date", f"added {period.label}", node, first, stop, "added")
    is_open = period.ends is not None and (period.ends[0] == date.min or period.ends[1] == date.max)
    group = "" if is_open else "day" if period.spans is None else "date"
    node = any_of([periods.filter_of(period, sentence.today), *_as_text(sentence, period, first, stop)])
    return Part("date", period.label, node, first, stop, group)


def _may_hold_a_date(sentence: Sentence, first: int) -> bool:
    """Every date has a number or a word of the calendar near its start. Most places are ruled out by that."""
    said = map(sentence.word, range(first, first + _LONGEST_OPENING))
    return any(word in _CALENDAR_WORDS or word.lstrip("'")[:1].isdigit() for word in said)


def _as_text(sentence: Sentence, period: Period, first: int, stop: int) -> list[Node]:
    """What is filed under "Christmas 2020" belongs to it. A bare year may be a counter, as in IMG_2019."""
    text = sentence.text(first, stop)
    if not period.yearly:
        undated = Filter("is", "undated")
        return [And((written, undated)) for written in sentence.written(text)] if text.isdigit() else []
    if period.spans is not None:
        named = sentence.written(period.yearly.name) if period.yearly.kind == "holiday" else []
        return [*sentence.written(text), *(And((one, Filter("year", str(period.year)))) for one in named)]
    return sentence.written(text) if period.yearly.kind in ("holiday", "season") else []


def _means_something_else(sentence: Sentence, first: int, stop: int) -> bool:
    """Of a date without a year: May is also a name, a march a parade, and a Christmas tree a thing."""
    word, following = sentence.word(first), sentence.word(stop)
    is_cued = sentence.before(first) in _CUES
    if word[0].isdigit() or (word in MONTHS and stop > first + 1):
        return False
    if sentence.is_about_music or {following, following.removesuffix("s")} & _FESTIVE_THINGS:
        return True
    if sentence.is_description and (word not in MONTHS or not is_cued):
        return True
    if stop > first + 1:
        return False
    if sentence.tagged.meant_by("person", word) and sentence.before(first) not in _CUES - {"of", "for", "from"}:
        return True
    if word in calendar.SHORT_MONTHS or (word in MONTHS and english.is_name(word) and not _is_english_month(word)):
        return not is_cued and (word in ("mar", "mars", "jan", "mart") or len(sentence.tokens) > 2)
    if word in ("may", "march", "fall"):
        is_compound = sentence.is_common(first - 1) or sentence.is_common(stop) or following in ("be", "have", "i")
        return not is_cued and (sentence.has_article(first) or (is_compound and not sentence.tokens[first].capital))
    return word in SEASONS and sentence.word(first - 1) == "a" and not sentence.is_common(stop)


def _is_english_month(word: str) -> bool:
    return word.title() in calendar.MONTH_NAMES


def _single(sentence: Sentence, first: int) -> Found | None:
    return single_dates.read(sentence, first) or single_dates.read(sentence, sentence.skip(first, {"the"}))


def _open_range(sentence: Sentence, first: int) -> Found | None:
    at = sentence.match(first, _OPENINGS)
    found = _single(sentence, at) if at else single_dates.read(sentence, first)
    if not found:
        return None
    period, stop = found
    if at:
        return _opened(sentence, _OPENINGS[sentence.phrase(first, at)], period), stop
    if (end := sentence.match(stop, _ENDINGS)) and not _single(sentence, end):
        return _opened(sentence, _ENDINGS[sentence.phrase(stop, end)], period), end
    if sentence.word(stop) in ("on", "-") and stop + 1 == len(sentence.tokens) and sentence.before(first) == "from":
        return _opened(sentence, "since", period), stop + 1
    return None


def _opened(sentence: Sentence, how: str, period: Period) -> Period:
    if period.yearly and period.spans is None:
        if how == "around":
            of = period.yearly
            return periods.each_year(replace(of, name=f"around {of.name}", span=lambda year: _wider(*of.span(year))))
        period = periods.latest(period.yearly, sentence.today)
    if not period.ends or period.ends[0] == date.min:
        return period
    first, last = period.ends
    spans = {
        "before": (date.min, first - timedelta(1)),
        "after": (last + timedelta(1), date.max),
        "since": (first, date.max),
        "until": (date.min, last),
        "around": _wider(first, last),
    }
    return Period(f"{how} {period.label}", (spans[how],))


def _wider(first: date, last: date) -> calendar.Span:
    if (last - first).days >= 364:
        return date(first.year - 1, 1, 1), date(last.year + 1, 12, 31)
    return first - timedelta(7), last + timedelta(7)


def _range(sentence: Sentence, first: int) -> Found | None:
    is_between = sentence.word(first) == "between"
    start = _single(sentence, first + 1) if is_between else single_dates.read(sentence, first)
    if not start:
        return None
    at = sentence.match(start[1], _UP_TO | {"and"} if is_between else _UP_TO)
    if not at or not (end := _single(sentence, at)):
        return start if is_between else None
    return _from_to(start[0], end[0]), end[1]


def _from_to(start: Period, end: Period) -> Period:
    """An end without a year takes that of the other, as in "from March to June 2023"."""
    if start.yearly and end.yearly and start.spans is None and end.spans is None:
        return periods.each_year(_joined(start.yearly, end.yearly))
    if start.yearly and start.spans is None and end.ends:
        start = periods.latest(start.yearly, end.ends[1])
    if end.yearly and end.spans is None and start.ends:
        end = periods.first_from(end.yearly, start.ends[0])
    if not start.ends or not end.ends:
        return Period(f"{start.label} to {end.label}", ())
    return periods.between(min(start.ends[0], end.ends[0]), max(start.ends[1], end.ends[1]))


def _joined(start: Yearly, end: Yearly) -> Yearly:
    def span(year: int) -> calendar.Span:
        first = start.span(year)[0]
        return first, end.span(year if end.span(year)[1] >= first else year + 1)[1]

    return Yearly(f"{start.name} to {end.name}", "range", span, start.moves or end.moves)


def _list(sentence: Sentence, first: int) -> Found | None:
    """Dates that share a year or a name, as in "July and August 2019" and "Christmas 2020 or 2023"."""
    found = [head] if (head := single_dates.read(sentence, first)) else []
    while found and (at := sentence.match(found[-1][1], {"and", "or", ",", ", and", ", or"})):
        if not (following := single_dates.read(sentence, at)):
            break
        found.append(following)
    if len(found) < 2:
        return head
    (start, _), (end, stop) = found[0], found[-1]
    if start.yearly and start.year and all(one.year and not one.yearly for one, _ in found[1:]):
        shared = [periods.in_year(start.yearly, one.year or 0) for one, _ in found]
    elif end.yearly and end.year and all(one.spans is None for one, _ in found[:-1]):
        shared = [periods.in_year(one.yearly, end.year) for one, _ in found if one.yearly]
    else:
        return head
    spans = tuple(span for one in shared for span in one.spans or ())
    return Period(" or ".join(one.label for one in shared), spans), stop


def read_weekday(sentence: Sentence, first: int) -> Part | None:
    """While "a weekend in Rome" is a trip, "at the weekend" is Saturday or Sunday."""
    word = sentence.word(first)
    if sentence.is_description or sentence.is_about_music:
        return None
    if word in calendar.WEEKDAYS and not sentence.is_common(first + 1):
        name = calendar.WEEKDAY_NAMES[calendar.WEEKDAYS[word]]
        return Part("date", name, Filter("weekday", name), first, first + 1, "weekday")
    is_cued = {sentence.word(first - 1), sentence.word(first - 2)} & {"on", "at", "during", "over"}
    is_alone = len(sentence.tokens) <= 2
    if word in ("weekend", "weekends", "weekday", "weekdays") and (is_cued or is_alone or word.endswith("s")):
        days = "sat..sun" if word.startswith("weekend") else "mon..fri"
        return Part("date", word.removesuffix("s"), Filter("weekday", days), first, first + 1, "weekday")
    return None


def read_time_of_day(sentence: Sentence, first: int) -> Part | None:
    """Night can be seen, so the clock is asked only for what is "taken at night"."""
    word = sentence.word(first).removesuffix("s")
    if word not in _HOURS or sentence.is_description or sentence.is_about_music or sentence.is_common(first + 1):
        return None
    if word == "night" and not {sentence.word(first - 2), sentence.word(first - 3)} & {"taken", "shot", "took"}:
        return None
    return Part("time", word, Filter("hour", _HOURS[word]), first, first + 1, "hour")
