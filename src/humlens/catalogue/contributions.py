"""By adding documents to another's open collection, their owner shares them with all who have that collection."""

from collections.abc import Iterable

from humlens.catalogue.database import Database
from humlens.catalogue.folder_grants import REACHES
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import NotAllowedError


def is_open(db: Database, collection: int, user: int) -> bool:
    """Whether a user may add to another's collection. Nobody may from whom it is hidden."""
    rows = db.all(f"SELECT open, content FROM grants WHERE ({REACHES}) AND collection = ?2", user, collection)
    return any(opened for opened, _ in rows) and all(content != 0 for _, content in rows)


def record(change: Change, collection: int, *, taken: set[int], placed: set[int], held: set[int]) -> None:
    """Moving one that is `held` already shares nothing. If the collection's owner takes one out, it stays for undo."""
    db = change.db
    if db.value("SELECT owner FROM collections WHERE id = ?", collection) == change.author:
        return
    if placed and not is_open(db, collection, change.author):
        raise NotAllowedError("Only its owner may add to this collection. Ask them to open it to you.")
    end(db, collection, taken)
    db.run_many("INSERT OR IGNORE INTO contributions VALUES (?, ?)", [(n, collection) for n in placed - held])


def end(db: Database, collection: int, documents: Iterable[int]) -> None:
    db.run_many("DELETE FROM contributions WHERE document = ? AND collection = ?", [(n, collection) for n in documents])


def counts(view: View, document: int | None) -> dict[int, int]:
    """How many documents the user has in each collection of others, or only of one document."""
    query = view.select(
        "collection, count(*)",
        tables="contributions JOIN collection_items USING (document, collection) JOIN documents d ON d.n = document",
        where="?1 IS NULL OR d.n = ?1",
        then="GROUP BY collection",
        values=[document],
        right=Right.OWN,
    )
    return {row[0]: row[1] for row in query}
