"""Collections and saved searches. Names travel as parameters, since they may hold slashes."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from humlens.web.common import Json, Visitor

router = APIRouter(prefix="/api/collections", tags=["collections"])


class Items(BaseModel):
    name: str
    documents: list[str] = []
    position: int | None = None


class SavedSearch(BaseModel):
    name: str
    query: str


class Renaming(BaseModel):
    name: str
    new_name: str


@router.get("")
def collections(library: Visitor) -> Json:
    """The visitor's collections and saved searches. Search for `in:NAME` to list one."""
    return Json(library.collections())


@router.patch("", status_code=204)
def rename(library: Visitor, renaming: Renaming) -> None:
    """Rename a collection or saved search."""
    library.rename_collection(renaming.name, renaming.new_name)


@router.delete("", status_code=204)
def delete(library: Visitor, name: str) -> None:
    """Delete a collection or saved search."""
    library.delete_collection(name)


@router.post("/items", status_code=204)
def collect(library: Visitor, items: Items) -> None:
    """Put documents in a collection, which is created if need be, or move them within it."""
    library.collect(items.name, *items.documents, position=items.position)


@router.delete("/items", status_code=204)
def uncollect(library: Visitor, name: str, id: Annotated[list[str], Query()]) -> None:
    """Take documents out of a collection."""
    library.uncollect(name, *id)


@router.put("/searches", status_code=204)
def save(library: Visitor, search: SavedSearch) -> None:
    """Save a search under a name."""
    library.save_search(search.name, search.query)
