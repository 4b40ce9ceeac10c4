"""Fields about where a picture was taken, and on which day of the year."""

import re
from datetime import date

from humlens.catalogue.geography.names import town_named
from humlens.catalogue.geography.sphere import Area, around, kilometres
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.search import places
from humlens.search.fields import Field
from humlens.search.fields.tags import tagged
from humlens.search.scope import Scope, Sql, joined

_NEAR_KM = 10
_DEGREES = r"\s*[+-]?\d{1,3}(?:\.\d+)?\s*"
_LEAP_YEAR = 2000


def _where(scope: Scope, value: str) -> Sql:
    tags = (tagged("where", scope, spelling) for spelling in places.tag_spellings(scope, value))
    return joined("OR", (*tags, places.located(scope, value)))


def _near(scope: Scope, value: str) -> Sql:
    found = re.fullmatch(r"(.*?)(?:[,~]\s*(\d{1,5}(?:\.\d+)?)\s*(km|m|mi))?", value, re.IGNORECASE | re.DOTALL)
    assert found
    km = float(found[2] or _NEAR_KM) * {"m": 0.001, "mi": 1.609344}.get((found[3] or "").lower(), 1)
    latitude, longitude = _centre(scope, found[1].strip())
    scope.db.connection.create_function("kilometres", 4, kilometres, deterministic=True)
    return Sql(
        f"d.n IN (SELECT document FROM located WHERE {around(latitude, longitude, km).condition} "
        "AND kilometres(?, ?, latitude, longitude) <= ?)",
        (latitude, longitude, km),
    )


def _centre(scope: Scope, text: str) -> tuple[float, float]:
    if re.fullmatch(f"{_DEGREES},{_DEGREES}", text):
        latitude, longitude = map(float, text.split(","))
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise UsageError(f"{text} is not on Earth. Write the latitude first, as in near:51.05,3.72.")
        return latitude, longitude
    tables = "located JOIN documents d ON d.n = document"
    row = scope.select(
        "latitude, longitude", tables=tables, where="d.id = ?", values=[text], right=Right.METADATA
    ).one()
    if row:
        return row[0], row[1]
    if town := town_named(text):
        return town.latitude, town.longitude
    raise UsageError(
        f"No town is called '{text[:60]}'. Write near:ghent, near:canada/london, near:51.05,3.72 or the id of a "
        "photo with a position, and if you like a distance: near:ghent,25km. A country or a region takes where:."
    )


def area_of(text: str) -> Area:
    """From its south, west, north and east edges, with commas between them."""
    if re.fullmatch(",".join([_DEGREES] * 4), text):
        area = Area(*map(float, text.split(",")))
        if -90 <= area.south <= area.north <= 90 and max(abs(area.west), abs(area.east)) <= 180:
            return area
    raise UsageError(
        f"'{text[:60]}' is not an area. Write its south, west, north and east edges in degrees, as in 50.9,3.5,51.2,4."
    )


def _area(scope: Scope, value: str) -> Sql:
    return Sql(f"d.n IN (SELECT document FROM located WHERE {area_of(value).condition})")


def _day(scope: Scope, value: str) -> Sql:
    """A range may run over the new year. A month alone is also met by a date that has no day."""
    first, dots, last = value.replace("…", "..").partition("..")
    if dots and (first or last):
        first, last = first or "01", last or "12"
    start, end = _month_and_day(first), _month_and_day(last if dots else first) + "~"
    either = "OR" if start > end else "AND"
    day = "substr(d.captured, 6, 5)"
    return Sql(f"(length(d.captured) > 4 AND ({day} >= ? {either} {day} <= ?))", (start, end))


def _month_and_day(text: str) -> str:
    found = re.fullmatch(r"(\d\d?)(?:[-/.](\d\d?))?", text)
    try:
        day = date(_LEAP_YEAR, int(found[1]) if found else 0, int(found[2] or 1) if found else 0)
    except ValueError:
        raise UsageError(
            f"'{text[:60]}' is no day of the year. Write the month first: 12-25, 12, or a range such as 12-24..01-01."
        ) from None
    return day.strftime("%m-%d" if found and found[2] else "%m")


FIELDS = [
    Field("where", "where:ghent", "A tag that says where, or the place of the GPS position", _where),
    Field("near", "near:ghent,25km", f"Within {_NEAR_KM} km, or as told, of a town, position or photo", _near),
    Field("area", "area:50.9,3.5,51.2,4", "A position between a south, a west, a north and an east edge", _area),
    Field("day", "day:12-24..01-01", "A day or a month, in any year", _day),
]
