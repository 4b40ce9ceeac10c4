"""Comparing a source with the catalogue: what is new, what has changed, and what cannot be found."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from humlens.catalogue import failures, locations, sources
from humlens.catalogue.database import Database
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.device import Listed
from humlens.devices.volumes import volume_of
from humlens.index import disks, recording
from humlens.index.identity import Found
from humlens.index.walk import Entry, Listing, exclusion, is_foreign, walk
from humlens.media import versions
from humlens.model.sources import Report
from humlens.progress import Progress, Watcher
from humlens.storage.logins import address_of

_BATCH = 500


@dataclass
class Survey:
    """The files to read, and the locations (source, path) whose files have surely been rewritten.

    `artwork` are the pictures that may be cover art. One that has been a photo is not among them: it stays one.
    """

    found: list[Found] = field(default_factory=list)
    artwork: list[Found] = field(default_factory=list)
    changed: set[tuple[int, bytes]] = field(default_factory=set)
    playlists: list[tuple[str, Listed]] = field(default_factory=list)


def survey(db: Database, source: Source, report: Report, watcher: Watcher) -> Survey:
    """Walk a source, and mark what is missing as off line. No document is deleted."""
    # Read before the walk, so that a file which another scan adds meanwhile is not taken for missing.
    rows = db.all(
        "SELECT l.id, l.document, l.path, l.size, l.modified, l.stamp, l.present, l.sidecar_version, d.reader_version, "
        "d.thumbnail_version FROM locations l JOIN documents d ON d.n = l.document WHERE l.source = ? "
        "ORDER BY l.present, l.id",
        source.id,
    )
    known = {row["path"]: row for row in rows}
    failed = failures.stamps(db, source.id)
    excluded = exclusion(source.excludes)
    listing, absence = _listing(db, source, watcher)
    if known and not listing.entries:  # a mount point without its disk may hold a stray file
        absence = absence or "is away or empty"
    reachable = not absence
    report.notes += listing.notes if reachable else [f"{source.root} {absence}. Its documents are off line."]
    report.skipped = dict(Counter(report.skipped) + listing.skipped)
    result, returned = Survey(playlists=listing.playlists), []
    for entry in listing.entries:
        path = os.fsencode(entry.path)
        row = known.pop(path, None)
        is_unchanged = row is not None and row["stamp"] == entry.stamp
        has_failed = failed.pop(path, None) == entry.stamp
        if row and is_unchanged and not row["present"]:
            returned.append(row)
        if has_failed:
            continue
        if not row:
            (result.artwork if entry.artwork else result.found).append(Found(source, entry, None))
        elif is_unchanged and _is_read_as_today(row, entry):
            report.unchanged += 1
        else:
            result.found.append(Found(source, entry, row["document"], row["stamp"]))
            if (row["size"], row["modified"]) != (entry.size, entry.modified):
                result.changed.add((source.id, path))
    # Before the source counts as reachable again, or its copies that are still off line would be dropped.
    _apply(db, partial(locations.set_present, present=True), returned)
    _record_scan(db, source, reachable, failed)
    discarded = tuple(os.fsencode(f"{folder}/") for folder in listing.discarded)
    unwanted = {
        path: row
        for path, row in known.items()
        if path.startswith(discarded) or excluded(os.fsdecode(path)) or is_foreign(source.root, os.fsdecode(path))
    }
    missing = [row for path, row in known.items() if row["present"] and path not in unwanted]
    _apply(db, partial(locations.set_present, present=False), missing)
    _apply(db, locations.delete, list(unwanted.values()))
    return result


def _is_read_as_today(row: sqlite3.Row, entry: Entry) -> bool:
    return bool(
        row["reader_version"] >= versions.READERS[entry.format.reader]
        and row["thumbnail_version"] >= versions.THUMBNAILS
        and (row["sidecar_version"] >= versions.SIDECARS or not (entry.sidecars or entry.record))
    )


def _record_scan(db: Database, source: Source, reachable: bool, failed_and_gone: Iterable[bytes]) -> None:
    with db.write():
        sources.record_scan(db, source.id, reachable=reachable)
        if reachable and not source.remote:
            with suppress(OSError):
                sources.set_volume(db, source.id, volume_of(Path(source.root)))
        for path in failed_and_gone if reachable else ():
            failures.clear(db, source.id, path)


def _listing(db: Database, source: Source, watcher: Watcher) -> tuple[Listing, str | None]:
    """All of a source, or else nothing and the reason."""
    try:
        if not source.remote and (absence := disks.absence(db, source)):
            return Listing(), absence
        with connected(address_of(db, source)) as device:
            return walk(device, source, lambda: watcher(Progress("Looking for files"))), None
    except OSError as error:
        return Listing(), f"is away: {error.strerror or error}"


def _apply(db: Database, change: Callable[[Database, int], None], rows: list[sqlite3.Row]) -> None:
    """In batches, so that others can write in between, but with the files of a pair changing together."""
    rows.sort(key=lambda row: row["path"])
    while rows:
        end = min(_BATCH, len(rows))
        while end < len(rows) and rows[end]["path"].rpartition(b".")[0] == rows[end - 1]["path"].rpartition(b".")[0]:
            end += 1
        batch, rows = rows[:end], rows[end:]
        with db.write():
            for row in batch:
                change(db, row["id"])
            for row in batch:
                recording.tidy(db, row["document"])
