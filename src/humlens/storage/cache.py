"""Files that can be made again, such as fetched or stripped copies. The longest unused go when there are too many."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from humlens.catalogue.database import Database
from humlens.errors import HumlensError

_MOST_BYTES = 2 << 30
_SPARE_BYTES = 256 << 20
_IN_USE_SECONDS = 600
_ABANDONED_SECONDS = 86400


@contextmanager
def scratch(db: Database) -> Iterator[Path]:
    """A temporary folder on the library's disk. Those that killed processes left behind are cleared in time."""
    folder = db.folder / "cache" / "scratch"
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        for left in folder.iterdir():
            if left.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(left)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        yield Path(name)


def require_space(db: Database, size: int, what: str) -> None:
    """Refuse a file that would leave the catalogue no room to be written."""
    if shutil.disk_usage(db.folder).free < size + _SPARE_BYTES:
        raise HumlensError(f"The library's disk has no room for {what}.")


def copy_name(id: str, file_hash: bytes, ending: str) -> str:
    """The name for a copy of a document, which changes with the file's bytes."""
    return f"{id}-{file_hash.hex()[:16]}{ending}"


def cached_file(db: Database, name: str, write: Callable[[Path], None]) -> Path:
    """The file of this name, which `write` makes if it is not there. It never appears half written."""
    from filelock import FileLock

    folder = db.folder / "cache" / "files"
    folder.mkdir(parents=True, exist_ok=True)
    path, lock = folder / name, folder / f"{name}.lock"
    with FileLock(lock):  # a player asks for several ranges at once
        if not path.exists():
            _trim(folder)
            with scratch(db) as temporary:
                write(temporary / name)
                (temporary / name).replace(path)
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    return path.resolve()


def clear_files(db: Database) -> None:
    shutil.rmtree(db.folder / "cache" / "files", ignore_errors=True)


def _trim(folder: Path) -> None:
    with suppress(OSError):  # another process is trimming too
        files = [(file.stat(), file) for file in folder.iterdir() if file.suffix != ".lock"]
        held = 0
        for stat, file in sorted(files, key=lambda item: -item[0].st_atime):
            held += stat.st_size
            if held > _MOST_BYTES and stat.st_atime < time.time() - _IN_USE_SECONDS:
                file.unlink()
                file.with_name(f"{file.name}.lock").unlink(missing_ok=True)
