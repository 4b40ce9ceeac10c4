"""What moves and uploads share: taking turns, reaching a source, and choosing a path in it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from humlens.catalogue.locations import is_path
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.device import Device
from humlens.errors import HumlensError, UnavailableError, UsageError
from humlens.index import disks
from humlens.index.walk import is_skipped
from humlens.model.documents import Reference
from humlens.session import Session
from humlens.storage.logins import address_of
from humlens.text import readable


def stack_of(session: Session, document: Reference) -> list[int]:
    """One of the user's documents, after the RAW files and clips that it stands for."""
    parent = session.stack_parent(document, Right.OWN)
    companions = session.select("d.n", where="d.stack_parent = ?", values=[parent], right=Right.OWN, companions=True)
    return [*companions.column(), parent]


@contextmanager
def taking_turns(session: Session) -> Iterator[None]:
    """A user's moves and uploads take turns."""
    from filelock import FileLock

    try:
        held = FileLock(session.db.folder / f"files-{session.user.id}.lock").acquire()
    except OSError as error:
        raise HumlensError(
            f"The library in {session.db.folder} cannot be written, so nothing changed: {error.strerror}"
        ) from error
    with held:
        yield


@contextmanager
def device_of(session: Session, source: Source) -> Iterator[Device]:
    if not source.remote and (absence := disks.absence(session.db, source)):
        raise UnavailableError(f"{source.root} {absence}. Connect it first.")
    with connected(address_of(session.db, source)) as device:
        yield device


def path_in(source: Source, folder: str, name: str) -> str:
    path = "/".join([*filter(None, folder.split("/")), name])
    if (
        not is_path(path)
        or os.path.isabs(folder)
        or (os.sep != "/" and re.search(r"[\\:]", path))
        or is_skipped(source.excludes, path)
    ):
        raise UsageError(
            f"'{readable(path)[:300]}' is outside the source, or a place that scans skip. Name a folder below its root."
        )
    return path
