"""Albums, playlists and favourites, which are ordered lists of documents, and saved searches."""

import json
import secrets
from collections.abc import Sequence
from typing import Any

from humlens.catalogue import accounts, carried_hides, contributions
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change
from humlens.catalogue.locations import NOT_MISSING
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import NotAllowedError, NotFoundError, UsageError
from humlens.model.collections import Collection
from humlens.model.shares import Share
from humlens.text import clean_name, fold, suggestion

FAVOURITES = "favourites"
"""Every user has this collection, which is empty until something is put in it."""

STEP, ITEMS_STEP = "collection", "items"

State = dict[str, Any]
"""A collection's `name` and `query`."""

Placed = Sequence[Sequence[int]]
"""Documents, each with its index in a collection."""


def folded_name(name: str) -> str:
    return FAVOURITES if fold(name) == "favorites" else fold(name)


def _size(view: View) -> str:
    tables = "collection_items i JOIN documents d ON d.n = i.document"
    return f"({view.select('count(*)', tables=tables, where=f'i.collection = c.id AND {NOT_MISSING}').text})"


def collections_of(view: View) -> list[Collection]:
    """The user's own, and then those that are shared with them."""
    rows = view.db.all(
        f"SELECT c.name, c.query, {_size(view)} FROM collections c WHERE c.owner = ? ORDER BY c.folded", view.user.id
    )
    own = [Collection(name, query, size if query is None else None) for name, query, size in rows]
    return own + list(_shared_with(view).values())


def names_holding(view: View, document: int) -> list[str]:
    """Of the user's own collections, and then of those of others to which the user has added it."""
    own = view.db.column(
        "SELECT c.name FROM collections c JOIN collection_items i ON i.collection = c.id "
        "WHERE i.document = ? AND c.owner = ? ORDER BY c.folded",
        document,
        view.user.id,
    )
    return own + [share.name for share in contributions_of(view, document)]


def contributions_of(view: View, document: int | None) -> list[Share]:
    """What the user shares by having added it to others' collections, or only one document."""
    counts = contributions.counts(view, document)
    shared = _shared_with(view) if counts else {}
    return [
        Share("contribution", album.name, album.name, album.owner or "", "view", "add", counts[id], open=False)
        for id, album in shared.items()
        if id in counts
    ]


def _shared_with(view: View) -> dict[int, Collection]:
    """By id. One in which the user knows of nothing is itself unknown, unless it is open to them."""
    rows = view.db.all(
        f"SELECT c.id, u.name, c.name, {_size(view)} FROM collections c JOIN users u ON u.id = c.owner "
        "WHERE u.kind = 'user' AND c.owner != ?1 "
        "AND c.id IN (SELECT collection FROM grants WHERE (content OR metadata) "
        'AND collection NOT NULL AND (holder = ?1 OR holder IN (SELECT "group" FROM members WHERE user = ?1))) '
        "AND NOT EXISTS (SELECT 1 FROM grants WHERE collection = c.id AND holder = ?1 "
        "AND NOT content AND NOT metadata) ORDER BY u.folded, c.folded",
        view.user.id,
    )
    found = {
        id: Collection(f"{owner}/{name}", None, size, owner, contributions.is_open(view.db, id, view.user.id))
        for id, owner, name, size in rows
    }
    return {id: collection for id, collection in found.items() if collection.size or collection.open}


def _for_contributing(view: View, name: str, documents: Sequence[int]) -> int | None:
    """The id of another user's collection of that name, if these documents are all the user's own."""
    shared = None if own_id(view.db, view.user.id, name) else _shared_as(view, name)
    if shared and documents and not all(view.has(Right.OWN, document) for document in documents):
        raise NotAllowedError(f"In '{name}' you may add and take out only your own documents.")
    return shared if documents else None


def _shared_as(view: View, name: str) -> int | None:
    shared = _shared_with(view) if "/" in name else {}
    return next((id for id, collection in shared.items() if fold(collection.name) == fold(name)), None)


def own_id(db: Database, owner: int, name: str) -> int | None:
    id: int | None = db.value("SELECT id FROM collections WHERE owner = ? AND folded = ?", owner, folded_name(name))
    return id


