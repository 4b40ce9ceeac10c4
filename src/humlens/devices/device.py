"""What every device can do."""

import errno
import hashlib
import os
import posixpath
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

TIMEOUT_SECONDS = 20
"""How long a server may stay silent before it counts as away."""


@dataclass(frozen=True)
class Listed:
    """A name in a folder. `modified` is in nanoseconds, and `changed` also moves when a program restores that."""

    name: str
    size: int = 0
    modified: int = 0
    changed: int | str = 0
    kind: Literal["file", "folder", "link", "other"] = "file"

    @property
    def stamp(self) -> str:
        return f"{self.size}:{self.modified}:{self.changed}"


class AwayError(OSError):
    """The whole device fails: it is down, silent or cut off, or it refuses the login. This says nothing of any file."""

    def __init__(self, reason: str) -> None:
        super().__init__(errno.EHOSTUNREACH, reason)


class Device(ABC):
    """Paths lie below the root, with forward slashes. Every failure is an `OSError`, and no link is followed."""

    @abstractmethod
    def list(self, folder: str) -> list[Listed]:
        """All of a folder, or an error: never a part."""

    @abstractmethod
    def stat(self, path: str) -> Listed:
        """`FileNotFoundError` means that the device itself says that there is nothing."""

    @abstractmethod
    def fetch(self, path: str, target: Path) -> None:
        """Copy a file to this machine."""

    @abstractmethod
    def store(self, file: Path, path: str) -> None:
        """Copy a file to the device, where it appears whole or not at all. Raises `FileExistsError` if need be."""

    @abstractmethod
    def remove(self, path: str) -> None:
        """Delete a file."""

    def close(self) -> None:  # noqa: B027
        """End the connection, if there is one."""

    def find(self, path: str) -> Listed | None:
        try:
            return self.stat(path)
        except FileNotFoundError:
            return None


def failure(code: int) -> OSError:
    return OSError(code, os.strerror(code))


def http_failure(status: int) -> OSError:
    """An HTTP status as the error that a disk would give."""
    codes = {403: errno.EACCES, 404: errno.ENOENT, 412: errno.EEXIST, 413: errno.EFBIG, 507: errno.ENOSPC}
    if status in codes:
        return failure(codes[status])
    if status == 401:
        return AwayError("the server refuses the name or password")
    return AwayError(f"the server answers with status {status}")


def partial_name(path: str) -> str:
    """The hidden name under which a file is written. It is the same each time, so a retry clears what a crash left.

    It does not end in `.part`, which Nextcloud and ownCloud refuse.
    """
    return posixpath.join(posixpath.dirname(path), f".humlens-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.tmp")


def parents(path: str) -> list[str]:
    """The folders above a path and below the root, the outermost first."""
    levels = path.split("/")
    return ["/".join(levels[:count]) for count in range(1, len(levels))]


def hash_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").digest()
