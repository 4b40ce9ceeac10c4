"""Sources, and the state of indexing."""

from typing import Annotated

from fastapi import Depends, Request

from humlens.devices.addresses import Login
from humlens.errors import NotAllowedError
from humlens.model.sources import Activity, SourceState, Status
from humlens.services.indexer import Indexer
from humlens.text import fold
from humlens.web.common import Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("indexing")


def _indexer(request: Request) -> Indexer:
    indexer: Indexer = request.app.state.indexer
    return indexer


Indexing = Annotated[Indexer, Depends(_indexer)]


class NewSource(Body):
    """`path` is a folder of the server's machine or a URL, and `user` whose source it is, if not the visitor's."""

    path: str
    name: str | None = None
    exclude: list[str] | None = None
    user: str | None = None
    login: Login | None = None


class Pause(Body):
    paused: bool


@router.get("/status")
def status(library: Visitor) -> Json[Status]:
    """Counts, how far analysis has come, and failed files."""
    return Json(library.status())


@router.get("/sources")
def sources(library: Visitor, everyone: bool = False, removed: bool = False) -> Json[list[SourceState]]:
    """The visitor's sources, and whether they are reachable. `everyone` is for administrators."""
    return Json(library.sources(everyone=everyone, removed=removed))


@router.post("/sources")
def add_source(library: Visitor, indexer: Indexing, source: NewSource) -> Json[list[SourceState]]:
    """Register a folder or URL, and start indexing it. Answers with the visitor's sources.

    It takes an administrator, except to add a folder again that the visitor has removed.
    """
    library.register(source.path, name=source.name, exclude=source.exclude, login=source.login, user=source.user)
    named = [user for user in library.users() if source.user and fold(user.name) == fold(source.user)]
    indexer.scan(named[0] if named else library.user)
    return Json(library.sources())


@router.delete("/sources", status_code=204)
def remove_source(library: Visitor, name: str) -> None:
    """Stop indexing a source. No file is touched."""
    library.remove_source(name)


@router.get("/indexing")
def activity(library: Visitor, indexer: Indexing) -> Json[Activity]:
    """What indexing is doing for the visitor."""
    return Json(indexer.activity(library.user))


@router.post("/indexing")
def scan(library: Visitor, indexer: Indexing, retry: bool = False) -> Json[Activity]:
    """Start a scan of the visitor's sources. With `retry`, failed files are tried again."""
    indexer.scan(library.user, retry=retry)
    return Json(indexer.activity(library.user))


@router.patch("/indexing")
def pause(library: Visitor, indexer: Indexing, body: Pause) -> Json[Activity]:
    """Pause or resume all indexing. For administrators."""
    if not library.user.administrator:
        raise NotAllowedError("Only an administrator may pause indexing.")
    indexer.pause(body.paused)
    return Json(indexer.activity(library.user))
