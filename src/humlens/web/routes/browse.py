"""Overviews of the library, and documents in formats that every browser reads."""

from fastapi import Response
from fastapi.responses import StreamingResponse

from humlens.model.hits import Hit
from humlens.model.music import Album, Artist
from humlens.model.overviews import Completion, Listing, Map, Month
from humlens.model.record import Record
from humlens.web.common import Visitor
from humlens.web.routing import Json, api_router

router = api_router("browsing")


class AlbumWithTracks(Record):
    album: Album
    tracks: list[Hit]


@router.get("/timeline")
def timeline(library: Visitor) -> Json[list[Month]]:
    """How many photos and videos each month holds, in the order in which an unsorted search lists them."""
    return Json(library.timeline())


@router.get("/folders")
def folders(library: Visitor, path: str = "") -> Json[Listing]:
    """The visitor's sources, or the folders inside one, with the query that lists the documents below it."""
    return Json(library.folders(path))


@router.get("/music/albums")
def albums(library: Visitor, artist: str = "") -> Json[list[Album]]:
    """Music albums: all, or those on which an artist appears."""
    return Json(library.albums(artist))


@router.get("/music/albums/{id}")
def album(library: Visitor, id: str) -> Json[AlbumWithTracks]:
    """The album that a recording is on, and its tracks in disc and track order."""
    album, tracks = library.album(id)
    return Json(AlbumWithTracks(album=album, tracks=tracks))


@router.get("/music/artists")
def artists(library: Visitor) -> Json[list[Artist]]:
    """Everyone who is credited on a recording."""
    return Json(library.artists())


@router.get("/completions")
def completions(library: Visitor, text: str = "", limit: int = 12) -> Json[list[Completion]]:
    """Ways to finish one term of a query."""
    return Json(library.complete(text, limit=limit))


@router.get("/map")
def collection_map(library: Visitor, by: str = "") -> Json[Map]:
    """The pictures on a self-organising map, in a space such as `meaning`. Each cell has the query that lists it."""
    return Json(library.map(by))


@router.get("/documents/{id}/preview", response_class=Response)
def preview(library: Visitor, id: str, megapixels: float = 4) -> Response:
    """A photo of any format, or a video's poster frame, as a large JPEG."""
    return Response(library.preview(id, megapixels=megapixels), media_type="image/jpeg")


@router.get("/documents/{id}/stream", response_class=StreamingResponse)
def stream(library: Visitor, id: str, start: float = 0) -> Response:
    """A recording of any format as MP3, or a video as MP4, from a second on. To seek, ask again."""
    mime, chunks = library.stream(id, start=start)
    return StreamingResponse(chunks, media_type=mime)
