"""Comparing a source with the catalogue: what is new, what has changed, and what cannot be found."""

import os
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from humlens.catalogue.database import Database
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.volumes import volume_of
from humlens.index import disks, identity
from humlens.index.identity import Found
from humlens.index.walk import Listing, exclusion, walk
from humlens.model.sources import Report
from humlens.progress import Progress, Watcher
from humlens.storage.logins import address_of
from humlens.text import timestamp

_BATCH = 500


@dataclass
class Survey:
    """The files to read, and the places (source, path) whose files have surely been rewritten.

    `artwork` are the pictures that may be cover art. One that has been a photo is not among them: it stays one.
    """

    found: list[Found] = field(default_factory=list)
    artwork: list[Found] = field(default_factory=list)
    changed: set[tuple[int, bytes]] = field(default_factory=set)


def survey(db: Database, source: Source, report: Report, watcher: Watcher) -> Survey:
    """Walk a source, and mark what is missing as off line. No document is deleted."""
    # Read before the walk, so that a file which another scan adds meanwhile is not taken for missing.
    rows = db.all(
        "SELECT id, document, path, size, modified, stamp, present FROM locations WHERE source = ? "
        "ORDER BY present, id",
        source.id,
    )
    known = {row["path"]: row for row in rows}
    failed = dict(db.run("SELECT path, stamp FROM failures WHERE source = ?", source.id).fetchall())
    excluded = exclusion(source.excludes)
    listing, absence = _listing(db, source, watcher)
    if known and not listing.entries:  # a mount point without its disk may hold a stray file
        absence = absence or "is away or empty"
    reachable = not absence
    report.notes += listing.notes if reachable else [f"{source.root} {absence}. Its documents are off line."]

    result, returned = Survey(), []
    for entry in listing.entries:
        path = os.fsencode(entry.path)
        row = known.pop(path, None)
        if failed.pop(path, None) == entry.stamp:
            continue
        if entry.artwork and not row:
            result.artwork.append(Found(source, entry, None))
            continue
        if row and row["stamp"] == entry.stamp:
            report.unchanged += 1
            returned += [] if row["present"] else [row]
            continue
        result.found.append(Found(source, entry, row["document"], row["stamp"]) if row else Found(source, entry, None))
        if row and (row["size"], row["modified"]) != (entry.size, entry.modified):
            result.changed.add((source.id, path))

    # Before the source counts as reachable again, or its copies that are still off line would be dropped.
    _apply(db, "UPDATE locations SET present = 1 WHERE id = ?", returned)
    with db.write():
        db.update("sources", source.id, reachable=reachable, scanned=timestamp())
        if reachable and not source.remote:
            with suppress(OSError):
                db.update("sources", source.id, volume=volume_of(Path(source.root)))
        for path in failed if reachable else ():
            db.run("DELETE FROM failures WHERE source = ? AND path = ?", source.id, path)
    unwanted = {path: row for path, row in known.items() if excluded(os.fsdecode(path))}
    missing = [row for path, row in known.items() if row["present"] and path not in unwanted]
    _apply(db, "UPDATE locations SET present = 0 WHERE id = ?", missing)
    _apply(db, "DELETE FROM locations WHERE id = ?", list(unwanted.values()))
    return result


def _listing(db: Database, source: Source, watcher: Watcher) -> tuple[Listing, str | None]:
    """All of a source, or else nothing and the reason."""
    try:
        if not source.remote and (absence := disks.absence(db, source)):
            return Listing(), absence
        with connected(address_of(db, source)) as device:
            return walk(device, source, lambda: watcher(Progress("Looking for files"))), None
    except OSError as error:
        return Listing(), f"is away: {error.strerror or error}"


def _apply(db: Database, sql: str, rows: list[sqlite3.Row]) -> None:
    """In batches, so that others can write in between, but with the files of a pair changing together."""
    rows.sort(key=lambda row: row["path"])
    while rows:
        end = min(_BATCH, len(rows))
        while end < len(rows) and rows[end]["path"].rpartition(b".")[0] == rows[end - 1]["path"].rpartition(b".")[0]:
            end += 1
        batch, rows = rows[:end], rows[end:]
        with db.write():
            for row in batch:
                db.run(sql, row["id"])
                db.run(
                    "UPDATE documents SET available = EXISTS (SELECT 1 FROM locations WHERE document = n AND present) "
                    "OR n IN (SELECT document FROM kept) WHERE n = ?",
                    row["document"],
                )
            for row in batch:
                identity.tidy(db, row["document"])
