"""Copies in the library's folder, which keep documents on line. None is ever dropped to make room."""

import os
from pathlib import Path

from humlens.catalogue import documents, kept
from humlens.catalogue.database import Database
from humlens.catalogue.locations import locations_of
from humlens.devices.device import hash_of
from humlens.devices.local import flush
from humlens.errors import HumlensError, UnavailableError
from humlens.storage.cache import copy_name, require_space, scratch
from humlens.storage.files import KEPT_FOLDER, fetch_verified, kept_file


def keep(db: Database, document: int) -> None:
    """Hold a copy, or replace one that is damaged or older than the file."""
    row = documents.get(db, document)
    held = kept_file(db, document)
    if held and hash_of(held) == row.file_hash:
        return
    _require_room(db, row)
    require_space(db, row.size, row.name)
    folder = db.folder / KEPT_FOLDER
    folder.mkdir(exist_ok=True)
    name = copy_name(row.id, row.file_hash, os.path.splitext(row.name)[1].lower())
    with scratch(db) as temporary:
        _fetch(db, document, row.file_hash, temporary / name)
        flush(temporary / name)
        with db.write():
            _require_room(db, row)
            former = kept.copy_of(db, document)
            (temporary / name).replace(folder / name)
            flush(folder)
            kept.record(db, kept.KeptCopy(document, name, row.size, row.file_hash))
    if former and former.name != name:
        (folder / former.name).unlink(missing_ok=True)


def _require_room(db: Database, row: documents.DocumentRow) -> None:
    _, used, limit = kept.usage(db, row.owner)
    needed = used + row.size
    if needed > limit and not kept.copy_of(db, row.number):
        raise HumlensError(
            f"{row.name} is not kept: your copies would take {needed:,} bytes, and the limit is {limit:,}. "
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
            _fetch(db, document, documents.get(db, document).file_hash, temporary / "copy")
        except UnavailableError:
            return False
    return True


def release(db: Database, document: int) -> None:
    with db.write():
        copy = kept.copy_of(db, document)
        kept.remove(db, document)
    if copy:
        (db.folder / KEPT_FOLDER / copy.name).unlink(missing_ok=True)
