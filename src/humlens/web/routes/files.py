"""Kept copies, moves and uploads."""

import os

from fastapi import Request

from humlens.model.documents import Document
from humlens.model.sources import Kept, Uploaded
from humlens.web.common import BINARY_BODY, LargeUpload, Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("devices")

_LATEST_MILLISECONDS = 2**42


class Limit(Body):
    limit: int
    user: str | None = None


class MoveTarget(Body):
    source: str
    folder: str | None = None


@router.get("/kept")
def kept(library: Visitor) -> Json[Kept]:
    """How many copies the visitor keeps, their size and the limit, in bytes. `is:kept` finds them."""
    return Json(library.kept())


@router.patch("/kept", status_code=204)
def limit_kept(library: Visitor, body: Limit) -> None:
    """Set how many bytes a user may keep. For administrators."""
    library.limit_kept(body.limit, user=body.user)


@router.put("/kept/{id}", status_code=204)
def keep(library: Visitor, id: str) -> None:
    """Make a document always on line. 409 if it is off line or the limit is reached."""
    library.keep(id)


@router.delete("/kept/{id}", status_code=204)
def release(library: Visitor, id: str, force: bool = False) -> None:
    """Drop a kept copy. 409 if the original cannot be read, unless `force` is set."""
    library.release(id, force=force)


@router.post("/documents/{id}/move")
def move(library: Visitor, id: str, to: MoveTarget) -> Json[Document]:
    """Move a document's files to another of the visitor's sources. Answers with the document."""
    library.move(id, to.source, folder=to.folder)
    return Json(library.show(id))


@router.post("/uploads", openapi_extra=BINARY_BODY)
def upload(
    library: Visitor,
    request: Request,
    file: LargeUpload,
    name: str,
    source: str | None = None,
    folder: str | None = None,
    modified: int = 0,
) -> Json[Uploaded]:
    """Store the request's body as the file `name` in one of the visitor's sources, and index it.

    `modified` is the file's date in milliseconds since 1970, as browsers give it. Answers with `id`, `path`, and
    `new`, which is false if the visitor had the file already.
    """
    if 0 < modified < _LATEST_MILLISECONDS:
        os.utime(file, ns=(modified * 10**6,) * 2)
    indexer = request.app.state.indexer
    uploaded = library.upload(file, name=name, source=source, folder=folder, runner=indexer.reader)
    indexer.analyse(library.user)
    return Json(uploaded)
