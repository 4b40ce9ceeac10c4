"""The tables of places and their names. They are built once, and then lie in the cache folder."""

import sqlite3
import tempfile
import threading
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from humlens.cores import cache_folder

FILE_NAME = "gazetteer-2.sqlite"
"""Raise the number whenever `building.py` or `aliases.txt` changes."""

_lock = threading.Lock()


def ask(sql: str, *values: object) -> list[Any]:
    with _lock:
        return _connection().execute(sql, values).fetchall()


@cache
def _connection() -> sqlite3.Connection:
    file = cache_folder() / FILE_NAME
    with suppress(sqlite3.Error):  # it is missing or damaged
        return _opened(file)
    from humlens.catalogue.geography.building import build

    built = build()
    with suppress(OSError, sqlite3.Error):  # without a cache it is built again next time
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            with closing(sqlite3.connect(Path(folder, file.name))) as copy:
                built.backup(copy)
            Path(folder, file.name).replace(file)
    return built


def _opened(file: Path) -> sqlite3.Connection:
    address = f"{file.absolute().as_uri()}?mode=ro&immutable=1"
    connection = sqlite3.connect(address, uri=True, check_same_thread=False)
    connection.execute("SELECT max(id) FROM towns")
    return connection
