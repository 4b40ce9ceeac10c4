"""What the visitor of a guest link gets: a gallery, and its pictures, sound and files."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, StreamingResponse

from humlens.errors import LockedOutError, NotAllowedError, NotFoundError
from humlens.library import Library
from humlens.model.shares import Visit
from humlens.web import guest_page
from humlens.web.files import ArchiveResponse, ContentResponse
from humlens.web.routing import STRICT, Body, Json, api_router

router = api_router("guests", "/guest/{secret}", strict=False)

_PAGE_SIZE = 300
_COOKIE = "humlens-guest"
_UNTITLED = "Shared with you"


class LinkPassword(Body):
    password: str


def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


def _key(request: Request) -> str:
    return request.cookies.get(_COOKIE, "")


def _guest(request: Request, secret: str) -> Library:
    return _library(request).guest(secret, key=_key(request))


Guest = Annotated[Library, Depends(_guest)]


def _title(request: Request, secret: str) -> str:
    return _library(request).visit(secret, limit=1, key=_key(request)).name or _UNTITLED


@router.get("", response_class=HTMLResponse)
def page(request: Request, secret: str, offset: int = 0) -> Response:
    """The gallery of a guest link. It lists everything, whatever the `offset`."""
    try:
        title = _title(request, secret)
    except NotAllowedError:
        title = _UNTITLED
    except NotFoundError as error:
        return guest_page.in_words(str(error), 404)
    return guest_page.gallery(title, f"/guest/{quote(secret)}/archive.zip")


@router.post("/unlock", status_code=204, dependencies=[STRICT])
def unlock(request: Request, response: Response, secret: str, body: LinkPassword) -> None:
    """Give the link's password, which sets a cookie. 403 if wrong, and 429 after too many failures."""
    try:
        key = _library(request).unlock(secret, body.password, address=request.client.host if request.client else "")
    except LockedOutError as error:
        raise HTTPException(429, str(error), {"Retry-After": str(error.seconds)}) from None
    secure = (request.app.state.site.public_origin or "").startswith("https:")
    response.set_cookie(_COOKIE, key, path=f"/guest/{secret}", secure=secure, httponly=True, samesite="lax")


@router.get("/documents", dependencies=[STRICT])
def documents(request: Request, secret: str, limit: int = _PAGE_SIZE, offset: int = 0) -> Json[Visit]:
    """What a guest link holds."""
    return Json(_library(request).visit(secret, limit=limit, offset=offset, key=_key(request)))


@router.get("/archive.zip", response_class=StreamingResponse)
def guest_archive(request: Request, secret: str, guest: Guest) -> Response:
    """All that the link holds, as a zip archive."""
    return ArchiveResponse(guest.archive(), _title(request, secret))


@router.get("/documents/{id}/thumbnail", response_class=Response)
def guest_thumbnail(guest: Guest, id: str) -> Response:
    """A small JPEG."""
    return Response(guest.thumbnail(id), media_type="image/jpeg")


@router.get("/documents/{id}/preview", response_class=Response)
def guest_preview(guest: Guest, id: str) -> Response:
    """A photo of any format as a JPEG of up to 4 megapixels."""
    return Response(guest.preview(id), media_type="image/jpeg")


@router.get("/documents/{id}/content", response_class=FileResponse)
def guest_content(guest: Guest, id: str) -> Response:
    """The file, with ranges. It holds no metadata, unless the link gives originals."""
    return ContentResponse(guest.content(id))


@router.get("/documents/{id}/sound", response_class=FileResponse)
def guest_sound(guest: Guest, id: str) -> Response:
    """Like `content`, but a MIDI file is rendered as WAV."""
    return ContentResponse(guest.sound(id))


@router.get("/documents/{id}/stream", response_class=StreamingResponse)
def guest_stream(guest: Guest, id: str, start: float = 0) -> Response:
    """A recording of any format as MP3, or a video as MP4, from a second on."""
    mime, chunks = guest.stream(id, start=start)
    return StreamingResponse(chunks, media_type=mime)