def lookup(view: View, name: str, *, to_read: bool = False) -> tuple[int, str | None]:
    """A collection's id, and its query if it is a saved search. Favourites that do not exist yet have the id 0."""
    own = own_id(view.db, view.user.id, name)
    if own:
        return own, view.db.value("SELECT query FROM collections WHERE id = ?", own)
    shared = _shared_as(view, name)
    if shared and not to_read:
        raise NotAllowedError(f"Only its owner may change or share the collection '{name}'.")
    if not shared and folded_name(name) != FAVOURITES:
        known = {FAVOURITES, *(collection.name for collection in collections_of(view))}
        raise NotFoundError(f"There is no collection '{name}'. {suggestion(name, known)}")
    return shared or 0, None


def favourites_id(view: View) -> int:
    """They always exist for the user, so making their row is no step of the journal."""
    known = own_id(view.db, view.user.id, FAVOURITES)
    return known or view.db.insert("collections", id=new_id(), owner=view.user.id, name=FAVOURITES, folded=FAVOURITES)


def new_id() -> int:
    """Not SQLite's next, which may be that of a deleted collection that the journal can bring back."""
    return secrets.randbits(48) | 1 << 48


def _refuse_anothers_name(view: View, name: str) -> None:
    """Or else adding to an album that its owner has renamed would make a private one."""
    owner, slash, rest = name.partition("/")
    is_other_user = "SELECT 1 FROM users WHERE folded = ? AND kind = 'user' AND id != ?"
    if slash and view.db.value(is_other_user, fold(owner), view.user.id):
        shared = [collection.name for collection in _shared_with(view).values()]
        raise NotFoundError(f"{owner} shares no collection '{rest}' with you. {suggestion(name, shared, '')}".strip())


def _ensure(view: View, change: Change, name: str, query: str | None) -> int:
    name = clean_name(name, "collection's name")
    if folded_name(name) == FAVOURITES:
        favourites_id(view)
    elif not (own_id(view.db, view.user.id, name) or _shared_as(view, name)):
        _refuse_anothers_name(view, name)
        set_state(change, new_id(), {"name": name, "query": query})
    collection, stored = lookup(view, name)
    if (stored is None) != (query is None):
        raise UsageError(f"'{name}' is a {'collection' if stored is None else 'saved search'}. Pick another name.")
    return collection


def items_of(db: Database, collection: int) -> list[int]:
    return db.column("SELECT document FROM collection_items WHERE collection = ? ORDER BY position", collection)


def put(view: View, change: Change, name: str, documents: Sequence[int], position: int | None) -> None:
    """Place documents from a position that counts from 1, or at the end. Those already there move."""
    collection = _for_contributing(view, name, documents) or _ensure(view, change, name, None)
    placed, held = dict.fromkeys(documents), items_of(view.db, collection)
    contributions.end(view.db, collection, placed.keys() - held)  # only its owner can share a document anew
    others = [document for document in held if document not in placed]
    index = len(others)
    if position:  # it counts only what the user can see
        shown = set(view.select("d.n", where=f"d.n IN {JSON_LIST}", values=[json.dumps(others)]).column())
        indexes = [index for index, document in enumerate(others) if document in shown]
        index = indexes[position - 1] if position <= len(indexes) else index
    rearrange(change, collection, [], [(document, index + offset) for offset, document in enumerate(placed)])


def take_out(view: View, change: Change, name: str, documents: Sequence[int]) -> None:
    rearrange(change, _for_contributing(view, name, documents) or lookup(view, name)[0], documents, [])


def rearrange(change: Change, collection: int, taken: Sequence[int], placed: Placed) -> None:
    """Take some documents out of a collection, and put others at their indexes."""
    db, before = change.db, items_of(change.db, collection)
    touched = {*taken, *(document for document, _ in placed)}
    contributions.record(
        change, collection, taken=set(taken), placed={number for number, _ in placed}, held=set(before)
    )
    after = [document for document in before if document not in touched]
    for document, index in sorted(placed, key=lambda item: item[1]):
        after.insert(index, document)
    if after == before:
        return
    gone, new = set(before) - set(after), set(after) - set(before)
    db.run_many(
        "DELETE FROM collection_items WHERE collection = ? AND document = ?", [(collection, each) for each in gone]
    )
    db.run_many(
        "INSERT INTO collection_items VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET position = excluded.position "
        "WHERE position != excluded.position",
        [(collection, document, index) for index, document in enumerate(after)],
    )
    name = db.value("SELECT name FROM collections WHERE id = ?", collection)
    if new:
        action, summary = "add", f"{_items(len(new))} to {name}"
    elif gone:
        action, summary = "remove", f"{_items(len(gone))} from {name}"
    else:
        action, summary = "change", f"the order of {name}"
    item = {"collection": collection, "before": _indexes(before, touched), "after": _indexes(after, touched)}
    change.record(ITEMS_STEP, None, action, summary, item)


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count:,} items"


