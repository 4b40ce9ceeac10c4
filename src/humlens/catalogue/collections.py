"""Albums, playlists and favourites, which are ordered lists of documents, and saved searches."""

from collections.abc import Sequence
from dataclasses import dataclass

from humlens.catalogue.accounts import User
from humlens.catalogue.database import Database
from humlens.catalogue.rights import listed
from humlens.errors import NotFoundError, UsageError
from humlens.text import clean_name, fold, suggestion

FAVOURITES = "favourites"
"""Every user has this collection, which is empty until something is put in it."""


@dataclass(frozen=True)
class Collection:
    """A saved search has a `query` and no `size`."""

    name: str
    query: str | None
    size: int | None


def collection_key(name: str) -> str:
    return FAVOURITES if fold(name) == "favorites" else fold(name)


def collections_of(db: Database, user: User) -> list[Collection]:
    rows = db.all(
        "SELECT c.name, c.query, (SELECT count(*) FROM collection_items i JOIN documents d ON d.n = i.document "
        f"WHERE i.collection = c.id AND {listed(user)}) FROM collections c WHERE c.owner = ? ORDER BY c.key",
        user.id,
    )
    return [Collection(name, query, size if query is None else None) for name, query, size in rows]


def lookup(db: Database, user: User, name: str) -> tuple[int, str | None]:
    """A collection's id, and its query if it is a saved search. Favourites that do not exist yet have the id 0."""
    row = db.one("SELECT id, query FROM collections WHERE owner = ? AND key = ?", user.id, collection_key(name))
    if not row and collection_key(name) != FAVOURITES:
        known = {FAVOURITES, *(collection.name for collection in collections_of(db, user))}
        raise NotFoundError(f"There is no collection '{name}'. {suggestion(name, known)}")
    return (row["id"], row["query"]) if row else (0, None)


def _ensure(db: Database, user: User, name: str, query: str | None) -> int:
    name = clean_name(name, "collection's name")
    db.insert("collections", conflict="IGNORE", owner=user.id, name=name, key=collection_key(name), query=query)
    collection, stored = lookup(db, user, name)
    if (stored is None) != (query is None) or (query is not None and collection_key(name) == FAVOURITES):
        raise UsageError(f"'{name}' is a {'collection' if query is not None else 'saved search'}. Pick another name.")
    return collection


def put(db: Database, user: User, name: str, documents: Sequence[int], position: int | None) -> None:
    """Place documents from a position that counts from 1, or at the end. Those already there move."""
    collection, placed = _ensure(db, user, name, None), dict.fromkeys(documents)
    rows = db.all(
        f"SELECT d.n, {listed(user)} FROM collection_items i JOIN documents d ON d.n = i.document "
        "WHERE i.collection = ? ORDER BY i.position",
        collection,
    )
    others = [row for row in rows if row[0] not in placed]
    shown = [index for index, row in enumerate(others) if row[1]]
    at = shown[position - 1] if position and position <= len(shown) else len(others)
    order = [*(row[0] for row in others[:at]), *placed, *(row[0] for row in others[at:])]
    db.connection.executemany(
        "INSERT OR REPLACE INTO collection_items VALUES (?, ?, ?)",
        ((collection, document, index) for index, document in enumerate(order)),
    )


def take_out(db: Database, user: User, name: str, documents: Sequence[int]) -> None:
    collection, _ = lookup(db, user, name)
    for document in documents:
        db.run("DELETE FROM collection_items WHERE collection = ? AND document = ?", collection, document)


def save_search(db: Database, user: User, name: str, query: str) -> None:
    db.update("collections", _ensure(db, user, name, query), query=query)


def rename(db: Database, user: User, name: str, new_name: str) -> None:
    collection, query = lookup(db, user, name)
    new_name = clean_name(new_name, "collection's name")
    key = collection_key(new_name)
    taken = db.value("SELECT 1 FROM collections WHERE owner = ? AND key = ? AND id != ?", user.id, key, collection)
    if taken or (key == FAVOURITES and query is not None):
        raise UsageError(f"There is already a collection '{new_name}'.")
    db.update("collections", collection, name=new_name, key=key)


def delete(db: Database, user: User, name: str) -> None:
    db.run("DELETE FROM collections WHERE id = ?", lookup(db, user, name)[0])
