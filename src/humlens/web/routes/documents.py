"""One document: its description, pictures, file and tags."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from humlens.media.regions import Region
from humlens.web.common import Json, Visitor
from humlens.web.files import ContentResponse

router = APIRouter(prefix="/api", tags=["documents"])


class Tags(BaseModel):
    names: list[str]
    context: str = "misc"
    region: Region | None = None


@router.get("/documents/{id}")
def show(library: Visitor, id: str, original: bool = False) -> Json:
    """All that the visitor may know of a document."""
    return Json(library.show(id, original=original))


@router.get("/documents/{id}/thumbnail", response_class=Response)
def thumbnail(library: Visitor, id: str, request: Request) -> Response:
    """A small JPEG. Browsers keep it but ask each time, so that a revoked right holds at once."""
    jpeg = library.thumbnail(id)
    headers = {"ETag": f'"{hashlib.sha256(jpeg).hexdigest()[:20]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(jpeg, media_type="image/jpeg", headers=headers)


@router.get("/documents/{id}/content", response_class=FileResponse)
def content(library: Visitor, id: str) -> Response:
    """The file itself, with ranges."""
    return ContentResponse(library.content(id))


@router.post("/documents/{id}/tags")
def tag(library: Visitor, id: str, tags: Tags) -> Json:
    """Add tags. Answers with the document."""
    library.tag(id, *tags.names, context=tags.context, region=tags.region)
    return Json(library.show(id))


@router.delete("/documents/{id}/tags")
def untag(library: Visitor, id: str, name: Annotated[list[str], Query()]) -> Json:
    """Take tags off. Answers with the document."""
    library.untag(id, *name)
    return Json(library.show(id))


@router.get("/forgotten")
def forgotten(library: Visitor) -> Json:
    """The documents that were dropped from the catalogue."""
    return Json(library.forgotten())


@router.put("/forgotten/{id}", status_code=204)
def forget(library: Visitor, id: str) -> None:
    """Drop a document from the catalogue, never from disk."""
    library.forget(id)


@router.delete("/forgotten/{id}", status_code=204)
def remember(library: Visitor, id: str) -> None:
    """Bring a forgotten document back."""
    library.remember(id)
