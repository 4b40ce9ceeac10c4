"""The catalogue as a whole: looking for damage, rebuilding what is derived, and telling whether it is still empty."""

import sqlite3
import zlib

from humlens.catalogue import documents, word_index
from humlens.catalogue.database import Database
from humlens.progress import Progress, Watcher

_BATCH = 500
_LACKS_THUMBNAIL = "kind = 'photo' AND NOT purged AND n NOT IN (SELECT document FROM thumbnails)"
_UNREADABLE = (ValueError, LookupError, TypeError, zlib.error)


def library_id(db: Database) -> str:
    """It is random, and a backup has the same."""
    return str(db.value("SELECT id FROM library"))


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
        for table in word_index.TABLES:
            try:
                db.run(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
            except sqlite3.DatabaseError:
                db.run(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")


def rebuild_derived(db: Database, watcher: Watcher) -> list[str]:
    """Run every derivation on every document. Each step leaves the library usable.

    Returns the problems of the documents that were left as they were.
    """
    with db.write():
        for derivation in db.derivations:
            if derivation.reset:
                derivation.reset(db)
    numbers, problems = db.column("SELECT n FROM documents WHERE NOT purged"), []
    for start in range(0, len(numbers), _BATCH):
        watcher(Progress("Rebuilding", start, len(numbers)))
        with db.write():
            problems += _rebuild(db, numbers[start : start + _BATCH])
    with db.write():  # the next scan reads these files again
        db.run(f"UPDATE documents SET thumbnail_version = 0 WHERE {_LACKS_THUMBNAIL}")
    return problems


def _rebuild(db: Database, numbers: list[int]) -> list[str]:
    """All at once, or if that fails one by one."""
    try:
        with db.savepoint():
            db.mark_stale(numbers)
            db.derive()
    except _UNREADABLE as error:
        if len(numbers) > 1:
            return [problem for number in numbers for problem in _rebuild(db, [number])]
        row = documents.get(db, numbers[0])
        return [f"The catalogue is damaged: what it holds of {row.name} ({row.id}) cannot be read: {error}."]
    return []


def missing_thumbnails(db: Database) -> int:
    return int(db.value(f"SELECT count(*) FROM documents WHERE active AND {_LACKS_THUMBNAIL}"))


def active_documents(db: Database) -> list[int]:
    """Everyone's."""
    return db.column("SELECT n FROM documents WHERE active")


def stems_inside(db: Database) -> list[tuple[str, bytes]]:
    """For each file of a source in the library's own folder: that source's place there, and its path without suffix."""
    rows = db.all("SELECT s.inside, l.stem FROM sources s JOIN locations l ON l.source = s.id WHERE s.inside NOT NULL")
    return [(inside, stem) for inside, stem in rows]


def holds_anything(db: Database) -> bool:
    """Every table counts, but for the rows that a new library has and those that merely opening its page adds."""
    harmless = {
        "library": "1",
        "attempts": "1",
        "users": "id = 1 AND password IS NULL",
        "tokens": "purpose IN ('serve', 'session')",
    }
    tables = db.column("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE TABLE%' AND name NOT LIKE 'sqlite%'")
    word_indexes = ("words_", "texts_", "written_")
    return any(
        db.value(f"SELECT 1 FROM {table} WHERE NOT ({harmless.get(table, 0)})")
        for table in tables
        if not table.startswith(word_indexes)
    )
