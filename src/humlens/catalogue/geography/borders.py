"""The country and the time zone of a position.

Every country has time zones of its own, so the zones' outlines hold all borders. tzfpy has them from OpenStreetMap,
to about 100 m, with each country's coastal waters.
"""

from functools import cache
from importlib import resources

_ALSO_IN = {"Asia/Bangkok": ["VN"], "Europe/Belgrade": ["XK"]}  # northern Vietnam, and Kosovo


def zone_at(latitude: float, longitude: float) -> str:
    """Such as `Europe/Rome`, or on the high seas `Etc/GMT+2`."""
    from tzfpy import get_tz

    return str(get_tz(longitude, latitude)) or "UTC"


def countries_at(latitude: float, longitude: float) -> tuple[str, ...]:
    """ISO codes: none on the high seas, and several where claims overlap or a zone spans a border."""
    from tzfpy import get_tzs

    return tuple(dict.fromkeys(code for zone in get_tzs(longitude, latitude) for code in countries_of(zone)))


def countries_of(zone: str) -> list[str]:
    return _countries_by_zone().get(zone, [])


@cache
def _countries_by_zone() -> dict[str, list[str]]:
    table = (resources.files("tzdata") / "zoneinfo" / "zone.tab").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {zone: [code, *_ALSO_IN.get(zone, [])] for code, _, zone, *_ in rows}
