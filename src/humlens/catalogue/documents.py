"""Documents: finding one, reading what is stored of it, and storing what a scan has read."""

import json
import os
import re
import secrets
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change
from humlens.catalogue.locations import documents_at
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import NotFoundError
from humlens.media.metadata import Metadata, Original
from humlens.model.documents import Reference
from humlens.text import readable, timestamp

FORGETTING_STEP = "forgetting"
HAS_COMPANIONS = "EXISTS (SELECT 1 FROM documents WHERE stack_parent = d.n)"

_IN_THE_TRASH = "(SELECT document FROM trash WHERE path IS NULL)"
_INHERITED_TABLES = ("annotations", "statements", "history", "grants", "chosen_scalars", "face_verdicts")
_NAMES_A_PATH = re.compile("path|folder|directory", re.IGNORECASE)
_HOLDS_A_PATH = re.compile(r"""\\|file:|(^|[\s"'=>])(~|\.\.?|[A-Za-z]:)?/[^/\s]|/[^/]{1,255}\.[A-Za-z]\w{1,4}$""")


@dataclass(frozen=True)
class DocumentRow:
    """The plain facts of a document. Reading them checks no rights, so get its number from a `View`."""

    number: int
    id: str
    owner: int
    kind: str
    name: str
    size: int
    file_hash: bytes
    content_hash: bytes
    added: str
    forgotten: str | None
    active: bool


_ROW = "SELECT n, id, owner, kind, name, size, file_hash, content_hash, added, forgotten, active FROM documents"


def get(db: Database, document: int) -> DocumentRow:
    return DocumentRow(*db.one(f"{_ROW} WHERE n = ?", document))


def with_file_hash(db: Database, owner: int, file_hash: bytes) -> DocumentRow | None:
    row = db.one(f"{_ROW} WHERE file_hash = ? AND owner = ?", file_hash, owner)
    return DocumentRow(*row) if row else None


def forgotten_by(db: Database, owner: int) -> list[DocumentRow]:
    """The latest first."""
    where = f"owner = ? AND forgotten NOT NULL AND stack_parent IS NULL AND n NOT IN {_IN_THE_TRASH}"
    return [DocumentRow(*row) for row in db.all(f"{_ROW} WHERE {where} ORDER BY forgotten DESC, n", owner)]


def candidates(view: View, reference: Reference, *, paths: bool = True) -> list[int]:
    """What a reference could mean, before rights are applied."""
    found = []
    if isinstance(reference, str):
        found += view.db.column("SELECT n FROM documents WHERE id = ?", readable(reference))
    if paths:
        found += documents_at(view.db, view.user.id, reference)
    return found


def resolve(view: View, reference: Reference, *, paths: bool = True) -> int:
    """The number of a document that the user knows of. One that is hidden looks like one that does not exist."""
    for document in candidates(view, reference, paths=paths):
        if view.has(Right.KNOW, document):
            return document
    raise NotFoundError(f"There is no document '{readable(os.fspath(reference))[:300]}' in the library.")


def resolve_forgotten(view: View, reference: Reference, *, paths: bool) -> int:
    """The number of one of the user's forgotten documents, or of the photo that stands for it."""
    for document in candidates(view, reference, paths=paths):
        row = get(view.db, document)
        parent = stack_parent_of(view.db, document)
        if row.forgotten and row.owner == view.user.id and not view.db.value(f"SELECT ? IN {_IN_THE_TRASH}", parent):
            return parent
    raise NotFoundError(f"'{readable(os.fspath(reference))[:300]}' is not among the forgotten documents.")


def stack_parent_of(db: Database, document: int) -> int:
    """The document that carries this one's annotations: itself, or the photo that it accompanies."""
    return int(db.value("SELECT coalesce(stack_parent, n) FROM documents WHERE n = ?", document))


def with_companions(db: Database, parent: int) -> list[int]:
    """A photo, after the RAW files and clips that it stands for."""
    return [*db.column("SELECT n FROM documents WHERE stack_parent = ? ORDER BY n", parent), parent]


def metadata_of(db: Database, document: int) -> Metadata:
    """With its sidecars and people's corrections."""
    return Metadata.from_json(db.value("SELECT merged FROM descriptions WHERE document = ?", document))


def embedded_metadata_of(db: Database, document: int) -> Metadata:
    return Metadata.from_json(db.value("SELECT embedded FROM descriptions WHERE document = ?", document))


def exported_metadata_of(db: Database, document: int) -> Metadata | None:
    """What Google Photos or Apple Photos knew of it, by the JSON files that they exported."""
    exported = db.value("SELECT exported FROM descriptions WHERE document = ?", document)
    return Metadata.from_json(exported) if exported else None


