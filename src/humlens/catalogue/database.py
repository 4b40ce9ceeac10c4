"""The connection to SQLite: one for each thread, transactions, and a cache that never outlives a change."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from humlens.catalogue.format import FILE_NAME, check_format, prepare
from humlens.catalogue.triggers import Derivation, trigger_statements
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

JSON_LIST = "(SELECT value FROM json_each(?))"
"""SQL for the values of a list that is passed as one parameter, in JSON."""


class _Connection(sqlite3.Connection):
    """A subclass can be referenced weakly, so that a connection goes when its thread does."""


class Database:
    """A library's catalogue. Threads and processes may use it at once."""

    def __init__(self, folder: Path, derivations: Callable[[], Sequence[Derivation]], *, create: bool = False) -> None:
        self.folder = folder
        self._load_derivations = derivations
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
                cached_statements=512,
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

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(sql, rows)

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
        """One change: all of it is stored, or none. Inner blocks join the outer one, which must not be a `read`.

        Derived data is brought in step at its end. Call `derive` to read any before that.
        """
        if getattr(self._local, "writing", False):
            yield
            return
        try:
            self.install_triggers()
            with self.transaction():
                self.run(_ADVANCE_IDS, time.time_ns() // 1000 - _EPOCH_MICROSECONDS)
                yield
                self.derive()
                self.run("UPDATE library SET version = version + 1")
        except sqlite3.OperationalError as error:
            raise HumlensError(
                f"The library in {self.folder} cannot be written, so nothing changed: {error}"
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Holds the lock for writing, and derives nothing. Only a migration needs this in place of `write`."""
        self._local.writing = True
        try:
            self.run("BEGIN IMMEDIATE")
            yield
            self.run("COMMIT")
        finally:
            self._local.writing = False
            with suppress(sqlite3.Error):
                self.connection.rollback()

    @contextmanager
    def savepoint(self, *, discard: bool = False) -> Iterator[None]:
        """A part of a change that is taken back if it raises, or with `discard` in any case."""
        self.run("SAVEPOINT part")
        try:
            yield
        except BaseException:
            discard = True
            raise
        finally:
            if self.connection.in_transaction:  # a full disk ends it
                if discard:
                    self.run("ROLLBACK TO part")
                self.run("RELEASE part")

    @cached_property
    def derivations(self) -> Sequence[Derivation]:
        """In the order in which they run."""
        return self._load_derivations()

    def install_triggers(self) -> None:
        """Make this thread's writes mark what has to be derived again."""
        if getattr(self._local, "has_triggers", False):
            return
        with self.savepoint():
            for statement in trigger_statements(self.derivations):
                self.run(statement)
        self._local.has_triggers = True

    def mark_stale(self, documents: Sequence[int], only: Collection[str] | None = None) -> None:
        """Have all derivations, or those named, run on documents that no write has touched."""
        for number, derivation in enumerate(self.derivations):
            if only is None or derivation.name in only:
                self.run("INSERT INTO stale SELECT ?, value FROM json_each(?)", number, json.dumps(documents))

    def derive(self, only: str | None = None) -> None:
        """Run every derivation, or the one named, on the documents that this change has marked so far."""
        for number, derivation in enumerate(self.derivations):
            if only not in (None, derivation.name):
                continue
            documents = self.column("SELECT DISTINCT document FROM stale WHERE derivation = ? AND document", number)
            if documents:
                derivation.update(self, documents)
                self.run("DELETE FROM stale WHERE derivation = ?", number)  # with what it has marked itself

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
            counter = "version" if annotations else "listing_version"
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
