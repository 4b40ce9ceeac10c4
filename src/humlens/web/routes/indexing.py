"""Sources, and the state of indexing."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from humlens.errors import NotAllowedError
from humlens.web.common import Json, Visitor
from humlens.web.indexer import Indexer

router = APIRouter(prefix="/api", tags=["indexing"])


def _indexer(request: Request, library: Visitor) -> Indexer:
    if not library.user.administrator:
        raise NotAllowedError("Only an administrator may watch and steer indexing.")
    indexer: Indexer = request.app.state.indexer
    return indexer


Indexing = Annotated[Indexer, Depends(_indexer)]


class NewSource(BaseModel):
    path: str
    name: str | None = None
    exclude: list[str] | None = None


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
    """Register a folder of the server's machine, and start indexing it. Answers with the sources."""
    library.register(source.path, name=source.name, exclude=source.exclude)
    indexer.scan()
    return Json(library.sources())


@router.delete("/sources", status_code=204)
def remove_source(library: Visitor, name: str) -> None:
    """Stop indexing a source. No file is touched."""
    library.remove_source(name)


@router.get("/indexing")
def activity(indexer: Indexing) -> Json:
    """What indexing is doing now."""
    return Json(indexer.activity)


@router.post("/indexing")
def scan(indexer: Indexing, retry: bool = False) -> Json:
    """Start a scan. With `retry`, failed files are tried again."""
    indexer.scan(retry=retry)
    return Json(indexer.activity)


@router.patch("/indexing")
def pause(indexer: Indexing, wish: Pause) -> Json:
    """Pause or resume indexing."""
    indexer.pause(wish.paused)
    return Json(indexer.activity)
