"""Many files as one download."""

from typing import Annotated
from urllib.parse import parse_qs

from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from humlens.web.common import Visitor
from humlens.web.files import ArchiveResponse
from humlens.web.routing import api_router

router = api_router("documents")

_NOTHING = "Name some documents, or give a query as q."
_FORM = {"type": "object", "properties": {"document": {"type": "array", "items": {"type": "string"}}}}
_FORM_BODY = {"requestBody": {"content": {"application/x-www-form-urlencoded": {"schema": _FORM}}}}


async def _posted_ids(request: Request, library: Visitor) -> list[str]:
    return parse_qs((await request.body()).decode(errors="replace")).get("document", [])


@router.get("/archive.zip", response_class=StreamingResponse)
def archive(
    library: Visitor, q: str | None = None, document: Annotated[list[str] | None, Query()] = None, name: str = ""
) -> Response:
    """The files of a query's confident hits, or of some documents, as a zip archive called `name`."""
    if q is None and not document:
        raise HTTPException(400, _NOTHING)
    return ArchiveResponse(library.archive(*document or (), query=q), name)


@router.post("/archive.zip", response_class=StreamingResponse, openapi_extra=_FORM_BODY)
def archive_of_many(library: Visitor, ids: Annotated[list[str], Depends(_posted_ids)], name: str = "") -> Response:
    """The same for more documents than an address holds. The body is a form with a field `document` for each."""
    if not ids:
        raise HTTPException(400, _NOTHING)
    return ArchiveResponse(library.archive(*ids), name)
