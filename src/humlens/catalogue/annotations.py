"""Storing annotations."""

import json
import sqlite3
from dataclasses import dataclass, replace
from typing import Any

from humlens.catalogue import tags
from humlens.catalogue.database import Database
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right, permits
from humlens.model.users import User
from humlens.ontology.annotations import KINDS, Annotation
from humlens.ontology.positions import Position

_DETAILS = ("role", "event", "type", "scale")
SELECT = "SELECT a.*, u.name AS author_name FROM annotations a JOIN users u ON u.id = a.author"


@dataclass(frozen=True)
class StoredAnnotation:
    """An annotation with who said it. `credit` is the author that an import named."""

    annotation: Annotation
    author: int
    origin: str = "user"
    credit: str = ""
    created: str = ""
    id: int = 0
    author_name: str = ""
    removed: bool = False

    @property
    def columns(self) -> dict[str, Any]:
        """What tells it from the document's other annotations."""
        annotation = self.annotation
        details = {name: value for name in _DETAILS if (value := getattr(annotation, name))}
        return {
            "kind": annotation.kind,
            "value": annotation.value,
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


def from_row(row: sqlite3.Row | dict[str, Any]) -> StoredAnnotation:
    """From a row of `SELECT`, or a step of the history."""
    annotation = annotation_of(row["kind"], row["value"], row["context"], row["position"], row["details"])
    stored = StoredAnnotation(annotation, row["author"], row["origin"], row["credit"], row["created"])
    if isinstance(row, dict):
        return stored
    return replace(stored, id=row["id"], author_name=row["author_name"], removed=bool(row["removed"]))


def of(db: Database, document: int, *, removed: bool = False) -> list[StoredAnnotation]:
    """A document's annotations in the order in which they came, with `removed` those that were taken off too."""
    rows = db.all(f"{SELECT} WHERE a.document = ? AND a.removed <= ? ORDER BY a.id", document, removed)
    return [from_row(row) for row in rows]


def showable(user: User) -> str:
    """A condition on the annotation `a`: it names no document that the user may not know of."""
    return (
        "(a.kind != 'thumbnail' OR EXISTS (SELECT 1 FROM documents d WHERE d.id = a.value AND "
        f"{permits(user, Right.KNOW)}))"
    )


def pictured(user: User) -> str:
    """SQL for the number of the document whose thumbnail the row `d` shows: one chosen for it, or else itself."""
    chosen = (
        "SELECT value FROM annotations INDEXED BY annotations_of_thumbnails WHERE document = d.n AND kind = 'thumbnail'"
    )
    return (
        "coalesce((SELECT (SELECT n FROM documents d JOIN thumbnails ON document = n WHERE id = a.value AND "
        f"{permits(user, Right.CONTENT)}) "
        f"FROM ({chosen}) a), d.n)"
    )


def insert(db: Database, document: int, stored: StoredAnnotation) -> int:
    term = tags.term(db, stored.annotation.value) if KINDS[stored.annotation.kind].context else None
    columns = stored.columns | ({"created": stored.created} if stored.created else {})
    return db.insert("annotations", document=document, term=term, removed=stored.removed, **columns)


def add(change: Change, document: int, stored: StoredAnnotation) -> None:
    """Add an annotation unless it is there. One of the file can only be brought back."""
    known = next((other for other in of(change.db, document, removed=True) if other.columns == stored.columns), None)
    if known and known.removed:
        change.db.update("annotations", known.id, removed=0)
    elif known or stored.origin == "file":
        return
    else:
        insert(change.db, document, stored)
    change.record(document, "add", str(stored.annotation), stored.columns | {"created": stored.created})


def remove(change: Change, document: int, stored: StoredAnnotation) -> None:
    """What is still in the file is marked rather than deleted, so that no scan brings it back."""
    if stored.origin == "file":
        change.db.update("annotations", stored.id, removed=1)
    else:
        change.db.run("DELETE FROM annotations WHERE id = ?", stored.id)
    change.record(document, "remove", str(stored.annotation), stored.columns | {"created": stored.created})


def alike(one: Annotation, other: Annotation) -> bool:
    """Whether two say the same. Tags do in any spelling."""
    spelled_alike = KINDS[one.kind].context and tags.folded_path(one.value) == tags.folded_path(other.value)
    return (replace(one, value=other.value) if spelled_alike else one) == other


def replaces(new: StoredAnnotation, old: StoredAnnotation) -> bool:
    """A document has one title, whoever gave it. Each author has one rating of each position."""
    if not KINDS[new.annotation.kind].single or (old.annotation.kind, old.origin) != (new.annotation.kind, "user"):
        return False
    return new.annotation.kind != "rating" or (old.author, old.credit, old.annotation.position) == (
        new.author,
        new.credit,
        new.annotation.position,
    )
