"""Telling trips from life at home, by nothing but the days and places of pictures.

Home is where pictures are taken month after month. It is judged anew for each month, since people move house.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import groupby

from humlens.catalogue.geography.spelling import names_no_place
from humlens.catalogue.geography.sphere import Area, around, kilometres

_HOME_KM = 60
_MONTHS_AROUND = 12
_MONTHS_AT_HOME = 4
_DAYS_OF_A_HOLIDAY = 21
_DAYS_WITHOUT_PICTURES, _DAYS_IN_ONE_SPOT = 4, 14
_SAME_SPOT_KM = 200
_LEAST_PICTURES = 5
_MOST_PICTURES = 0.8  # the share that a name must cover
_NAMES = ((3, 2), (2, 1), (1, 3), (0, 2))  # a level of a place's path, and how many of its names may be listed


@dataclass(frozen=True)
class Stay:
    """The pictures of one day in one place, at their mean position. On the high seas the path is empty."""

    day: date
    latitude: float
    longitude: float
    path: str
    count: int

    @property
    def month(self) -> int:
        return _month_of(self.day)


@dataclass
class Journey:
    """`homes` are the areas in which others, or the travellers before and after, took pictures on the same days."""

    stays: list[Stay]
    homes: list[Area] = field(default_factory=list)


def journeys(stays: list[Stay]) -> list[Journey]:
    """`stays` are in the order of their days, and so is the result."""
    homes = _Homes(stays)
    found: list[Journey] = []
    at_home: dict[date, list[Area]] = {}
    was_home = False
    for day, of_the_day in groupby(stays, lambda stay: stay.day):
        placed = [(stay, homes.of(stay)) for stay in of_the_day]
        at_home[day] = [home for _, home in placed if home]
        away = [stay for stay, home in placed if not home]
        if away and found and _goes_on(found[-1].stays[-1], away, was_home):
            found[-1].stays += away
        elif away:
            found.append(Journey(away))
        was_home = not away
    found = [journey for journey in found if sum(stay.count for stay in journey.stays) >= _LEAST_PICTURES]
    for journey in found:
        days = range(journey.stays[0].day.toordinal(), journey.stays[-1].day.toordinal() + 1)
        journey.homes = list(dict.fromkeys(home for day in days for home in at_home.get(date.fromordinal(day), ())))
    return found


def _goes_on(last: Stay, away: list[Stay], was_home: bool) -> bool:
    """Pictures at home in between may be those of someone who stayed there, if the next are where the last were."""
    days = (away[0].day - last.day).days - 1
    km = min(kilometres(last.latitude, last.longitude, stay.latitude, stay.longitude) for stay in away)
    if was_home:
        return days < _DAYS_WITHOUT_PICTURES and km <= _SAME_SPOT_KM
    return days <= _DAYS_WITHOUT_PICTURES or (days <= _DAYS_IN_ONE_SPOT and km <= _SAME_SPOT_KM)


class _Homes:
    """The surroundings of the places that have pictures in most months."""

    def __init__(self, stays: list[Stay]) -> None:
        by_spot: dict[tuple[float, float], list[Stay]] = defaultdict(list)
        for stay in stays:
            by_spot[round(stay.latitude, 1), round(stay.longitude, 1)].append(stay)
        days: dict[Area, set[date]] = {}
        for spot in sorted(by_spot, key=lambda spot: (-len({stay.month for stay in by_spot[spot]}), spot)):
            area = next((area for area in days if area.holds(*spot)), None) or _surroundings(*spot)
            days.setdefault(area, set()).update(stay.day for stay in by_spot[spot])
        self._months = {area: _months_of(of_area) for area, of_area in days.items()}
        self._usual = self._of_all_time()
        self._months = {area: months for area, months in self._months.items() if len(months) >= _MONTHS_AT_HOME}
        self._in_month = cache(self._around)

    def of(self, stay: Stay) -> Area | None:
        """The home in which a stay lies."""
        return next((home for home in self._in_month(stay.month) if home.holds(stay.latitude, stay.longitude)), None)

    def _of_all_time(self) -> list[Area]:
        """Where every place has but one month, as in a library of holidays, none is home, unless it is the only one."""
        most = max(map(len, self._months.values()), default=0)
        best = [area for area, months in self._months.items() if len(months) == most]
        return best if len(best) == 1 or most >= _MONTHS_AT_HOME else []

    def _around(self, month: int) -> list[Area]:
        """The homes of the year before and of the year after, so that after a move neither is a trip."""
        before, after = range(month - _MONTHS_AROUND, month + 1), range(month, month + _MONTHS_AROUND + 1)
        found = []
        for period in (before, after):
            counts = {area: len(months.intersection(period)) for area, months in self._months.items()}
            least = max(_MONTHS_AT_HOME, max(counts.values(), default=0) / 2)
            found += [area for area, count in counts.items() if count >= least]
        return found or self._usual


def _months_of(days: set[date]) -> set[int]:
    """A holiday that runs over the end of a month counts once."""
    counted: list[date] = []
    for day in sorted(days):
        if not counted or (day - counted[-1]).days > _DAYS_OF_A_HOLIDAY:
            counted.append(day)
    return set(map(_month_of, counted))


def _month_of(day: date) -> int:
    return 12 * day.year + day.month


def _surroundings(latitude: float, longitude: float) -> Area:
    area = around(latitude, longitude, _HOME_KM)
    south, north = max(area.south, -90), min(area.north, 90)
    return Area(*(round(edge, 2) for edge in (south, area.west, north, area.east)))


def name_of(counts: Iterable[tuple[str, int]]) -> str | None:
    """Where most of some pictures were taken, from the count for each path: `Rome`, or `Italy and France`."""
    placed = [(path.split("/"), count) for path, count in counts if path]
    total = sum(count for _, count in placed)
    for level, most_names in _NAMES:
        names: Counter[str] = Counter()
        for levels, count in placed:
            names.update({name: count for name in levels[level : level + 1] if not names_no_place(name)})
        chosen, covered = [], 0
        for name, count in sorted(names.items(), key=lambda pair: (-pair[1], pair[0]))[:most_names]:
            chosen.append(name)
            covered += count
            if covered >= _MOST_PICTURES * total:
                return " and ".join(filter(None, [", ".join(chosen[:-1]), chosen[-1]]))
    return "Around the world" if placed else None
