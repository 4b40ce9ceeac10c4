"""Moving files into a source's trash and out of it, until they lie where the catalogue says that they should."""

import errno
import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from humlens.catalogue import locations, sources, trash
from humlens.catalogue.locations import locations_of
from humlens.catalogue.trash import TrashedFile
from humlens.devices.device import Device, hash_of
from humlens.devices.local import Folder, flush, unlinked
from humlens.errors import UnavailableError
from humlens.index import walk
from humlens.services import file_changes
from humlens.session import Session
from humlens.storage.cache import scratch
from humlens.text import readable

FOLDER = ".humlens-trash"


class Devices:
    """The user's sources, each connected when it is first needed. `leaving` are the paths that go from each."""

    def __init__(self, session: Session, connections: ExitStack) -> None:
        self._session, self._connections = session, connections
        self.of = cache(self._connect)
        self.listing = cache(self._list)
        self.leaving: defaultdict[int, set[str]] = defaultdict(set)

    def source(self, id: int) -> sources.Source:
        for source in sources.sources_of(self._session.db, self._session.user):
            if source.id == id:
                return source
        raise UnavailableError("The source of that file has been removed. Add its folder again first.")

    def _connect(self, source: int) -> Device:
        return self._connections.enter_context(file_changes.device_of(self._session, self.source(source)))

    def _list(self, source: int, folder: str) -> tuple[dict[str, walk.Entry], dict[str, int]]:
        """The media files of a folder, and the size of every file, by their paths."""
        files = [file for file in self.of(source).list(folder) if file.kind == "file"]
        sizes = {posixpath.join(folder, file.name): file.size for file in files}
        return {entry.path: entry for entry in walk.entries_of(folder, files, [])}, sizes


@contextmanager
def devices_of(session: Session) -> Iterator[Devices]:
    try:
        with ExitStack() as connections:
            yield Devices(session, connections)
    except OSError as error:
        raise UnavailableError(f"The trash cannot reach a file: {error.strerror or error}.") from error


def settle(session: Session) -> None:
    """Move the files that are on their way."""
    if not trash.on_their_way(session.db, session.user.id):
        return
    moved, problems = [], []
    with file_changes.taking_turns(session), devices_of(session) as devices:
        try:
            for file in trash.on_their_way(session.db, session.user.id):
                try:
                    _move(session, devices.of(file.source), file)
                    moved.append(file)
                except (OSError, UnavailableError) as error:
                    problems.append(f"{readable(file.path)}: {getattr(error, 'strerror', None) or error}")
        finally:
            _note_arrivals(session, devices, moved)
    if problems:
        raise UnavailableError(
            f"{len(problems):,} of the files could not be moved ({problems[0]}). Nothing is lost. The next use of the "
            "trash tries again, and undoing the change leaves them where they are."
        )


def _move(session: Session, device: Device, file: TrashedFile) -> None:
    origin, target = (file.path, file.path_in_trash)[:: -1 if file.state == trash.RETURNING else 1]
    if not device.find(origin):  # it has been moved already, or someone has deleted it
        return
    if isinstance(device, Folder) and not device.find(target) and _renamed(device.root / origin, device.root / target):
        tidy_folder(device, file)
        return
    with scratch(session.db) as temporary:
        device.fetch(origin, copy := temporary / "copy")
        modified, digest = device.stat(origin).modified, hash_of(copy)
        if not device.find(target):
            os.utime(copy, ns=(modified, modified))
            device.store(copy, target)
        device.fetch(target, copy)
        if hash_of(copy) != digest:
            raise UnavailableError("another file is in its place")
    device.remove(origin)
    tidy_folder(device, file)


def _renamed(origin: Path, target: Path) -> bool:
    """False if the two lie on different disks."""
    unlinked(target.parent).mkdir(parents=True, exist_ok=True)
    try:
        unlinked(origin).rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return False
    flush(target.parent)
    return True


def tidy_folder(device: Device, file: TrashedFile) -> None:
    """Remove the folders of a local trash that have become empty."""
    if isinstance(device, Folder):
        with suppress(OSError):
            unlinked(device.root / file.path_in_trash).parent.rmdir()
            (device.root / FOLDER).rmdir()


def _note_arrivals(session: Session, devices: Devices, files: list[TrashedFile]) -> None:
    db = session.db
    back = {file: devices.of(file.source).find(file.path) for file in files if file.state == trash.RETURNING}
    with db.write():
        for file in files:
            trash.arrived(db, file)
            if not file.document:
                continue
            if found := back.get(file):  # the empty stamp makes the next scan read its sidecars
                state = {"size": found.size, "modified": found.modified, "stamp": "", "present": 1}
                locations.record(db, file.document, file.source, file.path, **state)
            elif file.state == trash.LEAVING:
                _leave(session, file)


def _leave(session: Session, file: TrashedFile) -> None:
    assert file.document
    known = locations_of(session.db, file.document)
    left = [each.id for each in known if (each.source, each.below) == (file.source, file.path)]
    for location in left:
        locations.set_present(session.db, location, False)
    if trash.is_of_a_copy(session.db, file) and any(each.present and each.id not in left for each in known):
        locations.delete_left(session.db, file.document, left)
