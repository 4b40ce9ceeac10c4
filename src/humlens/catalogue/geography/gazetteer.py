"""The tables of places and their names. They are built once, and then lie in the cache folder.

Building takes seconds. A scan does it ahead of need, and whatever else has to wait for it says so in the log.
"""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from humlens.cores import cache_folder
from humlens.progress import Progress, Watcher

FILE_NAME = "gazetteer-2.sqlite"
"""Raise the number whenever `building.py` or `aliases.txt` changes."""

STAGE = "Preparing the names of places"

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_awaited = threading.Event()
_connection: sqlite3.Connection | None = None


def ask(sql: str, *values: object) -> list[Any]:
    global _connection
    with _lock:
        _connection = _connection or _tables()
        try:
            return _connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname != "SQLITE_CORRUPT":
                raise
        damaged, _connection = _connection, _tables(is_damaged=True)
        damaged.close()
        return _connection.execute(sql, values).fetchall()


def prepare(watcher: Watcher) -> None:
    """Build the tables ahead of need, unless the cache folder has them or cannot take them."""
    file = cache_folder() / FILE_NAME
    if _connection or _is_whole(file):
        return
    watcher(Progress(STAGE))  # before any lock is held, since it may pause the work
    with suppress(OSError, sqlite3.Error), _turn_to_write(file):
        if not _is_whole(file):
            with closing(_build()) as built:
                _save(built, file)


def is_awaited() -> bool:
    """Whether a question is waiting for the tables to be built."""
    return _awaited.is_set()


def _tables(*, is_damaged: bool = False) -> sqlite3.Connection:
    file = cache_folder() / FILE_NAME
    if not is_damaged and _is_whole(file):
        return _opened(file)
    _log.warning("%s. That takes some seconds.", STAGE)
    _awaited.set()
    built = None
    try:
        with _turn_to_write(file):
            if is_damaged or not _is_whole(file):
                built = _build()
                _save(built, file)
        if built:
            built.close()
        return _opened(file)
    except (OSError, sqlite3.Error) as error:
        _log.warning(
            "They cannot be kept in %s (%s), so each run prepares them again. Set HUMLENS_CACHE to another folder.",
            file.parent,
            getattr(error, "strerror", None) or error,
        )
        return built or _build()
    finally:
        _awaited.clear()


def _build() -> sqlite3.Connection:
    from humlens.catalogue.geography.building import build

    return build()


@contextmanager
def _turn_to_write(file: Path) -> Iterator[None]:
    """One thread of one process builds, and the others wait for it."""
    from filelock import FileLock

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{file}.lock"):
        yield


def _save(built: sqlite3.Connection, file: Path) -> None:
    """The file appears whole or not at all. What a killed process has left is replaced."""
    partial = Path(f"{file}.partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            built.backup(copy)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _is_whole(file: Path) -> bool:
    """Damage in the middle shows only when it is met."""
    try:
        with closing(_opened(file)) as connection:
            connection.execute("SELECT max(id) FROM towns")
    except sqlite3.Error:
        return False
    return True


def _opened(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)
