"""The map of the world, trips, and this day in earlier years."""

from fastapi import Response

from humlens.model.places import Anniversary, Outlines, TileServer, Trip, WorldMap
from humlens.web.common import Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("places")

_FOR_A_WEEK = {"Cache-Control": "private, max-age=604800"}


class Tiles(Body):
    address: str | None
    credit: str = ""


@router.get("/places")
def world_map(library: Visitor, q: str = "", area: str = "", zoom: int | None = None) -> Json[WorldMap]:
    """The positions of a query's hits in clusters, within an area: `south,west,north,east`."""
    return Json(library.world_map(q, area=area, zoom=zoom))


@router.get("/trips")
def trips(library: Visitor) -> Json[list[Trip]]:
    """The times away from home, the latest first. Each has the query that lists it."""
    return Json(library.trips())


@router.get("/on-this-day")
def on_this_day(library: Visitor, day: str = "") -> Json[list[Anniversary]]:
    """The pictures of the same day in earlier years. The default is the server's today."""
    return Json(library.on_this_day(day))


@router.get("/outlines")
def outlines(library: Visitor, area: str) -> Json[Outlines]:
    """The coasts, borders and largest towns of an area."""
    return Json(library.outlines(area))


@router.get("/tile-server")
def tile_server(library: Visitor) -> Json[TileServer | None]:
    """Where the detailed map comes from, or null. Only administrators are told the address."""
    return Json(library.tile_server())


@router.put("/tile-server", status_code=204)
def use_tile_server(library: Visitor, body: Tiles) -> None:
    """Name the tile server for all users, or with a null address, none. That takes an administrator."""
    library.use_tile_server(body.address, credit=body.credit)


@router.get("/tiles/{zoom}/{column}/{row}", response_class=Response)
def tile(library: Visitor, zoom: int, column: int, row: int, version: int = 0) -> Response:
    """One tile of the detailed map, fetched from the tile server. Pass that server's `version`, for caches."""
    mime, data = library.tile(zoom, column, row)
    return Response(data, media_type=mime, headers=_FOR_A_WEEK)