def store_exported(db: Database, document: int, metadata: Metadata) -> None:
    db.run("UPDATE descriptions SET exported = ? WHERE document = ?", metadata.to_json(), document)


def thumbnail_of(db: Database, document: int) -> bytes | None:
    jpeg: bytes | None = db.value("SELECT jpeg FROM thumbnails WHERE document = ?", document)
    return jpeg


def pack(original: Original) -> bytes:
    return zlib.compress(json.dumps(original).encode(), 1)


def original_of(db: Database, document: int, *, paths: bool = True) -> Original:
    """Every tag that the file held, with those of its sidecars on top.

    Editors record where a file lay. Without `paths` such tags are left out, since they name the owner's folders.
    """
    packed = db.column("SELECT tags FROM originals WHERE document = ?", document)
    packed += db.column("SELECT sidecar_original FROM locations WHERE document = ? AND sidecar NOT NULL", document)
    stated = {name: values for blob in packed for name, values in json.loads(zlib.decompress(blob)).items()}
    return {
        name: values
        for name, values in stated.items()
        if paths or not (_NAMES_A_PATH.search(name) or any(map(_HOLDS_A_PATH.search, values)))
    }


def create(db: Database, owner: int, kind: str, size: int, file_hash: bytes) -> int:
    """A document that `store_reading` and a location then complete."""
    columns = {"owner": owner, "kind": kind, "size": size, "file_hash": file_hash, "content_hash": b""}
    return db.insert("documents", conflict="ABORT", id=secrets.token_hex(8), **columns)


def replace_bytes(db: Database, document: int, size: int, file_hash: bytes) -> None:
    db.update("documents", document, size=size, file_hash=file_hash)


def store_reading(
    db: Database,
    document: int,
    *,
    content_hash: bytes,
    metadata: Metadata,
    original: bytes,
    thumbnail: bytes | None,
    reader_version: int,
    thumbnail_version: int,
) -> None:
    """What a reader made of the document's bytes, in place of what it made of them before."""
    db.update(
        "documents",
        document,
        content_hash=content_hash,
        reader_version=reader_version,
        thumbnail_version=thumbnail_version,
    )
    db.run(
        "INSERT INTO descriptions (document, embedded, merged) VALUES (?1, ?2, ?2) "
        "ON CONFLICT DO UPDATE SET embedded = ?2",
        document,
        metadata.to_json(),
    )
    db.insert("originals", conflict="REPLACE", document=document, tags=original)
    if thumbnail:
        db.insert("thumbnails", conflict="REPLACE", document=document, jpeg=thumbnail)
    else:
        db.run("DELETE FROM thumbnails WHERE document = ?", document)


def inherit(db: Database, parent: int, child: int, *, move: bool = False) -> None:
    """Give one document what was said of another. Where both have a grant for one holder, a hide wins."""
    for aspect in ("content", "metadata"):
        hidden_from = f"SELECT holder FROM grants WHERE document = ? AND {aspect} = 0"
        db.run(f"UPDATE grants SET {aspect} = 0 WHERE document = ? AND holder IN ({hidden_from})", child, parent)
    for table in _INHERITED_TABLES:
        columns = db.column("SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('id', 'document')", table)
        names = ", ".join(f'"{column}"' for column in columns)
        db.run(
            f"INSERT OR IGNORE INTO {table} (document, {names}) SELECT ?, {names} FROM {table} WHERE document = ?",
            child,
            parent,
        )
        if move:
            db.run(f"DELETE FROM {table} WHERE document = ?", parent)


def set_forgotten(change: Change, documents: Sequence[int], forgotten: bool) -> None:
    """Forget documents with their companions, or bring them back."""
    db = change.db
    rows = db.all(
        f"SELECT n, name FROM documents WHERE n IN {JSON_LIST} AND NOT purged AND (forgotten NOT NULL) != ?",
        json.dumps(documents),
        forgotten,
    )
    if not rows:
        return
    item: dict[str, Any] = {"documents": [row["n"] for row in rows]}
    db.run(
        "UPDATE documents SET forgotten = ?1 WHERE n IN (SELECT value FROM json_each(?2)) "
        "OR stack_parent IN (SELECT value FROM json_each(?2))",
        timestamp() if forgotten else None,
        json.dumps(item["documents"]),
    )
    what = rows[0]["name"] if len(rows) == 1 else f"{len(rows):,} items"
    summary = f"{what} {'from' if forgotten else 'to'} the library"
    change.record(FORGETTING_STEP, None, "remove" if forgotten else "add", summary, item)
