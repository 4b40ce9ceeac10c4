"""What lies at a position."""

import math
from functools import lru_cache
from typing import Any

from humlens.catalogue.geography import gazetteer
from humlens.catalogue.geography.borders import countries_at
from humlens.catalogue.geography.sphere import KM_PER_DEGREE, Area, around, band

_DISTRICT_KM, _TOWN_KM, _REGION_KM = 1.5, 25, 100
_PEOPLE_PER_KM2 = 2000  # gives a city a radius, within which its districts belong to it


def place_at(latitude: float, longitude: float) -> str | None:
    """Such as `Europe/Belgium/Flanders/Gent`, with a district after its city.

    The borders give the country, and its nearest town the rest. Far from a town there is only the region, or only the
    country, and on the high seas nothing.
    """
    return _place_within(countries_at(latitude, longitude), round(latitude, 3), round(longitude, 3))


@lru_cache(4096)
def _place_within(countries: tuple[str, ...], latitude: float, longitude: float) -> str | None:
    if towns := _towns_within(_TOWN_KM, countries, latitude, longitude):
        nearest_km2, region, name, _ = towns[0]
        covering = [
            (people, city)
            for km2, within, city, people in towns
            if within == region and math.pi * km2 * _PEOPLE_PER_KM2 <= people
        ]
        city = max(covering, default=(0, name))[1]
        return f"{region}/{city}" if city == name or nearest_km2 > _DISTRICT_KM**2 else f"{region}/{city}/{name}"
    if towns := _towns_within(_REGION_KM, countries, latitude, longitude):
        return str(towns[0][1])
    paths = gazetteer.ask("SELECT path FROM countries WHERE code = ?", countries[0]) if countries else []
    return str(paths[0][0]) if paths else None


def _towns_within(km: float, countries: tuple[str, ...], latitude: float, longitude: float) -> list[Any]:
    """The square of the distance, the region, the name and the people of each town that matters, the nearest first.

    Those are the nearest, and all that are large enough to reach the position. So close by, the earth is flat.
    """
    area = around(latitude, longitude, km)
    bands = range(band(area.south), band(area.north) + 1)
    north = f"((latitude - ({latitude})) * {KM_PER_DEGREE})"
    degrees = f"(180 - abs(180 - abs(longitude - ({longitude}))))"
    east = f"({degrees} * {KM_PER_DEGREE * math.cos(math.radians(latitude))})"
    at_home = f"country IN ({', '.join('?' * len(countries))})" if countries else "1"
    return gazetteer.ask(
        f"WITH near AS MATERIALIZED (SELECT id, people, {north} * {north} + {east} * {east} AS km2 FROM towns "
        f"WHERE band IN ({', '.join(map(str, bands))}) AND {area.condition} AND {at_home} AND km2 <= {km**2}) "
        "SELECT km2, region, name, near.people FROM near CROSS JOIN towns USING (id) "
        f"WHERE km2 = (SELECT min(km2) FROM near) OR km2 * {math.pi * _PEOPLE_PER_KM2} <= near.people ORDER BY km2, id",
        *countries,
    )


def largest_towns(area: Area, limit: int) -> list[tuple[str, float, float]]:
    """The name and position of each."""
    return gazetteer.ask(
        f"SELECT name, latitude, longitude FROM towns WHERE {area.condition} ORDER BY id LIMIT ?", limit
    )
