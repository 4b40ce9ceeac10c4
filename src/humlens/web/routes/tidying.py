"""Renaming, placing, stacking, the trash, and deleting for good."""

import io
from typing import Annotated

from fastapi import Query, Response

from humlens.model.annotations import Geotagged
from humlens.model.record import Record
from humlens.model.tidying import Trashed
from humlens.text import readable
from humlens.web.common import Visitor
from humlens.web.routing import Body, Changed, Json, api_router, change_header, changed

router = api_router("tidying")


class Chosen(Body):
    documents: list[str]


class Renaming(Body):
    kind: str
    old: str
    new: str
    only: list[str] | None = None


class Geotagging(Chosen):
    track: str
    zone: str | None = None


class Unstacking(Chosen):
    whole: bool = True


class Resolution(Chosen):
    keep: str | None = None


class Copy(Body):
    id: str
    path: str


class Trashing(Body):
    documents: list[str] = []
    copies: list[Copy] = []


class Deleted(Record):
    """How many items are gone for good."""

    deleted: int


@router.get("/matches")
def matches(library: Visitor, q: Annotated[str, Query(min_length=1)]) -> Json[list[str]]:
    """The ids of all the confident hits of a query, to pass to any edit."""
    return Json(library.matches(q))


@router.post("/rename")
def rename(library: Visitor, body: Renaming) -> Json[Changed]:
    """Rename a `tag`, a `person` or an `event`, everywhere or `only` on some documents. Onto another, it merges."""
    return changed(library.rename(body.kind, body.old, body.new, only=body.only))


@router.post("/geotag")
def geotag(library: Visitor, body: Geotagging) -> Json[Geotagged]:
    """Give documents the positions of a GPX track, whose text is `track`."""
    result = library.geotag(body.documents, io.BytesIO(readable(body.track).encode()), zone=body.zone)
    return Json(result, headers=change_header(result.change))


@router.post("/stacks")
def stack(library: Visitor, body: Chosen) -> Json[Changed]:
    """Put documents under one hit, that of the first."""
    return changed(library.stack(*body.documents))


@router.post("/stacks/remove")
def unstack(library: Visitor, body: Unstacking) -> Json[Changed]:
    """Take the stacks of some documents apart, or without `whole` take only those documents out."""
    return changed(library.unstack(*body.documents, whole=body.whole))


@router.post("/duplicates/resolve")
def resolve_duplicates(library: Visitor, body: Resolution) -> Json[Changed]:
    """Keep one of some duplicates with what was said of all, and move the others to the trash."""
    return changed(library.resolve_duplicates(body.documents, keep=body.keep))


@router.get("/trash")
def trashed(library: Visitor) -> Json[list[Trashed]]:
    """What the visitor's trash holds."""
    return Json(library.trashed())


@router.get("/trash/{id}/thumbnail", response_class=Response)
def trashed_thumbnail(library: Visitor, id: str) -> Response:
    """A small JPEG of something in the visitor's trash."""
    return Response(library.trashed_thumbnail(id), media_type="image/jpeg")


@router.post("/trash")
def trash(library: Visitor, body: Trashing) -> Json[Changed]:
    """Move documents to the trash, or single copies of them."""
    return changed(library.trash(*body.documents, copies=[(copy.id, copy.path) for copy in body.copies]))


@router.post("/trash/restore")
def untrash(library: Visitor, body: Chosen) -> Json[Changed]:
    """Put files back where they were."""
    return changed(library.untrash(*body.documents))


@router.post("/trash/empty")
def empty_trash(library: Visitor, body: Chosen) -> Json[Deleted]:
    """Delete some documents in the trash for good, with all that is known of them."""
    return Json(Deleted(deleted=library.empty_trash(*body.documents) if body.documents else 0))


@router.post("/purge")
def purge(library: Visitor, body: Chosen) -> Json[Deleted]:
    """Delete all that is known of some forgotten or missing documents."""
    return Json(Deleted(deleted=library.purge(*body.documents)))
