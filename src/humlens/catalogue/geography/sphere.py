"""Distances and areas on the earth. Positions are in degrees."""

import math
from dataclasses import dataclass

KM_PER_DEGREE = 111.2
_BANDS_IN_A_DEGREE = 4


@dataclass(frozen=True)
class Area:
    """What lies between two latitudes and two longitudes. If `west` is greater than `east`, it spans the date line."""

    south: float = -90
    west: float = -180
    north: float = 90
    east: float = 180

    def __str__(self) -> str:
        return ",".join(
            f"{edge:.6f}".rstrip("0").rstrip(".") for edge in (self.south, self.west, self.north, self.east)
        )

    def holds(self, latitude: float, longitude: float) -> bool:
        return self.south <= latitude <= self.north and (longitude - self.west) % 360 <= self.width

    @property
    def width(self) -> float:
        return self.east - self.west + (360 if self.west > self.east else 0)

    @property
    def condition(self) -> str:
        """SQL on the columns `latitude` and `longitude`."""
        either = "OR" if self.west > self.east else "AND"
        return (
            f"(latitude BETWEEN {self.south!r} AND {self.north!r} "
            f"AND (longitude >= {self.west!r} {either} longitude <= {self.east!r}))"
        )


def kilometres(latitude: float, longitude: float, other_latitude: float, other_longitude: float) -> float:
    """Along the great circle."""
    north, east = math.radians(other_latitude - latitude), math.radians(other_longitude - longitude)
    shrink = math.cos(math.radians(latitude)) * math.cos(math.radians(other_latitude))
    half_chord = math.sqrt(math.sin(north / 2) ** 2 + shrink * math.sin(east / 2) ** 2)
    return math.degrees(2 * math.asin(min(half_chord, 1))) * KM_PER_DEGREE


def around(latitude: float, longitude: float, km: float) -> Area:
    """An area that holds a circle."""
    down = km / KM_PER_DEGREE
    across = down / max(math.cos(math.radians(min(abs(latitude) + down, 90))), 1e-6)
    if across >= 180:
        return Area(latitude - down, -180, latitude + down, 180)
    return Area(latitude - down, wrapped(longitude - across), latitude + down, wrapped(longitude + across))


def wrapped(longitude: float) -> float:
    return (longitude + 180) % 360 - 180


def band(latitude: float) -> int:
    """Towns are indexed by their band of latitude, and then by longitude."""
    return math.floor(latitude * _BANDS_IN_A_DEGREE)
