"""Where and when pictures were taken, and the map that they are shown on.

An area is a text of four edges in degrees, `south,west,north,east`, as the query field `area:` takes it.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cluster:
    """Positions that lie close together at some zoom, around their mean.

    `place` is the path of the town, region or country that holds them all, and `area` their extent. `cover` is the
    id of a picture that the user may view, and `query` lists all of them.
    """

    latitude: float
    longitude: float
    count: int
    place: str | None
    cover: str | None
    area: str
    query: str


@dataclass(frozen=True)
class WorldMap:
    """The largest clusters come first. `extent` is the area of all hits that have a position, also beyond the map."""

    zoom: int
    clusters: list[Cluster]
    extent: str | None


@dataclass(frozen=True)
class Trip:
    """Days away from home, from `first` to `last`, such as `2019-07-12`. `name` says where."""

    name: str
    first: str
    last: str
    count: int
    cover: str | None
    query: str


@dataclass(frozen=True)
class Anniversary:
    """The pictures of one day in an earlier year. `place` names where they were taken, if any has a position."""

    day: str
    years_ago: int
    place: str | None
    count: int
    cover: str | None
    query: str


@dataclass(frozen=True)
class Town:
    """A place of the table that comes with Humlens, in degrees."""

    name: str
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Outlines:
    """What a map is drawn from. Each ring and line lists latitudes and longitudes in turn.

    `land` lacks small islands. Their coasts lie about 22 km inside the rings of `island_waters`.
    """

    land: list[list[float]]
    island_waters: list[list[float]]
    borders: list[list[float]]
    towns: list[Town]


@dataclass(frozen=True)
class TileServer:
    """Where a detailed map comes from. Only administrators are told the `address`, which may hold a key.

    `version` changes with the address, so that a browser does not show the tiles that it has kept of another server.
    """

    address: str | None
    credit: str
    version: int
