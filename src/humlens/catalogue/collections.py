"""Albums, playlists and favourites, which are ordered lists of documents, and saved searches."""

from collections.abc import Sequence

from humlens.catalogue.database import Database
from humlens.catalogue.rights import listed
from humlens.errors import NotAllowedError, NotFoundError, UsageError
from humlens.model.collections import Collection
from humlens.model.users import User
from humlens.text import clean_name, fold, suggestion

FAVOURITES = "favourites"
"""Every user has this collection, which is empty until something is put in it."""


def folded_name(name: str) -> str:
    return FAVOURITES if fold(name) == "favorites" else fold(name)


def _size(user: User) -> str:
    return (
        "(SELECT count(*) FROM collection_items i JOIN documents d ON d.n = i.document "
        f"WHERE i.collection = c.id AND {listed(user)})"
    )


def collections_of(db: Database, user: User) -> list[Collection]:
    """The user's own, and then those that are shared with them."""
    rows = db.all(f"SELECT c.name, c.query, {_size(user)} FROM collections c WHERE c.owner = ? ORDER BY c.key", user.id)
    own = [Collection(name, query, size if query is None else None) for name, query, size in rows]
    return own + list(_shared_with(db, user).values())


def _shared_with(db: Database, user: User) -> dict[int, Collection]:
    """By id. One in which the user knows of nothing is itself unknown."""
    rows = db.all(
        f"SELECT c.id, u.name, c.name, {_size(user)} FROM collections c JOIN users u ON u.id = c.owner "
        "WHERE c.owner != ?1 AND c.id IN (SELECT collection FROM grants WHERE (content OR metadata) "
        'AND collection NOT NULL AND (holder = ?1 OR holder IN (SELECT "group" FROM members WHERE user = ?1))) '
        "AND NOT EXISTS (SELECT 1 FROM grants WHERE collection = c.id AND holder = ?1 "
        "AND NOT content AND NOT metadata) ORDER BY u.key, c.key",
        user.id,
    )
    return {id: Collection(f"{owner}/{name}", None, size, owner) for id, owner, name, size in rows if size}


def _shared_as(db: Database, user: User, name: str) -> int | None:
    shared = _shared_with(db, user) if "/" in name else {}
    return next((id for id, collection in shared.items() if fold(collection.name) == fold(name)), None)


def lookup(db: Database, user: User, name: str, *, to_read: bool = False) -> tuple[int, str | None]:
    """A collection's id, and its query if it is a saved search. Favourites that do not exist yet have the id 0."""
    row = db.one("SELECT id, query FROM collections WHERE owner = ? AND key = ?", user.id, folded_name(name))
    if not row and (shared := _shared_as(db, user, name)):
        if not to_read:
            raise NotAllowedError(f"Only its owner may change or share the collection '{name}'.")
        return shared, None
    if not row and folded_name(name) != FAVOURITES:
        known = {FAVOURITES, *(collection.name for collection in collections_of(db, user))}
        raise NotFoundError(f"There is no collection '{name}'. {suggestion(name, known)}")
    return (row["id"], row["query"]) if row else (0, None)


def _ensure(db: Database, user: User, name: str, query: str | None) -> int:
    name = clean_name(name, "collection's name")
    if not _shared_as(db, user, name):
        db.insert("collections", conflict="IGNORE", owner=user.id, name=name, key=folded_name(name), query=query)
    collection, stored = lookup(db, user, name)
    if (stored is None) != (query is None) or (query is not None and folded_name(name) == FAVOURITES):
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
    key = folded_name(new_name)
    taken = db.value("SELECT 1 FROM collections WHERE owner = ? AND key = ? AND id != ?", user.id, key, collection)
    if taken or (key == FAVOURITES and query is not None):
        raise UsageError(f"There is already a collection '{new_name}'.")
    db.update("collections", collection, name=new_name, key=key)


def delete(db: Database, user: User, name: str) -> None:
    db.run("DELETE FROM collections WHERE id = ?", lookup(db, user, name)[0])
