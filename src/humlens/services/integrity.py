"""Finding damage in a library, and making again what is derived. Nothing irreplaceable is ever dropped."""

import errno
import os
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from humlens.catalogue import audiences, documents, gazetteer, sources, tags
from humlens.catalogue.database import Database
from humlens.catalogue.locations import Location, locations_of, path_columns
from humlens.devices import connected
from humlens.devices.addresses import is_url
from humlens.devices.device import hash_of
from humlens.errors import HumlensError
from humlens.progress import Progress, Watcher
from humlens.storage import kept_copies
from humlens.storage.cache import scratch
from humlens.storage.files import kept_file
from humlens.storage.logins import address_of

_BATCH = 500
_LACKS_THUMBNAIL = "d.kind = 'photo' AND NOT EXISTS (SELECT 1 FROM thumbnails WHERE document = d.n)"


def catalogue_problems(db: Database) -> list[str]:
    """What SQLite finds wrong with the file and with the references between its rows."""
    try:
        with db.read():
            found = [line for line in db.column("PRAGMA integrity_check(20)") if line != "ok"]
            broken = db.all('SELECT DISTINCT "table", parent FROM pragma_foreign_key_check')
            found += [f"rows of {table} refer to missing {parent}" for table, parent in broken]
            if db.value("SELECT 1 FROM documents WHERE n NOT IN (SELECT document FROM descriptions)"):
                found.append("some documents have no description")
    except sqlite3.DatabaseError as error:
        found = [str(error)]
    return [f"The catalogue is damaged: {problem}." for problem in found]


def rebuild_indexes(db: Database) -> None:
    """SQLite's own indexes, and those of words if they cannot be read."""
    with db.write():
        db.run("REINDEX")
        for table in ("words", "texts"):
            try:
                db.run(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
            except sqlite3.DatabaseError:
                db.run(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")


def rebuild_derived(db: Database, watcher: Watcher, derive: Callable[[Database, int], None]) -> list[str]:
    """Searchable columns, words, places, rights and cached files, and what `derive` makes of a document's features.

    Each step leaves the library usable. Returns the problems of documents that were left as they were.
    """
    with db.write():
        tags.rebuild(db)
        audiences.rebuild(db)
        db.run(
            "REPLACE INTO statement_stamps SELECT author, random() FROM statements WHERE document IS NULL GROUP BY 1"
        )
    rows, problems = db.all("SELECT n, id, name FROM documents"), []
    for start in range(0, len(rows), _BATCH):
        watcher(Progress("Rebuilding", start, len(rows)))
        with db.write():
            for number, id, name in rows[start : start + _BATCH]:
                db.run("SAVEPOINT document")
                try:
                    _rebuild_document(db, number)
                    derive(db, number)
                except (ValueError, LookupError, TypeError, zlib.error) as error:
                    db.run("ROLLBACK TO document")
                    problems.append(
                        f"The catalogue is damaged: what it holds of {name} ({id}) cannot be read: {error}."
                    )
                db.run("RELEASE document")
    with db.write():  # the next scan reads these files again
        db.run(
            f"UPDATE locations SET stamp = '' WHERE document IN (SELECT n FROM documents d WHERE {_LACKS_THUMBNAIL})"
        )
    shutil.rmtree(db.folder / "cache" / "files", ignore_errors=True)
    return problems


def _rebuild_document(db: Database, number: int) -> None:
    for location, path in db.all("SELECT id, path FROM locations WHERE document = ?", number):
        folded = path_columns(os.fsdecode(path))
        db.update("locations", location, stem=folded["stem"], folder_key=folded["folder_key"])
    gazetteer.locate(db, number, None)
    db.update("documents", number, active=0, seats=0)  # the seats follow when it becomes active again
    documents.refresh(db, number)
    db.insert("unsettled", document=number)


def missing_thumbnails(db: Database) -> int:
    return int(db.value(f"SELECT count(*) FROM documents d WHERE d.active AND {_LACKS_THUMBNAIL}"))


def kept_problems(db: Database, *, hashes: bool, repair: bool, notes: list[str]) -> Iterator[str]:
    """A copy that is missing or damaged is replaced only by a verified one."""
    for document, name, file_hash in db.all(
        "SELECT d.n, d.name, k.file_hash FROM kept k JOIN documents d ON d.n = k.document"
    ):
        copy = kept_file(db, document)
        if copy and not (hashes and hash_of(copy) != file_hash):
            continue
        problem = f"The kept copy of {name} is missing or damaged."
        if not repair:
            yield problem
            continue
        try:
            kept_copies.keep(db, document)
            notes.append(f"{problem} It has been replaced.")
        except HumlensError as error:
            yield f"{problem} {error}"


def file_problems(db: Database, watcher: Watcher, notes: list[str]) -> Iterator[str]:
    """Files whose bytes have changed although their size and time have not, as on a failing disk."""
    rows, skipped = db.all("SELECT n, file_hash FROM documents WHERE active"), 0
    for done, (document, file_hash) in enumerate(rows):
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
