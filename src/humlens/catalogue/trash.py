"""The records of the trash. `services/trash.py` moves the files, so that they come to be as these say."""

import os
import sqlite3
from dataclasses import dataclass

from humlens.catalogue.database import Database

STEP = "trash"
LEAVING, TRASHED, RETURNING = "leaving", "trashed", "returning"


@dataclass(frozen=True)
class Entry:
    """A document in the trash, with its companions. With a `source` and `path` it is only that copy of it."""

    document: int
    source: int | None = None
    path: str | None = None

    @property
    def place(self) -> tuple[int | None, str | None]:
        return self.source, self.path

    @property
    def columns(self) -> tuple[int, int | None, bytes | None]:
        return self.document, self.source, None if self.path is None else os.fsencode(self.path)


@dataclass(frozen=True)
class TrashedFile:
    """`path` and `path_in_trash` lie below the source's root. A sidecar belongs to no `document` of its own."""

    source: int
    path: str
    path_in_trash: str
    size: int
    document: int | None
    id: int = 0
    state: str = LEAVING


def id_of(db: Database, entry: Entry) -> int | None:
    id: int | None = db.value("SELECT id FROM trash WHERE document = ? AND source IS ? AND path IS ?", *entry.columns)
    return id


def add(db: Database, owner: int, entry: Entry, files: list[TrashedFile]) -> None:
    document, source, path = entry.columns
    id = db.insert("trash", document=document, source=source, path=path)
    for file in files:
        paths = {"path": os.fsencode(file.path), "path_in_trash": os.fsencode(file.path_in_trash)}
        columns = vars(file) | paths | {"id": None, "entry": id, "owner": owner}
        db.insert("trashed_files", conflict="ABORT", **columns)


def send_back(db: Database, entry: Entry) -> None:
    id = id_of(db, entry)
    db.run("UPDATE trashed_files SET state = ?, entry = NULL WHERE entry = ?", RETURNING, id)
    db.run("DELETE FROM trash WHERE id = ?", id)


def delete(db: Database, entry: Entry) -> None:
    db.run("DELETE FROM trash WHERE id = ?", id_of(db, entry))


def entries(db: Database, owner: int) -> dict[Entry, str]:
    """Each with the time when it came there, the latest first."""
    rows = db.all(
        "SELECT t.document, t.source, t.path, t.created FROM trash t JOIN documents d ON d.n = t.document "
        "WHERE d.owner = ? ORDER BY t.id DESC",
        owner,
    )
    return {Entry(document, source, path and os.fsdecode(path)): created for document, source, path, created in rows}


def files_of(db: Database, entry: Entry) -> list[TrashedFile]:
    return [_file(row) for row in db.all("SELECT * FROM trashed_files WHERE entry = ? ORDER BY id", id_of(db, entry))]


def on_their_way(db: Database, owner: int) -> list[TrashedFile]:
    """The files that have yet to be moved, in or out."""
    rows = db.all(f"SELECT * FROM trashed_files WHERE owner = ? AND state != '{TRASHED}' ORDER BY id", owner)
    return [_file(row) for row in rows]


def is_of_a_copy(db: Database, file: TrashedFile) -> bool:
    return bool(db.value("SELECT t.path FROM trashed_files f JOIN trash t ON t.id = f.entry WHERE f.id = ?", file.id))


def arrived(db: Database, file: TrashedFile) -> None:
    if file.state == RETURNING:
        db.run("DELETE FROM trashed_files WHERE id = ?", file.id)
    else:
        db.run("UPDATE trashed_files SET state = ? WHERE id = ? AND state = ?", TRASHED, file.id, LEAVING)


def _file(row: sqlite3.Row) -> TrashedFile:
    paths = os.fsdecode(row["path"]), os.fsdecode(row["path_in_trash"])
    return TrashedFile(row["source"], *paths, row["size"], row["document"], row["id"], row["state"])


def set_listed(db: Database, document: int, listed: bool) -> None:
    """A document in the trash is out of sight just as a forgotten one is."""
    forgotten = "NULL" if listed else "strftime('%Y-%m-%dT%H:%M:%SZ')"
    db.run(f"UPDATE documents SET forgotten = {forgotten} WHERE n = ?1 OR stack_parent = ?1", document)


def found_again(db: Database, document: int) -> None:
    """A file of a document in the trash has turned up, so the document is back. What the trash holds is now a copy."""
    for entry, source, path in db.all(
        "SELECT t.id, f.source, f.path FROM trash t JOIN trashed_files f ON f.entry = t.id AND f.document = t.document "
        f"WHERE t.document = ? AND t.path IS NULL AND f.state = '{TRASHED}' LIMIT 1",
        document,
    ):
        db.update("trash", entry, source=source, path=path)
        set_listed(db, document, listed=True)
