"""Sources, and the state of indexing."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from humlens.catalogue.accounts import find_user
from humlens.devices.addresses import Login
from humlens.errors import NotAllowedError
from humlens.services.indexer import Indexer
from humlens.web.common import Json, Visitor

router = APIRouter(prefix="/api", tags=["indexing"])


def _indexer(request: Request) -> Indexer:
    indexer: Indexer = request.app.state.indexer
    return indexer


Indexing = Annotated[Indexer, Depends(_indexer)]


class NewSource(BaseModel):
    """`path` is a folder of the server's machine or a URL, and `user` whose source it is, if not the visitor's."""

    path: str
    name: str | None = None
    exclude: list[str] | None = None
    user: str | None = None
    login: Login | None = None


class Pause(BaseModel):
    paused: bool


@router.get("/status")
def status(library: Visitor) -> Json:
    """Counts, how far analysis has come, and failed files."""
    return Json(library.status())


@router.get("/sources")
def sources(library: Visitor) -> Json:
    """The visitor's sources, and whether they are reachable."""
    return Json(library.sources())


@router.post("/sources")
def add_source(library: Visitor, indexer: Indexing, source: NewSource) -> Json:
    """Register a folder or URL, and start indexing it. For administrators. Answers with the visitor's sources."""
    library.register(source.path, name=source.name, exclude=source.exclude, login=source.login, user=source.user)
    indexer.scan(library.user if source.user is None else find_user(library.db, source.user))
    return Json(library.sources())


@router.delete("/sources", status_code=204)
def remove_source(library: Visitor, name: str) -> None:
    """Stop indexing a source. No file is touched."""
    library.remove_source(name)


@router.get("/indexing")
def activity(library: Visitor, indexer: Indexing) -> Json:
    """What indexing is doing for the visitor."""
    return Json(indexer.activity(library.user))


@router.post("/indexing")
def scan(library: Visitor, indexer: Indexing, retry: bool = False) -> Json:
    """Start a scan of the visitor's sources. With `retry`, failed files are tried again."""
    indexer.scan(library.user, retry=retry)
    return Json(indexer.activity(library.user))


@router.patch("/indexing")
def pause(library: Visitor, indexer: Indexing, body: Pause) -> Json:
    """Pause or resume all indexing. For administrators."""
    if not library.user.administrator:
        raise NotAllowedError("Only an administrator may pause indexing.")
    indexer.pause(body.paused)
    return Json(indexer.activity(library.user))