def _indexes(order: list[int], documents: set[int]) -> Placed:
    return [(document, index) for index, document in enumerate(order) if document in documents]


def replace_document(db: Database, old: int, new: int) -> None:
    """In every collection, when a scan finds that one document stands for another."""
    db.run("UPDATE OR IGNORE collection_items SET document = ? WHERE document = ?", new, old)


def save_search(view: View, change: Change, name: str, query: str) -> None:
    collection = _ensure(view, change, name, query)
    set_state(change, collection, {**(state_of(view.db, collection) or {}), "query": query})


def rename(view: View, change: Change, name: str, new_name: str) -> None:
    collection, query = lookup(view, name)
    if collection:
        set_state(change, collection, {"name": clean_name(new_name, "collection's name"), "query": query})


def state_of(db: Database, collection: int) -> State | None:
    row = db.one("SELECT name, query FROM collections WHERE id = ?", collection)
    return dict(row) if row else None


def set_state(change: Change, collection: int, after: State | None, contents: dict[str, Any] | None = None) -> None:
    """Create, change or delete one of the author's collections. `contents` are those that a deletion recorded."""
    db, before = change.db, state_of(change.db, collection)
    if after == before:
        return
    item: dict[str, Any] = {"collection": collection, "before": before, "after": after}
    if after is None:
        assert before
        carried_hides.put(change, carried_hides.of_collection(db, collection))
        item["contents"] = _contents(db, collection)
        db.run("DELETE FROM collections WHERE id = ?", collection)
        change.record(STEP, None, "remove", _called(before), item)
        return
    folded = folded_name(after["name"])
    is_taken = own_id(db, change.author, after["name"]) not in (None, collection)
    if is_taken or (folded == FAVOURITES and after["query"] is not None):
        raise UsageError(
            f"There is already a collection '{after['name']}'. Rename that one first, or pick another name."
        )
    if before is None:
        db.insert("collections", conflict="ABORT", id=collection, owner=change.author, folded=folded, **after)
        _restore_contents(change, collection, contents or {})
        change.record(STEP, None, "add", _called(after), item | {"items": items_of(db, collection)})
    else:
        db.update("collections", collection, folded=folded, **after)
        renamed = f" to {after['name']}" if after["name"] != before["name"] else ""
        change.record(STEP, None, "change", _called(before) + renamed, item)


def _called(state: State) -> str:
    return f"the {'collection' if state['query'] is None else 'saved search'} {state['name']}"


def _contents(db: Database, collection: int) -> dict[str, Any]:
    grants = db.all("SELECT holder, content, metadata FROM grants WHERE collection = ? ORDER BY id", collection)
    open_to = db.column("SELECT holder FROM grants WHERE collection = ? AND open", collection)
    return {"items": items_of(db, collection), "grants": [list(grant) for grant in grants], "open_to": open_to}


def _restore_contents(change: Change, collection: int, contents: dict[str, Any]) -> None:
    """A share with a group or a guest link that has ended meanwhile stays ended."""
    change.db.run_many(
        "INSERT OR IGNORE INTO collection_items SELECT ?, coalesce(stack_parent, n), ? FROM documents WHERE n = ?",
        [(collection, index, document) for index, document in enumerate(contents.get("items", []))],
    )
    change.db.run_many(
        "INSERT INTO grants (owner, collection, content, metadata, holder) "
        "SELECT ?, ?, ?, ?, id FROM users WHERE id = ?",
        [(change.author, collection, *levels, holder) for holder, *levels in contents.get("grants", [])],
    )
    change.db.run_many(
        "UPDATE grants SET open = 1 WHERE collection = ? AND holder = ?",
        [(collection, holder) for holder in contents.get("open_to", [])],
    )
    accounts.end_shares_of_deleted_groups(change.db)
