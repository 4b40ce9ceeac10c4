"""A copy of a library's folder that is whole although the library is in use, and the way back.

It holds the catalogue, with thumbnails and trained queries, and every other file that cannot be made again: kept
copies, uploads and trained models. Logins to servers are left out.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from humlens.catalogue import kept, maintenance
from humlens.catalogue.database import Database
from humlens.catalogue.format import FILE_NAME, check_format
from humlens.catalogue.migrations import migrate
from humlens.devices.local import flush
from humlens.errors import HumlensError, NotFoundError
from humlens.progress import Progress, Watcher
from humlens.storage import logins

_MARKER = "backup-of"  # holds the library's id, and says that this folder may be written over
_PRUNED = ("kept", "uploads")
_LEFT_OUT = ("cache", _MARKER, f"{FILE_NAME}*", f"{logins.FILE_NAME}*", "*.lock")


def back_up(db: Database, target: Path, *, replace: bool, watcher: Watcher) -> None:
    """The catalogue arrives last and at once, so a backup that is cut short leaves the earlier one usable."""
    if target.resolve().is_relative_to(db.folder.resolve()):
        raise HumlensError("A backup cannot lie inside the library's own folder.")
    identity, marker = maintenance.library_id(db), target / _MARKER
    target.mkdir(mode=0o700, parents=True, exist_ok=True)
    if set(os.listdir(target)) - {_MARKER, "lost+found"}:
        if not marker.is_file() or marker.read_text() != identity:
            raise HumlensError(f"{target} holds other files. Name an empty or new folder.")
        if (target / FILE_NAME).exists() and not replace:
            raise HumlensError(f"{target} holds an earlier backup. Pass --replace to bring it up to date.")
    marker.write_text(identity)
    fresh = target / f"{FILE_NAME}.new"
    _copy_files(db.folder, target, watcher)
    watcher(Progress("Copying the catalogue"))
    for left in target.glob(f"{fresh.name}*"):
        left.unlink()
    fresh.touch(0o600)
    with closing(sqlite3.connect(fresh)) as copy:
        db.connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # one file, which opens on a read-only disk too
        _require_sound(copy, "The library's catalogue is damaged, so it was not backed up. Run 'humlens check'.")
    _copy_files(db.folder, target, watcher)  # what was added meanwhile
    flush(fresh)
    for left in target.glob(f"{FILE_NAME}-*"):
        left.unlink()
    fresh.replace(target / FILE_NAME)
    flush(target)
    _drop_deleted(db, target)


def _drop_deleted(db: Database, backup: Path) -> None:
    """What has been deleted for good leaves the backup too. A file that the library still misses stays in it."""
    stems = {db.folder / folder / os.fsdecode(stem) for folder, stem in maintenance.stems_inside(db)}
    kept_names = {copy.name for copy in kept.all_copies(db)}
    for copy in _files_in(backup):
        original = db.folder / copy.relative_to(backup)
        is_known = original.with_suffix("") in stems or original.with_suffix("").with_suffix("") in stems
        if copy.relative_to(backup).parts[0] in _PRUNED and not (
            original.exists() or is_known or copy.name in kept_names
        ):
            copy.unlink()


def _files_in(folder: Path) -> list[Path]:
    tops = [path for path in folder.iterdir() if not any(path.match(pattern) for pattern in _LEFT_OUT)]
    return [file for top in tops for file in (top, *top.rglob("*")) if file.is_file() and not file.is_symlink()]


def restore(source: Path, db: Database, watcher: Watcher) -> None:
    """Fill a library that holds nothing yet. It stays empty until everything is there."""
    if not (source / FILE_NAME).is_file():
        raise NotFoundError(f"{source} holds no finished backup.")
    if maintenance.holds_anything(db):
        raise HumlensError(f"The library in {db.folder} is in use. Restore into a new folder, named with --library.")
    with closing(sqlite3.connect(f"{(source / FILE_NAME).absolute().as_uri()}?mode=ro", uri=True)) as backup:
        _require_sound(backup, f"The backup in {source} is damaged.")
        check_format(backup, source)
        _copy_files(source, db.folder, watcher)
        watcher(Progress("Copying the catalogue"))
        backup.backup(db.connection)
    db.close()  # its caches and triggers belong to the empty library
    migrate(db, watcher, set_aside=False)  # the backup itself is the copy


def _require_sound(connection: sqlite3.Connection, message: str) -> None:
    try:
        sound = connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
    except sqlite3.DatabaseError:
        sound = False
    if not sound:
        raise HumlensError(message)


def _copy_files(source: Path, target: Path, watcher: Watcher) -> None:
    """Those that are new or changed, with their times. Each appears whole or not at all."""
    files = _files_in(source)
    for done, file in enumerate(files):
        watcher(Progress("Copying files", done, len(files)))
        copy = target / file.relative_to(source)
        partial = target / f"{FILE_NAME}.part"
        try:
            if copy.exists() and _state(copy) == _state(file):
                continue
            shutil.copy2(file, partial)
        except FileNotFoundError:
            if file.exists():
                raise
            continue  # released or moved since it was listed
        flush(partial)
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial.replace(copy)


def _state(file: Path) -> tuple[int, int]:
    stat = file.stat()
    return stat.st_size, stat.st_mtime_ns
