"""The journal: every edit by a user is one change, made of steps that hold what is needed to take them back."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.model.annotations import Step
from humlens.ontology.terms import DOCUMENTS

STEPS = (
    "history h JOIN changes c ON c.id = h.change JOIN users u ON u.id = c.author "
    "LEFT JOIN documents d ON d.n = h.document"
)
AUTHOR = "coalesce(nullif(h.credit, ''), u.name)"

LARGEST = 2**63 - 1

_DOCUMENT_PREFIX = DOCUMENTS[""][:-1]


@dataclass(frozen=True)
class RecordedStep:
    """A step as its inverse gets it."""

    kind: str
    document: int | None
    action: str
    item: dict[str, Any]


class Change:
    """Records the steps of one edit. It gets its `id` with the first, so an edit that changes nothing has none."""

    def __init__(self, db: Database, author: int, undoes: int | None = None) -> None:
        self.db, self.author, self._undoes = db, author, undoes
        self.id: int | None = None
        self.steps = 0

    def record(
        self, kind: str, document: int | None, action: str, summary: str, item: dict[str, Any] | None, **more: str
    ) -> None:
        """`summary` completes "Added", "Removed" or "Changed". A step of a `document` shows in that one's history."""
        self.id = self.id or self.db.insert("changes", author=self.author, undoes=self._undoes)
        self.steps += 1
        columns: dict[str, Any] = {"kind": kind, "action": action, "summary": summary, **more}
        columns["item"] = item and json.dumps(item)
        self.db.insert("history", change=self.id, step=self.steps, document=document, **columns)


def tells_nothing(view: View, term: str) -> str:
    """A condition on the SQL value `term`, an RDF term: it is no document, or one that the user knows of."""
    length = len(_DOCUMENT_PREFIX)
    is_known = view.knows_id(f"rtrim(substr({term}, {length + 1}), '>')")
    return f"(substr({term}, 1, {length}) IS NOT '{_DOCUMENT_PREFIX}' OR {is_known})"


def readable_by(view: View) -> str:
    """A condition on a step `h`, its change `c` and its document `d`: what was removed stays with author and owner."""
    named = (
        f"iif(json_extract(h.item, '$.kind') = 'thumbnail', '{_DOCUMENT_PREFIX}' || json_extract(h.item, '$.value'), "
        "json_extract(h.item, '$.triple[2]'))"
    )
    return (
        f"(CASE WHEN h.document IS NULL THEN c.author = {view.user.id} "
        f"ELSE {view.may(Right.METADATA)} AND {view.user.id} IN (c.author, d.owner) "
        f"AND {tells_nothing(view, named)} END)"
    )


def history(
    view: View, limit: int, *, document: int | None = None, change: int | None = None, before: int | None = None
) -> list[Step]:
    """The steps that the user may read, the latest first: all, or those of one document or change."""
    conditions = [readable_by(view)]
    if document:
        conditions.append(f"h.document = {document}")
    if change:
        conditions.append(f"h.change = {change}")
    if before:
        conditions.append(f"h.change < {min(before, LARGEST)}")
    rows = view.db.all(
        f"SELECT c.id, d.id, {AUTHOR}, h.created, h.action, h.summary, c.undone FROM {STEPS} "
        f"WHERE {' AND '.join(conditions)} ORDER BY h.id DESC LIMIT ?",
        limit,
    )
    return [Step(row[0], row[1], row[2], row[3], row[4], row[5], bool(row[6])) for row in rows]


def latest_changes(view: View, limit: int, before: int, document: int | None) -> list[int]:
    """Those below a number that have a step which the user may read."""
    where = f"h.change < ? AND {readable_by(view)}" + (f" AND h.document = {document}" if document else "")
    sql = f"SELECT DISTINCT h.change FROM {STEPS} WHERE {where} ORDER BY h.change DESC LIMIT ?"
    return view.db.column(sql, before, limit)


def readable_steps(view: View, change: int) -> list[sqlite3.Row]:
    """In the order in which they were made, each with its change's `undoes` and `undone`."""
    return view.db.all(
        f"SELECT h.change, h.kind, h.action, h.summary, h.item, h.created, h.document, d.id, c.author, c.undoes, "
        f"c.undone, {AUTHOR} AS author_name FROM {STEPS} WHERE h.change = ? AND {readable_by(view)} ORDER BY h.id",
        change,
    )


def is_standing(db: Database, author: int, change: int) -> bool:
    """Whether a change is this user's, and has not been undone."""
    return bool(db.value("SELECT 1 FROM changes WHERE id = ? AND author = ? AND NOT undone", change, author))


def _within_reach(view: View) -> str:
    """A condition on the change `c`: it is the user's, stands, and has a step that they may take back."""
    open_to_them = f"h.document IS NULL OR d.owner = c.author OR {view.may(Right.ADD)}"
    steps = "SELECT 1 FROM history h LEFT JOIN documents d ON d.n = h.document WHERE h.change = c.id"
    return f"c.author = {view.user.id} AND NOT c.undone AND EXISTS ({steps} AND ({open_to_them}))"


def latest_edit(view: View) -> int | None:
    """The user's latest change that stands, and is neither an undo nor a redo."""
    sql = f"SELECT c.id FROM changes c WHERE c.undoes IS NULL AND {_within_reach(view)} ORDER BY c.id DESC"
    change: int | None = view.db.value(sql)
    return change


def latest_undo(view: View) -> int | None:
    """The user's latest change that took back an edit which is still undone. A new edit leaves nothing to redo."""
    change: int | None = view.db.value(
        "SELECT c.id FROM changes c JOIN changes edit ON edit.id = c.undoes "
        f"WHERE edit.undone AND edit.undoes IS NULL AND {_within_reach(view)} "
        "AND c.id > (SELECT max(id) FROM changes WHERE author = c.author AND undoes IS NULL) ORDER BY c.id DESC"
    )
    return change


def reversible_steps(db: Database, change: int) -> list[RecordedStep]:
    """The last first. The steps that an import brought from another library's history are not among them."""
    rows = db.all(
        "SELECT kind, document, action, item FROM history WHERE change = ? AND item NOT NULL ORDER BY id DESC", change
    )
    return [RecordedStep(kind, document, action, json.loads(item)) for kind, document, action, item in rows]


def mark_undone(db: Database, change: int) -> None:
    """If it was itself an undo, the change that it took back stands again, and so on. Its redoing is undone too."""
    redoing = "SELECT id FROM changes WHERE undoes = ?1 AND undone AND id > ?1"
    db.run(f"UPDATE changes SET undone = 1 WHERE id > ?1 AND undoes IN ({redoing})", change)
    undone = True
    current: int | None = change
    while current:
        db.update("changes", current, undone=undone)
        current = db.value("SELECT undoes FROM changes WHERE id = ?", current)
        undone = not undone
