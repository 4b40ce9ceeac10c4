"""The catalogue's file: creating it, and refusing one that is damaged or of an unknown format."""

import sqlite3
from contextlib import closing
from pathlib import Path

from humlens.devices.local import flush
from humlens.errors import HumlensError, NotFoundError

FORMAT_VERSION = 2
FILE_NAME = "catalogue.sqlite"

_APPLICATION_ID = int.from_bytes(b"HmLn")
_OLDEST_SQLITE = (3, 35)
_SMALLEST_BYTES = 512  # of an SQLite file that holds anything
_OTHER_PARTS = (f"{FILE_NAME}-wal", "kept", "uploads")


def prepare(folder: Path, *, create: bool) -> None:
    """Make sure that a folder holds a catalogue that SQLite may be pointed at.

    SQLite would take an emptied file for a new one, and delete the log beside it, which may be all that is left.
    """
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise HumlensError(
            f"Humlens needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Upgrade the system's SQLite, or use a Python that brings its own."
        )
    file = folder / FILE_NAME
    has_other_parts = any((folder / name).exists() for name in _OTHER_PARTS)
    if file.exists() or has_other_parts:
        if not file.exists() or file.stat().st_size < _SMALLEST_BYTES:
            raise HumlensError(
                f"The library in {folder} is damaged: its {FILE_NAME} is {'empty' if file.exists() else 'missing'}. "
                "Keep this folder as it is, and restore a backup into a new one."
            )
    elif create:
        _create(folder)
    else:
        raise NotFoundError(
            f"There is no library in {folder}. Check --library, or start one there with 'humlens add FOLDER'."
        )


def _create(folder: Path) -> None:
    """The file appears whole, so an empty one is always a sign of damage."""
    from filelock import FileLock

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "creation.lock"):
        if (folder / FILE_NAME).exists():
            return
        fresh = folder / f"{FILE_NAME}.new"
        for left in folder.glob(f"{fresh.name}*"):
            left.unlink()
        fresh.touch(0o600)
        schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
        with closing(sqlite3.connect(fresh, isolation_level=None)) as connection:
            connection.executescript(
                f"BEGIN; {schema}\nPRAGMA application_id = {_APPLICATION_ID}; "
                f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT; PRAGMA journal_mode = WAL;"
            )
        flush(fresh)
        fresh.rename(folder / FILE_NAME)
        flush(folder)


def check_format(connection: sqlite3.Connection, folder: Path) -> None:
    """Refuse what is not a catalogue that this release understands."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise HumlensError(f"{folder / FILE_NAME} is not a Humlens catalogue.")
    if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        raise HumlensError(f"The library in {folder} is from a newer Humlens. Upgrade to open it.")
