"""The connection to SQLite: one for each thread, transactions, and a cache that never outlives a change."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from humlens.catalogue.format import FILE_NAME, check_format, prepare
from humlens.errors import HumlensError

Value = TypeVar("Value")


_BUSY_SECONDS = 60
# Ids that users see follow the clock. Counted ones would tell by their gaps how much others do in private.
_ADVANCE_IDS = (
    "UPDATE sqlite_sequence SET seq = max(seq, iif(name = 'changes', ?1 / 1000, ?1)) "
    "WHERE name IN ('annotations', 'changes')"
)
_EPOCH_MICROSECONDS = 1_750_000_000 * 10**6
_CACHED_VALUES = 64


class _Connection(sqlite3.Connection):
    """A subclass can be referenced weakly, so that a connection goes when its thread does."""


class Database:
    """A library's catalogue. Threads and processes may use it at once."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self._local = threading.local()
        self._connections: WeakSet[_Connection] = WeakSet()
        self._lock = threading.RLock()
        self._cached: dict[str, tuple[int, dict[Hashable, Any]]] = {}
        self._long_lived: dict[Hashable, Any] = {}
        try:
            prepare(folder, create=create)
            check_format(self.connection, folder)
        except (OSError, sqlite3.Error) as error:
            self.close()
            raise HumlensError(f"The library in {folder} cannot be opened: {error}") from error

    @property
    def connection(self) -> sqlite3.Connection:
        """This thread's connection."""
        connection: _Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            # In a folder that cannot be written, SQLite cannot set up its log. If there is none, it needs none.
            frozen = not os.access(self.folder, os.W_OK) and not (self.folder / f"{FILE_NAME}-wal").exists()
            connection = sqlite3.connect(
                (self.folder / FILE_NAME).absolute().as_uri() + ("?immutable=1" if frozen else ""),
                uri=True,
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=_Connection,
            )
            connection.row_factory = sqlite3.Row
            with self._lock:
                self._connections.add(connection)
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -32000;")
            self._local.connection = connection
        return connection

    def close(self) -> None:
        with self._lock:
            for connection in list(self._connections):
                connection.close()
            self._local = threading.local()
            self._cached.clear()
            for value in self._long_lived.values():
                if hasattr(value, "close"):
                    value.close()
            self._long_lived.clear()

    def run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def all(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        return self.run(sql, *parameters).fetchall()

    def one(self, sql: str, *parameters: object) -> Any:
        """The first row, or None."""
        return self.run(sql, *parameters).fetchone()

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.one(sql, *parameters)
        return row[0] if row else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *parameters)]

    def insert(self, table: str, *, conflict: str = "ABORT", **values: object) -> int:
        """Add a row and return its rowid."""
        marks = ", ".join("?" * len(values))
        cursor = self.run(f"INSERT OR {conflict} INTO {table} ({', '.join(values)}) VALUES ({marks})", *values.values())
        return cursor.lastrowid or 0

    def update(self, table: str, rowid: int, **values: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in values)
        self.run(f"UPDATE {table} SET {assignments} WHERE rowid = ?", *values.values(), rowid)

    @contextmanager
    def write(self) -> Iterator[None]:
        """One change: all of it is stored, or none. Inner blocks join the outer one, which must not be a `read`."""
        if getattr(self._local, "writing", False):
            yield
            return
        self._local.writing = True
        try:
            self.run("BEGIN IMMEDIATE")
            self.run(_ADVANCE_IDS, time.time_ns() // 1000 - _EPOCH_MICROSECONDS)
            yield
            if self.value("SELECT 1 FROM unsettled"):
                from humlens.catalogue.audiences import settle

                settle(self)
            self.run("UPDATE library SET generation = generation + 1")
            self.run("COMMIT")
        except sqlite3.OperationalError as error:
            raise HumlensError(
                f"The library in {self.folder} cannot be written, so nothing changed: {error}"
            ) from error
        finally:
            self._local.writing = False
            with suppress(sqlite3.Error):
                self.connection.rollback()

    @contextmanager
    def read(self) -> Iterator[None]:
        """Several queries that see one state of the catalogue."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    def cached(self, key: Hashable, compute: Callable[[], Value], *, annotations: bool = True) -> Value:
        """`compute()`, remembered until anyone changes the catalogue. The key must name the user, if any.

        Without `annotations`, the value depends only on which documents are listed, their rights and their features.
        """
        if getattr(self._local, "writing", False):
            return compute()
        with self.read():
            counter = "generation" if annotations else "roll"
            now = self.value(f"SELECT {counter} FROM library")
            with self._lock:
                then, values = self._cached.get(counter, (-1, {}))
                if now != then:
                    values = {}
                if now > then:
                    self._cached[counter] = now, values
                value: Value | None = values.pop(key, None)
                if value is not None:
                    values[key] = value  # the newest is dropped last
                    return value
            value = compute()
            with self._lock:
                values[key] = value
                if len(values) > _CACHED_VALUES:
                    del values[next(iter(values))]
            return value

    def long_lived(self, key: Hashable, create: Callable[[], Value]) -> Value:
        """An object that lives as long as the database is open, and keeps itself up to date. It may have a `close`."""
        with self._lock:
            if key not in self._long_lived:
                self._long_lived[key] = create()
            value: Value = self._long_lived[key]
            return value
