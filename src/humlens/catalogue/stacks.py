"""A RAW file beside its JPEG, or a Live Photo's clip beside its picture, is one hit: that of the picture."""

import os
import sqlite3

from humlens.catalogue import collections, descriptions, documents
from humlens.catalogue.database import Database
from humlens.media import shots
from humlens.media.formats import format_of
from humlens.media.metadata import Metadata


def restack(db: Database, source: int, stem: bytes) -> None:
    """Decide again which of the files that share a path but for the suffix belong together."""
    db.derive(descriptions.NAME)
    rows = db.all(  # without the plus, SQLite reads the whole source in the order of its paths
        "SELECT d.n, d.kind, d.available, d.forgotten, l.path "
        "FROM locations l JOIN documents d ON d.n = l.document WHERE l.source = ? AND l.stem = ? ORDER BY +l.path",
        source,
        stem,
    )
    leading: list[sqlite3.Row] = []
    for row in sorted(rows, key=lambda row: (row["kind"] != "photo", not row["available"], _is_raw(row))):
        parent = next((photo for photo in leading if _accompanies(db, row, photo)), None)
        if parent:
            _stack(db, row["n"], under=parent["n"])
            continue
        if row["kind"] == "photo":
            leading.append(row)
        if row["available"]:
            _reconsider(db, row, rows)


def _stack(db: Database, document: int, *, under: int) -> None:
    _set_parent(db, under, None)
    _set_parent(db, document, under)


def _reconsider(db: Database, row: sqlite3.Row, neighbours: list[sqlite3.Row]) -> None:
    """A companion takes over while its picture is away. It leaves if the two have parted, or never were one shot."""
    parent = db.one(
        "SELECT n, available FROM documents WHERE n = (SELECT stack_parent FROM documents WHERE n = ?)", row["n"]
    )
    if not parent:
        return
    beside = [other for other in neighbours if other["n"] == parent["n"]]
    if beside and not any(_are_one_shot(db, row, other) for other in beside):
        _set_parent(db, row["n"], None)
    elif not parent["available"]:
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


def _accompanies(db: Database, row: sqlite3.Row, parent: sqlite3.Row) -> bool:
    if row["n"] == parent["n"] or bool(row["forgotten"]) != bool(parent["forgotten"]):
        return False
    can_follow = row["kind"] == "video" or (_is_raw(row) and not _is_raw(parent))
    return can_follow and _are_one_shot(db, row, parent)


def _are_one_shot(db: Database, *rows: sqlite3.Row) -> bool:
    """By what the camera wrote, so that correcting the date of a pair does not part it."""
    one, other = (shots.File(os.fsdecode(row["path"]), _as_shot(db, row["n"])) for row in rows)
    return shots.are_one_shot(one, other)


def _as_shot(db: Database, document: int) -> Metadata:
    embedded = documents.embedded_metadata_of(db, document)
    exported = None if embedded.is_surely_dated else documents.exported_metadata_of(db, document)
    return embedded.overlaid(exported) if exported else embedded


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
