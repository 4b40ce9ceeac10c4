"""Collections and saved searches. Names travel as parameters, since they may hold slashes.

An edit answers with the header X-Change, which holds its number for `/api/undo`.
"""

from typing import Annotated

from fastapi import Query, Response

from humlens.model.collections import Collection
from humlens.web.common import Visitor
from humlens.web.routing import Body, Json, api_router, no_content

router = api_router("collections", "/api/collections")


class Items(Body):
    name: str
    documents: list[str] = []
    position: int | None = None


class TakenItems(Body):
    name: str
    documents: list[str]


class SavedSearch(Body):
    name: str
    query: str


class Renaming(Body):
    name: str
    new_name: str


@router.get("")
def collections(library: Visitor) -> Json[list[Collection]]:
    """The visitor's collections and saved searches. Search for `in:NAME` to list one."""
    return Json(library.collections())


@router.patch("", status_code=204)
def rename(library: Visitor, renaming: Renaming) -> Response:
    """Rename a collection or saved search."""
    return no_content(library.rename_collection(renaming.name, renaming.new_name))


@router.delete("", status_code=204)
def delete(library: Visitor, name: str) -> Response:
    """Delete a collection or saved search."""
    return no_content(library.delete_collection(name))


@router.post("/items", status_code=204)
def collect(library: Visitor, items: Items) -> Response:
    """Put documents in a collection, which is created if need be, or move them within it."""
    return no_content(library.collect(items.name, *items.documents, position=items.position))


@router.delete("/items", status_code=204)
def uncollect(library: Visitor, name: str, id: Annotated[list[str], Query()]) -> Response:
    """Take documents out of a collection."""
    return no_content(library.uncollect(name, *id))


@router.post("/items/remove", status_code=204)
def uncollect_many(library: Visitor, items: TakenItems) -> Response:
    """The same, for more documents than an address holds."""
    return no_content(library.uncollect(items.name, *items.documents))


@router.put("/searches", status_code=204)
def save(library: Visitor, search: SavedSearch) -> Response:
    """Save a search under a name."""
    return no_content(library.save_search(search.name, search.query))
