"""One document: its description, pictures, file and tags."""

import hashlib
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import FileResponse

from humlens.media.regions import Region
from humlens.model.documents import Document, Forgotten
from humlens.model.inside import Moment, WrittenLine
from humlens.web.common import Visitor
from humlens.web.files import ContentResponse
from humlens.web.routing import Body, Changed, Json, api_router, change_header, changed, no_content

router = api_router("documents")


class Documents(Body):
    documents: list[str]


class Tags(Body):
    names: list[str]
    context: str = "misc"
    region: Region | None = None


@router.get("/documents/{id}")
def show(library: Visitor, id: str, original: bool = False) -> Json[Document]:
    """All that the visitor may know of a document."""
    return Json(library.show(id, original=original))


@router.get("/documents/{id}/thumbnail", response_class=Response)
def thumbnail(library: Visitor, id: str, request: Request, at: float | None = None) -> Response:
    """A small JPEG, or a video's frame `at` a second. Browsers ask each time, so that a revoked right holds at once."""
    jpeg = library.thumbnail(id, at=at)
    headers = {"ETag": f'"{hashlib.sha256(jpeg).hexdigest()[:20]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(jpeg, media_type="image/jpeg", headers=headers)


@router.get("/documents/{id}/moments")
def moments(library: Visitor, id: str) -> Json[list[Moment]]:
    """The spans into which a video is split. Each has its frame, as the thumbnail at its start."""
    return Json(library.moments(id))


@router.get("/documents/{id}/text")
def text(library: Visitor, id: str, q: str = "") -> Json[list[WrittenLine]]:
    """The lines that are written in a photo, with the places where they hold the words of a query."""
    return Json(library.text(id, q))


@router.get("/documents/{id}/content", response_class=FileResponse)
def content(library: Visitor, id: str) -> Response:
    """The file itself, with ranges."""
    return ContentResponse(library.content(id))


@router.post("/documents/{id}/tags")
def tag(library: Visitor, id: str, tags: Tags) -> Json[Document]:
    """Add tags. Answers with the document."""
    change = library.tag(id, *tags.names, context=tags.context, region=tags.region)
    return Json(library.show(id), headers=change_header(change))


@router.delete("/documents/{id}/tags")
def untag(library: Visitor, id: str, name: Annotated[list[str], Query()]) -> Json[Document]:
    """Take tags off. Answers with the document."""
    change = library.untag(id, *name)
    return Json(library.show(id), headers=change_header(change))


@router.get("/forgotten")
def forgotten(library: Visitor) -> Json[list[Forgotten]]:
    """The documents that were dropped from the catalogue."""
    return Json(library.forgotten())


@router.post("/forgotten")
def forget_many(library: Visitor, selection: Documents) -> Json[Changed]:
    """Forget several documents as one change: all of them, or none."""
    return changed(library.forget(*selection.documents))


@router.put("/forgotten/{id}", status_code=204)
def forget(library: Visitor, id: str) -> Response:
    """Drop a document from the catalogue, never from disk."""
    return no_content(library.forget(id))


@router.delete("/forgotten/{id}", status_code=204)
def remember(library: Visitor, id: str) -> Response:
    """Bring a forgotten document back."""
    return no_content(library.remember(id))
