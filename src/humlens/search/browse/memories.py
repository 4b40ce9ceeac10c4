"""Trips, and this day in earlier years. A date and a position are details, so only those that the user sees count."""

import calendar
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from humlens.catalogue.descriptions import BACKWARDS
from humlens.catalogue.geography.sphere import Area
from humlens.catalogue.rights import Right
from humlens.model.places import Anniversary, Trip
from humlens.search import ordinary
from humlens.search.browse.journeys import Stay, journeys, name_of
from humlens.search.scope import EVERYTHING, Scope

_FIRST_PHOTOGRAPH = 1826


@dataclass(frozen=True)
class _Period:
    count: int
    cover: str | None
    place: str | None
    query: str


def trips(scope: Scope) -> list[Trip]:
    """The latest first. A trip also has the pictures of its days that have no position, such as a camera's."""

    def find() -> list[Trip]:
        found, unlisted = [], _unlisted(scope)
        for journey in reversed(journeys(_stays(scope))):
            first, last = journey.stays[0].day, journey.stays[-1].day
            if period := _period(scope, first, last, unlisted, journey.homes):
                name = period.place or "At sea"
                found.append(Trip(name, str(first), str(last), period.count, period.cover, period.query))
        return found

    return list(scope.db.cached(("trips", scope.user), find))


def on_this_day(scope: Scope, today: date) -> list[Anniversary]:
    """The latest first. In a year without a leap day, that comes with the 28th of February."""
    found, unlisted = [], _unlisted(scope)
    for year in range(today.year - 1, _FIRST_PHOTOGRAPH - 1, -1):
        days_in_month = calendar.monthrange(year, today.month)[1]
        if today.day > days_in_month:
            continue
        first = last = today.replace(year=year)
        if (today.month, today.day) == (2, 28) and not calendar.isleap(today.year):
            last = first.replace(day=days_in_month)
        if period := _period(scope, first, last, unlisted):
            years = today.year - year
            found.append(Anniversary(str(first), years, period.place, period.count, period.cover, period.query))
    return found


def _unlisted(scope: Scope) -> set[int]:
    """What an ordinary search leaves out."""
    stacks = ordinary.stacks_in(scope, (), ordinary.without_missing(scope, (), EVERYTHING))
    return {*ordinary.missing(scope), *(number for stack in stacks for number in stack[1:])}


def _stays(scope: Scope) -> list[Stay]:
    listed = ordinary.listed(scope)
    rows = scope.select(
        "date(substr(d.captured, 1, 10)) AS day, avg(latitude), avg(longitude), "
        "coalesce((SELECT path FROM terms WHERE id = term), '') AS path, count(*)",
        tables="located CROSS JOIN documents d ON d.n = document",
        where=f"length(d.captured) >= 10 AND d.kind IN ('photo', 'video') AND {listed.text}",
        values=listed.values,
        then="GROUP BY day, term, round(latitude), round(longitude) HAVING day NOT NULL ORDER BY day, path, 2, 3",
        right=Right.METADATA,
    )
    return [Stay(date.fromisoformat(day), *rest) for day, *rest in rows]


def _period(scope: Scope, first: date, last: date, unlisted: set[int], homes: Sequence[Area] = ()) -> _Period | None:
    """The pictures from one day to another, but for those taken at home. They are found by the default order."""
    newest, oldest = (f"0{str(day).translate(BACKWARDS)}" for day in (last, first))
    away = "".join(f" AND {home.condition} IS NOT 1" for home in homes)
    rows = scope.select(
        f"d.n, iif({scope.may(Right.CONTENT)}, d.id, NULL) AS cover, (SELECT path FROM terms WHERE id = term) AS path",
        tables="documents d LEFT JOIN located ON document = d.n",
        where=f"d.ordering BETWEEN ? AND ?{away}",
        values=[newest, f"{oldest}~"],
        then="ORDER BY cover IS NULL, coalesce(d.rating, 0) DESC, path IS NULL, d.id",
        right=Right.METADATA,
    )
    listed = [row for row in rows if row["n"] not in unlisted]
    if not listed:
        return None
    terms = [f"taken:{first}" if first == last else f"taken:{first}..{last}", *(f"^area:{home}" for home in homes)]
    place = name_of(Counter(row["path"] for row in listed).items())
    return _Period(len(listed), listed[0]["cover"], place, " ".join(terms))
