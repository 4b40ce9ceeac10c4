"""Shares, and the owner's side of guest links."""

from typing import Any, Literal

from fastapi import Request

from humlens.model.documents import Access
from humlens.model.record import Record
from humlens.model.shares import Link, Share, ShareOutcome
from humlens.model.sources import Destination
from humlens.web.common import Visitor
from humlens.web.reach import is_local
from humlens.web.routing import Body, Json, api_router

router = api_router("sharing")


class Selection(Body):
    """Documents, or one folder (its full path, or `SOURCE/below`), collection or query."""

    documents: list[str] = []
    folder: str | None = None
    collection: str | None = None
    query: str | None = None

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "documents"}


class Holder(Selection):
    to: str


class Withdrawal(Holder):
    dry_run: bool = False


class NewShare(Holder):
    content: Literal["view", "hide"] | None = None
    metadata: Literal["hide", "see", "add", "change"] | None = None
    open: bool | None = None


class NewLink(Selection):
    name: str = ""
    days: float = 7
    password: str | None = None
    originals: bool = False


class Address(Record):
    """One that is `local` works only on the server's own machine."""

    url: str
    local: bool


@router.get("/shares")
def shares(library: Visitor, document: str | None = None) -> Json[list[Share]]:
    """What the visitor has shared, or the shares that bear on one of their documents."""
    return Json(library.shares(document))


@router.put("/shares")
def share(library: Visitor, share: NewShare) -> Json[ShareOutcome]:
    """Set the rights of the user or group `to`. Answers how many documents it covers, and how many they know of."""
    return Json(library.share(*share.documents, **share.options()))


@router.post("/shares/withdraw")
def unshare(library: Visitor, share: Withdrawal) -> Json[ShareOutcome]:
    """Take a share back. Answers how many documents it covered, how many stay known, and whom it exposes any to."""
    return Json(library.unshare(*share.documents, **share.options()))


@router.get("/documents/{id}/audience")
def audience(library: Visitor, id: str) -> Json[dict[str, Access]]:
    """The other users who know of one of the visitor's documents, with their rights."""
    return Json(library.audience(id))


@router.get("/links")
def links(library: Visitor, document: str | None = None) -> Json[list[Link]]:
    """The visitor's guest links that have not expired, or those that give one of their documents."""
    return Json(library.links(document))


@router.post("/links")
def link(library: Visitor, request: Request, link: NewLink) -> Json[Address]:
    """A new guest link. Its address is shown this once."""
    origin = request.app.state.site.public_origin or str(request.base_url).rstrip("/")
    return Json(Address(url=origin + library.link(*link.documents, **link.options()), local=is_local(origin)))


@router.delete("/links/{id}", status_code=204)
def revoke_link(library: Visitor, id: str) -> None:
    """End a guest link."""
    library.revoke(id)


@router.get("/destinations")
def destinations(library: Visitor, source: str | None = None, folder: str | None = None) -> Json[list[Destination]]:
    """Where an upload with these parameters would land, and who would see it."""
    return Json(library.destinations(source=source, folder=folder))
