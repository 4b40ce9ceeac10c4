"""The names of months, seasons, holidays and weekdays, and the days that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from humlens.text import fold

Span = tuple[date, date]
"""A first and a last day, both included."""

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]

_MONTHS_ABROAD = (
    "januari februari maart april mei juni juli augustus september oktober november december",  # Dutch
    "januar februar märz april mai juni juli august september oktober november dezember",  # German
    "jänner feber maerz april maj juni juli augusti september oktober november desember",  # Austrian and Nordic
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январе феврале марте апреле мае июне июле августе сентябре октябре ноябре декабре",
    "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
    "जनवरी फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर",
    "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
    " ".join(f"{number}月" for number in range(1, 13)),
    " ".join(f"{number}월" for number in range(1, 13)),
)
SHORT_MONTHS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1) if name != "May"}
SHORT_MONTHS |= {"sept": 9, "okt": 10, "dez": 12, "mrt": 3, "janv": 1, "fevr": 2, "juil": 7, "dic": 12, "ene": 1}
MONTHS = SHORT_MONTHS | {
    fold(name): number
    for names in (MONTH_NAMES, *map(str.split, _MONTHS_ABROAD))
    for number, name in enumerate(names, 1)
}

_SEASON_NAMES = {
    "spring": "springtime lente frühling frühjahr printemps primavera",
    "summer": "summers summertime zomer sommer été verano verão",
    "autumn": "fall herfst herbst automne otoño autunno outono",
    "winter": "winters wintertime hiver invierno inverno",
}
SEASONS = {fold(word): name for name, others in _SEASON_NAMES.items() for word in (name, *others.split())}

WEEKDAYS = {name.lower() + ending: number for number, name in enumerate(WEEKDAY_NAMES) for ending in ("", "s")}


@dataclass(frozen=True)
class Yearly:
    """What comes back each year. `span` gives its days in one year, and raises ValueError if it has none.

    `kind` is `month`, `day`, `season` or `holiday`. One that `moves` falls on other dates each year.
    """

    name: str
    kind: str
    span: Callable[[int], Span]
    moves: bool = False


def months(first: int, count: int, year: int) -> Span:
    """Some months in a row. `first` may lie outside 1 to 12, and then counts on into another year."""
    start, stop = (divmod(12 * year + first - 1 + more, 12) for more in (0, count))
    return date(start[0], start[1] + 1, 1), date(stop[0], stop[1] + 1, 1) - timedelta(1)


def month(number: int) -> Yearly:
    return Yearly(MONTH_NAMES[number - 1], "month", partial(months, number, 1))


def days(number: int, first: int, last: int) -> Yearly:
    """Some days of a month."""
    name = f"{first if first == last else f'{first} to {last}'} {MONTH_NAMES[number - 1]}"
    return Yearly(name, "day", lambda year: (date(year, number, first), date(year, number, last)))


def season(name: str, *, southern: bool) -> Yearly:
    """Three whole months, as meteorologists count."""
    first = (3 * [*_SEASON_NAMES].index(name) + (9 if southern else 3) - 1) % 12 + 1
    return Yearly(name, "season", partial(months, first, 3))


def _easter(year: int) -> date:
    """By Oudin's rule for the Gregorian calendar."""
    century, golden = year // 100, year % 19
    epact = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
    full_moon = epact - epact // 28 * (1 - 29 // (epact + 1) * ((21 - golden) // 11))
    weekday = (year + year // 4 + full_moon + 2 - century + century // 4) % 7
    return date(year, 3, 28) + timedelta(full_moon - weekday)


def _fixed(name: str, number: int, day: int, before: int = 0, after: int = 0) -> Yearly:
    return Yearly(name, "holiday", partial(_around, lambda year: date(year, number, day), -before, after))


def _after_easter(name: str, first: int, last: int) -> Yearly:
    return Yearly(name, "holiday", partial(_around, _easter, first, last), moves=True)


def _on_weekday(name: str, number: int, weekday: int, week: int) -> Yearly:
    def day(year: int) -> date:
        return date(year, number, 1 + (weekday - date(year, number, 1).weekday()) % 7 + 7 * (week - 1))

    return Yearly(name, "holiday", partial(_around, day, 0, 0), moves=True)


def _around(day: Callable[[int], date], first: int, last: int, year: int) -> Span:
    return day(year) + timedelta(first), day(year) + timedelta(last)


_HOLIDAYS = {
    "christmas, christmases, xmas, x-mas, kerst, kerstmis, weihnachten, noel, navidad, natale": (
        _fixed("Christmas", 12, 25, 1, 1)
    ),
    "christmas eve, xmas eve": _fixed("Christmas Eve", 12, 24),
    "christmas day, xmas day, christmas morning": _fixed("Christmas Day", 12, 25),
    "christmas holiday, christmas holidays, christmas break, christmas vacation, christmas time, christmastime": (
        _fixed("Christmas holidays", 12, 25, 6, 12)
    ),
    "boxing day": _fixed("Boxing Day", 12, 26),
    "new year, new years, nieuwjaar, neujahr": _fixed("New Year", 1, 1, 1),
    "new year day, new years day": _fixed("New Year's Day", 1, 1),
    "new year eve, new years eve, nye, hogmanay, silvester": _fixed("New Year's Eve", 12, 31, 0, 1),
    "valentine, valentines, valentine day, valentines day, st valentine day": _fixed("Valentine's Day", 2, 14),
    "st patrick day, st patricks day, saint patrick day": _fixed("St Patrick's Day", 3, 17),
    "may day": _fixed("May Day", 5, 1),
    "midsummer": _fixed("Midsummer", 6, 23, 4, 3),
    "independence day": _fixed("Independence Day", 7, 4),
    "bastille day": _fixed("Bastille Day", 7, 14),
    "halloween": _fixed("Halloween", 10, 31),
    "bonfire night, guy fawkes night": _fixed("Bonfire Night", 11, 5),
    "sinterklaas": _fixed("Sinterklaas", 12, 5, 0, 1),
    "easter, easter weekend, pasen, ostern, paques, pascua, pasqua": _after_easter("Easter", -2, 1),
    "easter holiday, easter holidays, easter break": _after_easter("Easter holidays", -9, 14),
    "good friday": _after_easter("Good Friday", -2, -2),
    "easter sunday, easter day": _after_easter("Easter Sunday", 0, 0),
    "easter monday": _after_easter("Easter Monday", 1, 1),
    "pentecost, whitsun": _after_easter("Pentecost", 49, 50),
    "mother day, mothers day": _on_weekday("Mother's Day", 5, 6, 2),
    "father day, fathers day": _on_weekday("Father's Day", 6, 6, 3),
    "thanksgiving, thanksgiving day": _on_weekday("Thanksgiving", 11, 3, 4),
}
HOLIDAYS = {name: holiday for names, holiday in _HOLIDAYS.items() for name in names.split(", ")}
