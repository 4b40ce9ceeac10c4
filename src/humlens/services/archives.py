"""Many documents as one zip archive, which is made while it is being read."""

import io
import itertools
import os
import posixpath
import re
import time
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from humlens.catalogue.rights import Right
from humlens.devices.local import open_unlinked
from humlens.errors import HumlensError, UsageError
from humlens.model.documents import Reference
from humlens.search.engine import confident_hits
from humlens.services import content, guests
from humlens.session import Session

_CHUNK_BYTES = 1 << 20
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*/\\]')
_FIRST_DATE, _LAST_DATE = (1980, 1, 1, 0, 0, 0), (2107, 1, 1, 0, 0, 0)  # what the format can hold
_MISSING = "Not included.txt"


class _Pipe(io.RawIOBase):
    """A file that cannot seek, so that the archive never goes back to what has been sent."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def drained(self) -> bytes:
        data, self._held = bytes(self._held), bytearray()
        return data


def archive(session: Session, documents: Sequence[Reference], query: str | None) -> Iterator[bytes]:
    """A wrong selection fails here, before anything is sent."""
    if documents and query is not None:
        raise UsageError("Name documents or a query, not both.")
    if documents:
        numbers = session.stack_parents(documents)
    elif query is None:
        numbers = guests.in_order(session)
    else:
        numbers = confident_hits(session.scope(), query, Right.CONTENT)
    files = [file for number in numbers for file in _stack(session, number)]
    if not files:
        raise UsageError("There is nothing here that you may download.")
    return _chunks(session, files)


def _stack(session: Session, number: int) -> list[tuple[str, str]]:
    """The id and name of a document. Its RAW files and clips go to those who get files as they are."""
    rows = session.select(
        "d.id, d.name",
        where=f"d.n = ?1 OR (d.stack_parent = ?1 AND {session.may(Right.METADATA)})",
        then="ORDER BY d.stack_parent, d.name",
        values=[number],
        right=Right.CONTENT,
        companions=True,
    )
    return [(id, name) for id, name in rows]


def _chunks(session: Session, files: list[tuple[str, str]]) -> Iterator[bytes]:
    """Rights are tested again for each file, so a share that is withdrawn meanwhile gives no more."""
    pipe: Any = _Pipe()
    taken, missing = {_MISSING.casefold()}, []
    with zipfile.ZipFile(pipe, "w") as zipped:
        for id, name in files:
            try:
                found = content.file_of(session, id)
                file = open_unlinked(found.path)
            except (HumlensError, OSError) as error:
                reason = str(error.strerror if isinstance(error, OSError) else error)
                missing.append(f"{reason}\n" if reason.startswith(name) else f"{name}: {reason}\n")
                continue
            with file, zipped.open(_entry(_free_name(found.name, taken), file), "w") as member:
                while chunk := file.read(_CHUNK_BYTES):
                    member.write(chunk)
                    yield pipe.drained()
        if missing:
            zipped.writestr(_MISSING, "".join(missing))
    yield pipe.drained()


def _entry(name: str, file: BinaryIO) -> zipfile.ZipInfo:
    stat = os.fstat(file.fileno())
    entry = zipfile.ZipInfo(name, min(max(time.localtime(max(stat.st_mtime, 0))[:6], _FIRST_DATE), _LAST_DATE))
    entry.file_size = stat.st_size  # which decides on ZIP64
    entry.external_attr = 0o644 << 16
    return entry


def _free_name(name: str, taken: set[str]) -> str:
    """A name that any file system takes, and that differs from the others in more than case."""
    name = _UNSAFE_IN_A_NAME.sub("_", name)
    stem, suffix = posixpath.splitext(name)
    names = itertools.chain([name], (f"{stem}-{count}{suffix}" for count in itertools.count(2)))
    free = next(each for each in names if each.casefold() not in taken)
    taken.add(free.casefold())
    return free
