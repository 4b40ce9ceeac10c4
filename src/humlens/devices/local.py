"""A folder of this machine."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from humlens.devices.addresses import Address
from humlens.devices.device import Device, Listed, failure, partial_name

_OPEN_FILES = Path("/proc/self/fd")


def kind_of(mode: int) -> Literal["file", "folder", "link", "other"]:
    return (
        "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "link" if stat.S_ISLNK(mode) else "other"
    )


def _listed(name: str, found: os.stat_result) -> Listed:
    return Listed(name, found.st_size, found.st_mtime_ns, found.st_ctime_ns, kind_of(found.st_mode))


def unlinked(path: Path) -> Path:
    """The path itself, if no part of it is a link. One put there since the last scan could lead anywhere."""
    if Path(os.path.realpath(path)) != path:
        raise OSError(errno.ELOOP, "a link is in the way, and links are not followed")
    return path


def open_unlinked(path: Path) -> BinaryIO:
    """Like `unlinked(path).open("rb")`, but with no moment between the check and the opening."""
    if os.open not in os.supports_dir_fd:
        return unlinked(path).open("rb")
    passing = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
    with ExitStack() as folders:
        folder = None
        for name in path.parts[:-1]:
            folders.callback(os.close, folder := os.open(name, passing, dir_fd=folder))
        return open(os.open(path.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb")


@contextmanager
def pinned(main: Path, optional: Sequence[Path] = ()) -> Iterator[Path]:
    """A folder below which each file lies at its own path, for decoders that can only open by name.

    Each is opened once, following no link, and stays that very file whatever takes its place meanwhile. Where the
    system has no names for open files, the folder is the real root, and a swap is only noticed afterwards. An
    `optional` file that is gone or forbidden is left out, for its reader to report.
    """
    with ExitStack() as held:
        files = {main: held.enter_context(open_unlinked(main))}
        for path in optional:
            with suppress(FileNotFoundError, PermissionError):
                files[path] = held.enter_context(open_unlinked(path))
        if not all(stat.S_ISREG(os.fstat(file.fileno()).st_mode) for file in files.values()):
            raise OSError(errno.EINVAL, "it is no longer a plain file")
        if not _OPEN_FILES.is_dir():
            yield Path(main.anchor)
            if not all(os.path.samestat(os.fstat(file.fileno()), unlinked(at).stat()) for at, file in files.items()):
                raise OSError(errno.ESTALE, "it was replaced while it was being read")
            return
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="humlens-")))
        for path, file in files.items():
            under(folder, path).parent.mkdir(parents=True, exist_ok=True)
            under(folder, path).symlink_to(_OPEN_FILES / str(file.fileno()))
        yield folder


def under(folder: Path, path: Path) -> Path:
    """Where an absolute path lies below the folder that `pinned` gave."""
    return folder / path.relative_to(path.anchor)


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some network file systems cannot
            raise
    finally:
        os.close(descriptor)


class Folder(Device):
    def __init__(self, address: Address) -> None:
        self.root = Path(address.root)

    def list(self, folder: str) -> list[Listed]:
        listed = []
        with os.scandir(unlinked(self.root / folder)) as children:
            for child in children:
                with suppress(FileNotFoundError):
                    listed.append(_listed(child.name, child.stat(follow_symlinks=False)))
        return listed

    def stat(self, path: str) -> Listed:
        file = self.root / path
        unlinked(file.parent)
        return _listed(file.name, file.lstat())

    def fetch(self, path: str, target: Path) -> None:
        with open_unlinked(self.root / path) as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)

    def store(self, file: Path, path: str) -> None:
        target, partial = self.root / path, self.root / partial_name(path)
        self.root.stat()  # a disk that has gone must not be made anew as a folder
        unlinked(target.parent).mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        try:
            with file.open("rb") as source, partial.open("xb") as copy:
                shutil.copyfileobj(source, copy)
            with suppress(PermissionError):
                os.utime(partial, ns=(file.stat().st_atime_ns, file.stat().st_mtime_ns))
            flush(partial)
            try:
                os.link(partial, target)  # unlike a rename, it never replaces
            except OSError:  # FAT and exFAT have no links
                if os.path.lexists(target):
                    raise failure(errno.EEXIST) from None
                partial.rename(target)
        finally:
            partial.unlink(missing_ok=True)
        for folder in target.parents[: path.count("/") + 1]:
            flush(folder)

    def remove(self, path: str) -> None:
        unlinked(self.root / path).unlink()


DEVICE = Folder
