"""Telling disks apart: one that returns under another path, and another that takes its place."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from humlens.catalogue import sources
from humlens.catalogue.database import Database
from humlens.catalogue.locations import below
from humlens.catalogue.sources import Source
from humlens.devices import volumes
from humlens.devices.local import unlinked

_SAMPLE = 64
_ON_THE_SAME_DISK, _ON_ANY_DISK = 0.5, 0.9  # the share of a source's files that a folder must hold to be that source


def _share_found(db: Database, source: Source, root: Path) -> float:
    """Of a sample of the source's files, the share that lies in a folder with the same names and sizes."""
    table, order = ("former_locations", "") if source.removed else ("locations", "present DESC, ")
    sample = db.all(
        f"SELECT path, size FROM {table} WHERE source = ? ORDER BY {order}rowid * 2654435761 % 4294967296 LIMIT ?",
        source.id,
        _SAMPLE,
    )
    found = 0
    for path, size in sample:
        with suppress(OSError):
            found += (root / os.fsdecode(path)).lstat().st_size == size
    return found / len(sample) if sample else 0


def absence(db: Database, source: Source) -> str | None:
    """Why a local source cannot be used now, or None if it can."""
    root = Path(source.root)
    try:
        with os.scandir(unlinked(root)) as children:
            empty = not any(children)
        other_disk = source.volume not in (None, volumes.volume_of(root))
    except OSError:
        return "is away"
    if source.inside or not db.value("SELECT 1 FROM locations WHERE source = ?", source.id):
        return None
    if empty:  # a mount point without its disk
        return "is away or empty"
    if other_disk and not _share_found(db, source, root):  # it may be another user's
        return "is on another disk than before (add it again if that is right)"
    return None


def _is_free(root: Path, others: Iterable[Source]) -> bool:
    return all(below(other.root, str(root)) is None and below(str(root), other.root) is None for other in others)


def follow(db: Database, source: Source) -> Source:
    """Point a source that is away at its disk, if that very disk is mounted elsewhere."""
    for root in volumes.whereabouts(source.volume) if source.volume and absence(db, source) else ():
        free = _is_free(root, (other for other in sources.sources_of(db, None) if other.owner == source.owner))
        if free and _share_found(db, source, root) >= _ON_THE_SAME_DISK:
            with db.write():
                sources.set_root(db, source.id, str(root))
            return replace(source, root=str(root))
    return source


def adopt(db: Database, own: list[Source], root: Path) -> None:
    """If a folder that is being added holds the files of a source that is away, it is that source.

    `own` are the user's sources, the removed ones included.
    """
    for source in own if _is_free(root, (other for other in own if not other.removed)) else ():
        if (
            not (source.remote or source.inside)
            and absence(db, source)
            and _share_found(db, source, root) >= _ON_ANY_DISK
        ):
            sources.set_root(db, source.id, str(root))
            return
