"""A RAW file beside its JPEG, or a Live Photo's clip beside its picture, is one hit: the picture leads."""

import os
import sqlite3

from humlens.catalogue import documents
from humlens.catalogue.database import Database
from humlens.media.formats import format_of

_LONGEST_CLIP_SECONDS = 5


def restack(db: Database, source: int, stem: bytes) -> None:
    """Decide again which of the files that share a path but for the suffix belong together."""
    rows = db.all(  # without the plus, SQLite reads the whole source in the order of its paths
        "SELECT d.n, d.kind, d.lead, d.captured, d.duration, d.available, d.forgotten, l.path "
        "FROM locations l JOIN documents d ON d.n = l.document WHERE l.source = ? AND l.stem = ? ORDER BY +l.path",
        source,
        stem,
    )
    photos = [row for row in rows if row["kind"] == "photo"]
    lead = min(photos, key=lambda row: (not row["available"], _is_raw(row)), default=None)
    for row in rows:
        if lead and row["n"] != lead["n"] and _accompanies(row, lead):
            _stack(db, row["n"], under=lead["n"])
        elif row["available"]:
            _reconsider(db, row)


def _stack(db: Database, document: int, *, under: int) -> None:
    _set_lead(db, under, None)
    _set_lead(db, document, under)


def _reconsider(db: Database, row: sqlite3.Row) -> None:
    """A companion takes over while the picture that stood for it is away, and leaves if the two have parted."""
    lead = db.one("SELECT n, available FROM documents WHERE n = (SELECT lead FROM documents WHERE n = ?)", row["n"])
    if lead and not lead["available"]:
        _stack(db, lead["n"], under=row["n"])
    elif lead and not db.value(
        "SELECT 1 FROM locations a JOIN locations b USING (source, stem) WHERE a.document = ? AND b.document = ?",
        *(row["n"], lead["n"]),
    ):
        _set_lead(db, row["n"], None)
        if row["kind"] == "photo" and not _is_raw(row):
            _move_in_collections(db, lead["n"], row["n"])


def _move_in_collections(db: Database, old: int, new: int) -> None:
    db.run("UPDATE OR IGNORE collection_items SET document = ? WHERE document = ?", new, old)


def _is_raw(row: sqlite3.Row) -> bool:
    known = format_of(os.fsdecode(row["path"]))
    return bool(known and known.raw)


def _accompanies(row: sqlite3.Row, lead: sqlite3.Row) -> bool:
    if bool(row["forgotten"]) != bool(lead["forgotten"]):
        return False
    if row["kind"] == "video":
        same_month = not (row["captured"] and lead["captured"]) or row["captured"][:7] == lead["captured"][:7]
        return same_month and (row["duration"] or 0) <= _LONGEST_CLIP_SECONDS
    # A camera's counter wraps, so two files of one name may be different shots.
    same_shot = not (row["captured"] and lead["captured"]) or row["captured"][:10] == lead["captured"][:10]
    return _is_raw(row) and not _is_raw(lead) and same_shot


def _set_lead(db: Database, document: int, lead: int | None) -> None:
    """Annotations always sit on the document that is listed."""
    former = db.value("SELECT lead FROM documents WHERE n = ?", document)
    if former == lead:
        return
    db.update("documents", document, lead=lead)
    if lead is None:
        documents.inherit(db, former, document)
        documents.refresh(db, former)
    else:
        documents.inherit(db, document, lead, move=True)
        db.run("UPDATE documents SET lead = ? WHERE lead = ?", lead, document)
        _move_in_collections(db, document, lead)
    documents.refresh(db, document)
