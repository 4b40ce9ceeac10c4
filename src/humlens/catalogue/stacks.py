"""A RAW file beside its JPEG, or a Live Photo's clip beside its picture, is one hit: that of the picture."""

import os
import sqlite3

from humlens.catalogue import collections, descriptions, documents
from humlens.catalogue.database import Database
from humlens.media.formats import format_of

_LONGEST_CLIP_SECONDS = 5


def restack(db: Database, source: int, stem: bytes) -> None:
    """Decide again which of the files that share a path but for the suffix belong together."""
    db.derive(descriptions.NAME)
    rows = db.all(  # without the plus, SQLite reads the whole source in the order of its paths
        "SELECT d.n, d.kind, d.captured, d.duration, d.available, d.forgotten, l.path "
        "FROM locations l JOIN documents d ON d.n = l.document WHERE l.source = ? AND l.stem = ? ORDER BY +l.path",
        source,
        stem,
    )
    photos = [row for row in rows if row["kind"] == "photo"]
    parent = min(photos, key=lambda row: (not row["available"], _is_raw(row)), default=None)
    for row in rows:
        if parent and row["n"] != parent["n"] and _accompanies(row, parent):
            _stack(db, row["n"], under=parent["n"])
        elif row["available"]:
            _reconsider(db, row)


def _stack(db: Database, document: int, *, under: int) -> None:
    _set_parent(db, under, None)
    _set_parent(db, document, under)


def _reconsider(db: Database, row: sqlite3.Row) -> None:
    """A companion takes over while the picture that stood for it is away, and leaves if the two have parted."""
    parent = db.one(
        "SELECT n, available FROM documents WHERE n = (SELECT stack_parent FROM documents WHERE n = ?)", row["n"]
    )
    if not parent:
        return
    if not parent["available"]:
        _stack(db, parent["n"], under=row["n"])
    elif not _lie_together(db, row["n"], parent["n"]):
        _set_parent(db, row["n"], None)
        if row["kind"] == "photo" and not _is_raw(row):
            collections.replace_document(db, parent["n"], row["n"])


def _lie_together(db: Database, one: int, other: int) -> bool:
    sql = "SELECT 1 FROM locations a JOIN locations b USING (source, stem) WHERE a.document = ? AND b.document = ?"
    return bool(db.value(sql, one, other))


def _is_raw(row: sqlite3.Row) -> bool:
    known = format_of(os.fsdecode(row["path"]))
    return bool(known and known.raw)


def _accompanies(row: sqlite3.Row, parent: sqlite3.Row) -> bool:
    if bool(row["forgotten"]) != bool(parent["forgotten"]):
        return False
    undated = not (row["captured"] and parent["captured"])
    if row["kind"] == "video":
        same_month = undated or row["captured"][:7] == parent["captured"][:7]
        return same_month and (row["duration"] or 0) <= _LONGEST_CLIP_SECONDS
    # A camera's counter wraps, so two files of one name may be different shots.
    same_shot = undated or row["captured"][:10] == parent["captured"][:10]
    return _is_raw(row) and not _is_raw(parent) and same_shot


def _set_parent(db: Database, document: int, parent: int | None) -> None:
    """Annotations always sit on the document that is listed."""
    former = db.value("SELECT stack_parent FROM documents WHERE n = ?", document)
    if former == parent:
        return
    db.update("documents", document, stack_parent=parent)
    if parent is None:
        documents.inherit(db, former, document)
    else:
        documents.inherit(db, document, parent, move=True)
        db.run("UPDATE documents SET stack_parent = ? WHERE stack_parent = ?", parent, document)
        collections.replace_document(db, document, parent)
    db.derive(descriptions.NAME)
