"""Bringing a catalogue of an earlier format up to date. Opening a library and restoring a backup both come here.

The module `to_N` turns format N - 1 into N. It has `apply(db, watcher)`, and `REDERIVE`, which names the derivations
whose rules have changed. A step spells out its own SQL, since the rest of the code knows only today's schema.
"""

import importlib
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from humlens.catalogue.database import Database
from humlens.catalogue.format import FILE_NAME, FORMAT_VERSION
from humlens.devices.local import flush
from humlens.errors import HumlensError
from humlens.progress import Progress, Watcher

_PAGES_IN_A_STEP = 8192


def migrate(db: Database, watcher: Watcher, *, set_aside: bool = True) -> None:
    """Apply every step that is missing, in one transaction: after a kill or a full disk, nothing has changed.

    With `set_aside`, a copy of the old catalogue stays in the library's folder. Other processes wait for the lock.
    """
    if _format_of(db) == FORMAT_VERSION:
        return
    from filelock import FileLock

    try:
        with FileLock(db.folder / "creation.lock"), db.transaction():
            old = _format_of(db)
            if old == FORMAT_VERSION:
                return
            if set_aside:
                _set_aside(db.folder, old, watcher)
            _apply_steps(db, old, watcher)
    except (OSError, sqlite3.Error) as error:
        db.close()  # the triggers that it was given are gone with the transaction
        reason = getattr(error, "strerror", None) or error
        raise HumlensError(
            f"The library in {db.folder} is from an earlier Humlens and could not be upgraded: {reason}. Nothing was "
            "changed. The folder must be writable, and its disk needs room for three times the catalogue's size."
        ) from error
    shutil.rmtree(db.folder / "cache" / "files", ignore_errors=True)  # an earlier release made them
    watcher(Progress("Upgrading the library: compacting"))
    with suppress(sqlite3.Error):  # without this the library is whole too, only larger and a fifth slower to scan
        db.run("VACUUM")


def set_aside_copy(folder: Path, version: int) -> Path:
    return folder / f"{FILE_NAME}.format-{version}"


def _format_of(db: Database) -> int:
    return int(db.value("PRAGMA user_version"))


def _apply_steps(db: Database, old: int, watcher: Watcher) -> None:
    outdated: set[str] = set()
    for version in range(old + 1, FORMAT_VERSION + 1):
        step = importlib.import_module(f"{__name__}.to_{version}")
        step.apply(db, watcher)
        db.run(f"PRAGMA user_version = {version}")
        outdated.update(step.REDERIVE)
    watcher(Progress("Upgrading the library: names and rights"))
    db.install_triggers()
    db.mark_stale(db.column("SELECT n FROM documents"), only=outdated)
    db.derive()


def _set_aside(folder: Path, version: int, watcher: Watcher) -> None:
    """The caller holds the lock for writing, so the copy is just what is about to be changed."""

    def report(status: int, remaining: int, total: int) -> None:
        watcher(Progress("Upgrading the library: keeping a copy", total - remaining, total))

    target = set_aside_copy(folder, version)
    partial = target.with_name(f"{target.name}.part")
    for left in folder.glob(f"{target.name}*"):  # of a try that failed; the catalogue itself is still that format
        left.unlink()
    try:
        partial.touch(0o600)
        with closing(sqlite3.connect(folder / FILE_NAME)) as catalogue, closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            catalogue.backup(copy, pages=_PAGES_IN_A_STEP, progress=report)
        flush(partial)
        os.replace(partial, target)
        flush(folder)
    finally:
        partial.unlink(missing_ok=True)
