"""Finding damage in a library, and making again what is derived. Nothing irreplaceable is ever dropped."""

import errno
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from humlens.catalogue import documents, kept, maintenance, sources
from humlens.catalogue.database import Database
from humlens.catalogue.locations import Location, locations_of
from humlens.devices import connected
from humlens.devices.addresses import is_url
from humlens.devices.device import hash_of
from humlens.errors import HumlensError
from humlens.model.upkeep import Checkup
from humlens.progress import Progress, Watcher
from humlens.storage import kept_copies
from humlens.storage.cache import clear_files, scratch
from humlens.storage.files import kept_file
from humlens.storage.logins import address_of


def check(db: Database, *, hashes: bool, rebuild: bool, watcher: Watcher) -> Checkup:
    found = Checkup(maintenance.catalogue_problems(db))
    try:
        if rebuild:
            maintenance.rebuild_indexes(db)
            found.problems = found.problems and maintenance.catalogue_problems(db)
        if rebuild and not found.problems:
            found.problems = maintenance.rebuild_derived(db, watcher)
            clear_files(db)
    except (HumlensError, sqlite3.DatabaseError) as error:
        found.notes.append(f"Nothing more was rebuilt: {error}")
    if found.problems:
        found.notes.append("Keep this folder as it is, and restore a backup into a new one.")
        return found
    missing = maintenance.missing_thumbnails(db)
    if missing:
        found.notes.append(f"{missing:,} thumbnails are missing. The next scan that finds their files makes them.")
    found.problems += _kept_problems(db, hashes=hashes, repair=rebuild, notes=found.notes)
    if hashes:
        found.problems += _file_problems(db, watcher, found.notes)
    return found


def _kept_problems(db: Database, *, hashes: bool, repair: bool, notes: list[str]) -> Iterator[str]:
    """A copy that is missing or damaged is replaced only by a verified one."""
    for record in kept.all_copies(db):
        document, copy = record.document, kept_file(db, record.document)
        if copy and not (hashes and hash_of(copy) != record.file_hash):
            continue
        problem = f"The kept copy of {documents.get(db, document).name} is missing or damaged."
        if not repair:
            yield problem
            continue
        try:
            kept_copies.keep(db, document)
            notes.append(f"{problem} It has been replaced.")
        except HumlensError as error:
            yield f"{problem} {error}"


def _file_problems(db: Database, watcher: Watcher, notes: list[str]) -> Iterator[str]:
    """Files whose bytes have changed although their size and time have not, as on a failing disk."""
    rows, skipped = maintenance.active_documents(db), 0
    for done, document in enumerate(rows):
        file_hash = documents.get(db, document).file_hash
        watcher(Progress("Verifying files", done, len(rows)))
        for location in locations_of(db, document):
            intact = _is_intact(db, location, file_hash) if location.present else None
            skipped += intact is None
            if intact is False:
                yield f"{location.path} no longer has the bytes that were indexed. Restore it from a backup."
    if skipped:
        notes.append(f"Not verified, since they are off line or were edited after the last scan: {skipped:,} files.")


def _is_intact(db: Database, location: Location, file_hash: bytes) -> bool | None:
    """None if it cannot be told."""
    try:
        with connected(address_of(db, sources.source_by_id(db, location.source))) as device:
            if device.stat(location.below).modified != location.modified:
                return None
            if not is_url(location.path):
                return hash_of(Path(location.path)) == file_hash
            with scratch(db) as folder:
                device.fetch(location.below, folder / "copy")
                return hash_of(folder / "copy") == file_hash
    except OSError as error:
        return False if error.errno == errno.EIO and not is_url(location.path) else None
