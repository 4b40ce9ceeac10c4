"""Storing annotations."""

import json
import sqlite3
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from humlens.catalogue import tags
from humlens.catalogue.database import Database
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.ontology.annotations import KINDS, Annotation, value_for
from humlens.ontology.positions import Position
from humlens.text import fold, split_levels

_DETAILS = ("role", "event", "type", "scale")
STEP = "annotation"
NAME = "coalesce(t.path, a.value)"
COLUMNS = f"a.*, {NAME} AS name, u.name AS author_name"
TABLES = "annotations a JOIN users u ON u.id = a.author LEFT JOIN terms t ON t.id = a.term"
"""`from_row` takes the `COLUMNS` of these tables. `NAME` is today's name of a tag, and the value of any other kind."""


@dataclass(frozen=True)
class StoredAnnotation:
    """An annotation with who said it. `credit` is the author that an import named.

    A tag has today's name of its `entity`. `written` is its value as it was given, if that differs.
    """

    annotation: Annotation
    author: int
    origin: str = "user"
    credit: str = ""
    created: str = ""
    id: int = 0
    author_name: str = ""
    removed: bool = False
    entity: int | None = None
    written: str = ""

    @property
    def as_written(self) -> Annotation:
        return replace(self.annotation, value=self.written) if self.written else self.annotation

    @property
    def columns(self) -> dict[str, Any]:
        """What tells it from the document's other annotations."""
        annotation = self.annotation
        details = {name: value for name in _DETAILS if (value := getattr(annotation, name))}
        return {
            "kind": annotation.kind,
            "value": self.written or annotation.value,
            "context": annotation.context,
            "position": json.dumps(annotation.position.to_json()) if annotation.position else "",
            "details": json.dumps(details) if details else "",
            "author": self.author,
            "credit": self.credit,
            "origin": self.origin,
        }


def annotation_of(kind: str, value: str, context: str, position: str, details: str) -> Annotation:
    more = json.loads(details) if details else {}
    more |= {"scale": tuple(more["scale"])} if "scale" in more else {}
    return Annotation(kind, value, context, Position.from_json(position) if position else None, **more)


def from_row(row: sqlite3.Row) -> StoredAnnotation:
    value = value_for(row["kind"], row["name"]) if row["term"] else row["name"]
    return StoredAnnotation(
        annotation_of(row["kind"], value, row["context"], row["position"], row["details"]),
        row["author"],
        row["origin"],
        row["credit"],
        row["created"],
        row["id"],
        row["author_name"],
        bool(row["removed"]),
        row["entity"],
        "" if row["value"] == value else row["value"],
    )


def from_step(item: dict[str, Any]) -> StoredAnnotation:
    annotation = annotation_of(item["kind"], item["value"], item["context"], item["position"], item["details"])
    return StoredAnnotation(
        annotation, item["author"], item["origin"], item["credit"], item["created"], entity=item.get("entity")
    )


def of(db: Database, document: int, *, removed: bool = False, kind: str | None = None) -> list[StoredAnnotation]:
    """A document's annotations in the order in which they came, with `removed` those that were taken off too."""
    where = "a.document = ? AND a.removed <= ? AND a.kind = coalesce(?, a.kind)"
    rows = db.all(f"SELECT {COLUMNS} FROM {TABLES} WHERE {where} ORDER BY +a.id", document, removed, kind)
    return [from_row(row) for row in rows]


def edited_documents(db: Database) -> list[int]:
    """Those of which a user has said something, or taken something off, or renamed it."""
    return db.column(
        "SELECT DISTINCT document FROM annotations a LEFT JOIN terms t ON t.id = a.term "
        "WHERE origin = 'user' OR removed OR t.path != a.value"
    )


def paths_in_use(db: Database, author: int) -> list[list[str]]:
    """The folded levels of each tag that a user or their files gave."""
    paths = db.column(
        "SELECT path FROM terms WHERE id IN (SELECT term FROM annotations WHERE author = ? AND NOT removed)", author
    )
    return [split_levels(fold(path)) for path in paths]


def taking_part(db: Database, author: int) -> list[tuple[int, StoredAnnotation]]:
    """A user's annotations that name an event in which someone takes part, each with its document."""
    where = "a.author = ? AND a.details != '' AND json_extract(a.details, '$.event') NOT NULL"
    return [(row["document"], from_row(row)) for row in db.all(f"SELECT {COLUMNS} FROM {TABLES} WHERE {where}", author)]


