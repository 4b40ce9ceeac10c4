"""How derived data is declared: what it is made from, and the function that makes it.

Each input becomes a temporary trigger that lists the documents which a write has touched in the table `stale`. So no
write can forget to mark them, and a new derivation needs no migration.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Input:
    """Rows of a table that something is derived from.

    `documents` selects the documents that a row concerns, and `when` is a condition on it. Both call it `{row}`.
    An update counts only if it changes one of the `columns`. With `updates_only`, rows that come or go do not count.
    """

    table: str
    columns: str = ""
    documents: str = "SELECT {row}.document"
    when: str = "1"
    updates_only: bool = False


@dataclass(frozen=True)
class Derivation:
    """`update(db, documents)` brings the data of some documents in step. It must not depend on what that data was.

    `reset(db)` repairs whatever belongs to no one document, when a library is checked. `setup` is further SQL that a
    connection runs before its first write.
    """

    name: str
    inputs: tuple[Input, ...]
    update: Callable[[Any, list[int]], None]
    reset: Callable[[Any], None] | None = None
    setup: tuple[str, ...] = ()


def trigger_statements(derivations: Iterable[Derivation]) -> Iterator[str]:
    yield "CREATE TEMP TABLE stale (derivation INTEGER NOT NULL, document INTEGER)"
    yield "CREATE INDEX temp.stale_by_derivation ON stale (derivation, document)"
    for number, derivation in enumerate(derivations):
        yield from derivation.setup
        for index, source in enumerate(derivation.inputs):
            yield from _triggers(f"mark_{number}_{index}", number, source)


def _triggers(name: str, derivation: int, source: Input) -> Iterator[str]:
    def trigger(event: str, when: str, *rows: str) -> str:
        marks = (f"INSERT INTO stale SELECT {derivation}, * FROM ({source.documents.format(row=row)});" for row in rows)
        return (
            f"CREATE TEMP TRIGGER {name}_{event.split()[1]} {event} ON main.{source.table} "
            f"WHEN {when} BEGIN {' '.join(marks)} END"
        )

    was, is_now = source.when.format(row="old"), source.when.format(row="new")
    if not source.updates_only:
        yield trigger("AFTER INSERT", is_now, "new")
        yield trigger("BEFORE DELETE", was, "old")
    if source.columns:
        columns = source.columns.split()
        changed = " OR ".join(f"old.{column} IS NOT new.{column}" for column in columns)
        yield trigger(f"AFTER UPDATE OF {', '.join(columns)}", f"({changed}) AND ({was} OR {is_now})", "old", "new")
