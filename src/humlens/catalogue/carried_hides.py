"""Hides that are put on documents themselves, so that an edit which takes away their cause exposes nothing."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from humlens.catalogue import accounts, audiences
from humlens.catalogue.database import Database
from humlens.catalogue.journal import Change
from humlens.catalogue.share_rules import ASPECTS, HIDE, hidden_from

STEP = "hides"

Hide = tuple[int, str]
"""A holder, and the aspect that is hidden from them."""

Move = Sequence[Any]
"""A document, a holder, an aspect, and the document's own level for them before and after."""


def standing(db: Database, documents: Sequence[int]) -> dict[int, set[Hide]]:
    db.derive()
    coverages = audiences.coverages_of(db, json.dumps(documents))
    return {
        document: {(holder, aspect) for aspect in ASPECTS for holder in hidden_from(coverages[document], aspect)}
        for document in documents
    }


def of_collection(db: Database, collection: int) -> dict[int, set[Hide]]:
    """The hides on a collection, for each of its owner's documents on which they stand."""
    rows = db.all("SELECT holder, content, metadata FROM grants WHERE collection = ?", collection)
    stated = {(row["holder"], aspect) for row in rows for aspect in ASPECTS if row[aspect] == HIDE}
    if not stated:
        return {}
    documents = db.column(
        "SELECT d.n FROM collections c JOIN collection_items i ON i.collection = c.id "
        "JOIN documents d ON d.n = i.document AND d.owner = c.owner WHERE c.id = ?",
        collection,
    )
    return {document: hides & stated for document, hides in standing(db, documents).items()}


def put(change: Change, hides: Mapping[int, set[Hide]]) -> None:
    moves = [
        (document, holder, aspect, _level(change.db, document, holder, aspect), HIDE)
        for document in hides
        for holder, aspect in sorted(hides[document])
    ]
    _make(change, moves, "add")


def take_back(change: Change, moves: Iterable[Move], action: str) -> None:
    """A level that has been set again since stands."""
    reverse = [
        (document, holder, aspect, after, before)
        for document, holder, aspect, before, after in moves
        if _level(change.db, document, holder, aspect) == after
    ]
    _make(change, reverse, action)


def _level(db: Database, document: int, holder: int, aspect: str) -> int | None:
    level: int | None = db.value(f"SELECT {aspect} FROM grants WHERE document = ? AND holder = ?", document, holder)
    return level


def _make(change: Change, moves: Iterable[Move], action: str) -> None:
    made = []
    for document, holder, aspect, before, after in moves:
        if before == after:
            continue
        change.db.run(
            f"INSERT INTO grants (owner, holder, document, {aspect}) SELECT d.owner, u.id, d.n, ?3 "
            "FROM documents d, users u WHERE d.n = ?1 AND NOT d.purged AND u.id = ?2 "
            f"ON CONFLICT (document, holder) DO UPDATE SET {aspect} = ?3",
            document,
            holder,
            None if after and accounts.is_deleted_group(change.db, holder) else after,
        )
        change.db.run("DELETE FROM grants WHERE document = ? AND content IS NULL AND metadata IS NULL", document)
        made.append((document, holder, aspect, before, after))
    if made:
        count = len({move[0] for move in made})
        items = "1 item" if count == 1 else f"{count:,} items"
        change.record(STEP, None, action, f"the hides of {items}", {"moves": made})