def showable(view: View) -> str:
    """A condition on the annotation `a`: it names no document that the user may not know of."""
    return f"(a.kind != 'thumbnail' OR {view.knows_id('a.value')})"


def shown_to(view: View, document: int) -> list[StoredAnnotation]:
    """Those of a document whose metadata the user may see."""
    sql = f"SELECT {COLUMNS} FROM {TABLES} WHERE a.document = ? AND NOT a.removed AND {showable(view)} ORDER BY a.id"
    return [from_row(row) for row in view.db.all(sql, document)]


def without_repeats(rows: list[StoredAnnotation]) -> list[StoredAnnotation]:
    """After a merge, two annotations of one author can say the same."""
    unique: dict[object, StoredAnnotation] = {}
    for row in rows:
        said = row.columns | {"value": row.annotation.value}
        unique.setdefault(tuple(said.values()), row)
    return list(unique.values())


def pictured(view: View) -> str:
    """SQL for the number of the document whose thumbnail the row `d` shows: one chosen for it, or else itself."""
    chosen = (
        "SELECT value FROM annotations INDEXED BY annotations_of_thumbnails WHERE document = d.n AND kind = 'thumbnail'"
    )
    visible = view.select(
        "d.n",
        tables="documents d JOIN thumbnails ON document = d.n",
        where="d.id = a.value",
        right=Right.CONTENT,
        companions=True,
    )
    return f"coalesce((SELECT ({visible.text}) FROM ({chosen}) a), d.n)"


def insert(db: Database, document: int, stored: StoredAnnotation) -> None:
    """Without a step in the journal, as for what a file says."""
    columns = stored.columns | ({"created": stored.created} if stored.created else {})
    term = tags.term(db, stored.as_written.path) if KINDS[stored.annotation.kind].context else None
    db.insert("annotations", document=document, term=term, entity=stored.entity, removed=stored.removed, **columns)


def delete(db: Database, stored: StoredAnnotation) -> None:
    db.run("DELETE FROM annotations WHERE id = ?", stored.id)


def add(change: Change, document: int, stored: StoredAnnotation) -> None:
    """Add an annotation unless it is there. One of the file can only be brought back."""
    columns = stored.columns
    condition = " AND ".join(f"{column} = ?" for column in columns)
    known = change.db.one(
        f"SELECT id, removed FROM annotations WHERE document = ? AND {condition}", document, *columns.values()
    )
    if known and known["removed"]:
        change.db.update("annotations", known["id"], removed=0)
    elif known or stored.origin == "file":
        return
    else:
        insert(change.db, document, stored)
    _record(change, document, "add", stored)


def remove(change: Change, document: int, stored: StoredAnnotation) -> None:
    """What is still in the file is marked rather than deleted, so that no scan brings it back."""
    if stored.origin == "file":
        change.db.update("annotations", stored.id, removed=1)
    else:
        delete(change.db, stored)
    _record(change, document, "remove", stored)


def _record(change: Change, document: int, action: str, stored: StoredAnnotation) -> None:
    item = stored.columns | {"created": stored.created, "entity": stored.entity}
    change.record(STEP, document, action, str(stored.annotation), item)


def alike(one: Annotation, other: Annotation) -> bool:
    """Whether two say the same. Tags do in any spelling."""
    if one.kind != other.kind or not KINDS[one.kind].context:
        return one == other
    spelled_alike = _spelling(one.kind, one.value) == _spelling(other.kind, other.value)
    return spelled_alike and replace(one, value=other.value) == other


@lru_cache(16384)
def _spelling(kind: str, value: str) -> str:
    return tags.folded_path(Annotation(kind, value).path)


def replaces(new: StoredAnnotation, old: StoredAnnotation) -> bool:
    """A document has one title, whoever gave it. Each author has one rating of each position."""
    if not KINDS[new.annotation.kind].single or (old.annotation.kind, old.origin) != (new.annotation.kind, "user"):
        return False
    return new.annotation.kind != "rating" or (old.author, old.credit, old.annotation.position) == (
        new.author,
        new.credit,
        new.annotation.position,
    )
