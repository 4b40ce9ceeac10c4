"""What the visitor of a guest link gets: a plain page, thumbnails, and files without metadata."""

from html import escape
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from humlens.errors import NotFoundError
from humlens.library import Library
from humlens.model.hits import Hit
from humlens.model.shares import Visit
from humlens.web.files import ContentResponse
from humlens.web.routing import STRICT, Json, api_router

router = api_router("guests", "/guest/{secret}", strict=False)

_PAGE_SIZE = 300
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex"><title>{title}</title><link rel="stylesheet" href="/static/guest.css">
<main><h1>{title}</h1>{body}</main></html>"""


def _library(request: Request) -> Library:
    library: Library = request.app.state.library
    return library


def _item(base: str, hit: Hit) -> str:
    address, name = f"{base}/documents/{hit.id}", escape(hit.name)
    if hit.kind == "audio":
        return f'<li class="sound">{name}<audio controls preload="none" src="{address}/content"></audio></li>'
    picture = f'<img loading="lazy" alt="{name}" src="{address}/thumbnail">' if hit.details["thumbnail"] else name
    return f'<li class="{hit.kind}"><a href="{address}/content">{picture}</a></li>'


@router.get("", response_class=HTMLResponse)
def page(request: Request, secret: str, offset: int = 0) -> Response:
    """The page of a guest link."""
    try:
        visit = _library(request).visit(secret, limit=_PAGE_SIZE, offset=offset)
    except NotFoundError as error:
        return HTMLResponse(_PAGE.format(title="Nothing here", body=f"<p>{escape(str(error))}</p>"), 404)
    items = "".join(_item(f"/guest/{quote(secret)}", hit) for hit in visit.documents)
    more = f'<p><a href="?offset={offset + _PAGE_SIZE}">More</a></p>' if offset + _PAGE_SIZE < visit.total else ""
    body = f"<p>This link works until {visit.expires[:16].replace('T', ' ')} UTC.</p><ul>{items}</ul>{more}"
    return HTMLResponse(_PAGE.format(title=escape(visit.name or "Shared with you"), body=body))


@router.get("/documents", dependencies=[STRICT])
def documents(request: Request, secret: str, limit: int = _PAGE_SIZE, offset: int = 0) -> Json[Visit]:
    """What a guest link holds."""
    return Json(_library(request).visit(secret, limit=limit, offset=offset))


@router.get("/documents/{id}/thumbnail", response_class=Response)
def guest_thumbnail(request: Request, secret: str, id: str) -> Response:
    """A small JPEG."""
    return Response(_library(request).guest(secret).thumbnail(id), media_type="image/jpeg")


@router.get("/documents/{id}/content", response_class=FileResponse)
def guest_content(request: Request, secret: str, id: str) -> Response:
    """The picture or sound without any embedded metadata, with ranges."""
    return ContentResponse(_library(request).guest(secret).content(id))
