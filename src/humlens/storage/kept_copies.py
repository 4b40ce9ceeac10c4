"""Copies in the library's folder, which keep documents on line. None is ever dropped to make room."""

import os
from pathlib import Path

from humlens.catalogue import documents
from humlens.catalogue.database import Database
from humlens.catalogue.locations import locations_of
from humlens.devices.device import hash_of
from humlens.devices.local import flush
from humlens.errors import HumlensError, UnavailableError
from humlens.storage.cache import copy_name, require_space, scratch
from humlens.storage.files import KEPT_FOLDER, fetch_verified, kept_file


def usage(db: Database, owner: int) -> tuple[int, int, int]:
    """A user's number of copies, their bytes, and the limit. Each user has their own, so it tells nothing of others."""
    count, size = db.one(
        "SELECT count(*), total(k.size) FROM kept k JOIN documents d ON d.n = k.document WHERE d.owner = ?", owner
    )
    return count, int(size), db.value("SELECT keep_limit FROM users WHERE id = ?", owner)


def keep(db: Database, document: int) -> None:
    """Hold a copy, or replace one that is damaged or older than the file."""
    id, name, size, file_hash = db.one("SELECT id, name, size, file_hash FROM documents WHERE n = ?", document)
    if (held := kept_file(db, document)) and hash_of(held) == file_hash:
        return
    _require_room(db, document)
    require_space(db, size, name)
    folder, stored = db.folder / KEPT_FOLDER, copy_name(id, file_hash, os.path.splitext(name)[1].lower())
    folder.mkdir(exist_ok=True)
    with scratch(db) as temporary:
        _fetch(db, document, file_hash, temporary / stored)
        flush(temporary / stored)
        with db.write():
            _require_room(db, document)
            former = db.value("SELECT name FROM kept WHERE document = ?", document)
            (temporary / stored).replace(folder / stored)
            flush(folder)
            db.insert("kept", conflict="REPLACE", document=document, name=stored, size=size, file_hash=file_hash)
            documents.refresh(db, document)
    if former not in (None, stored):
        (folder / former).unlink(missing_ok=True)


def _require_room(db: Database, document: int) -> None:
    owner, name, size = db.one("SELECT owner, name, size FROM documents WHERE n = ?", document)
    _, used, limit = usage(db, owner)
    if used + size > limit and not db.value("SELECT 1 FROM kept WHERE document = ?", document):
        raise HumlensError(
            f"{name} is not kept: your copies would take {used + size:,} bytes, and the limit is {limit:,}. "
            "Release some with 'humlens keep --undo', or have the limit raised with 'humlens keep --limit'."
        )


def _fetch(db: Database, document: int, file_hash: bytes, target: Path) -> None:
    reason = "It has no file."
    for location in locations_of(db, document):
        try:
            return fetch_verified(db, location, file_hash, target)
        except OSError as error:
            reason = f"{location.path} cannot be kept: {error.strerror or error}. Connect its device, or scan again."
    raise UnavailableError(reason)


def has_original(db: Database, document: int) -> bool:
    """Whether some source can deliver the document's bytes now."""
    with scratch(db) as temporary:
        try:
            _fetch(db, document, db.value("SELECT file_hash FROM documents WHERE n = ?", document), temporary / "copy")
        except UnavailableError:
            return False
    return True


def release(db: Database, document: int) -> None:
    with db.write():
        names = db.column("DELETE FROM kept WHERE document = ? RETURNING name", document)
        documents.refresh(db, document)
    for name in names:
        (db.folder / KEPT_FOLDER / name).unlink(missing_ok=True)


def outdated(db: Database, owners: set[int]) -> list[int]:
    """The kept documents whose files have been retagged or edited since."""
    rows = db.all(
        "SELECT d.n, d.owner FROM kept k CROSS JOIN documents d ON d.n = k.document "
        "WHERE d.active AND d.file_hash != k.file_hash"
    )
    return [document for document, owner in rows if owner in owners]
