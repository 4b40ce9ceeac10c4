"""Where files are: kept copies, moves between sources, and uploads."""

import itertools
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.catalogue import sources
from humlens.catalogue.accounts import find_user
from humlens.catalogue.locations import Location, documents_at, is_path, locations_of
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.device import Device, hash_of
from humlens.errors import HumlensError, MediaError, UnavailableError, UsageError
from humlens.index import disks
from humlens.index.walk import entries_of, is_skipped
from humlens.library.base import Base
from humlens.media.formats import format_of
from humlens.model.documents import Reference
from humlens.model.sources import Kept, Uploaded
from humlens.progress import unwatched
from humlens.storage import kept_copies
from humlens.storage.logins import address_of
from humlens.text import readable

if TYPE_CHECKING:
    from humlens.index.workers import Workers

_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
_NAME_BYTES = 200


class Placing(Base):
    def keep(self, *documents: Reference) -> None:
        """Hold verified copies in the library's folder, so that the documents are always on line."""
        for number in [member for document in documents for member in self._stack(document)]:
            kept_copies.keep(self.db, number)

    def release(self, *documents: Reference, force: bool = False) -> None:
        """Undo `keep`. Without `force`, a copy stays as long as its original cannot be read."""
        for number in [member for document in documents for member in self._stack(document)]:
            name = self.db.value("SELECT d.name FROM kept JOIN documents d ON d.n = document WHERE n = ?", number)
            if name and not force and not kept_copies.has_original(self.db, number):
                raise UnavailableError(f"The kept copy of {name} may be the last. Connect its device, or force it.")
            kept_copies.release(self.db, number)

    def kept(self) -> Kept:
        """How much the user keeps. `is:kept` finds the documents."""
        return Kept(*kept_copies.usage(self.db, self.user.id))

    def limit_kept(self, size: int, *, user: str | None = None) -> None:
        """Set how many bytes a user may keep. Copies beyond a lower limit stay."""
        self._require_administrator("set the limit on kept copies")
        if not 0 <= size < 2**63:
            raise UsageError("The limit is a number of bytes from 0 on.")
        with self.db.write():
            self.db.update("users", (self.user if user is None else find_user(self.db, user)).id, keep_limit=size)

    def move(self, document: Reference, source: str | os.PathLike[str], *, folder: str | None = None) -> str:
        """Move a document's file, sidecars and companions to another of the user's sources. Returns the new path.

        It keeps its place below the source's root, unless a `folder` is given. Nothing is ever overwritten.
        """
        from humlens.services.move import Move

        target = sources.find_source(self.db, self.user, os.fspath(source))
        with self._changing_files():
            *companions, lead = self._stack(document)
            location = self._place_to_leave(document, lead, target, folder)
            folder = posixpath.dirname(location.below) if folder is None else folder
            path = _place_in(target, folder, posixpath.basename(location.below))
            if (location.source, location.below) == (target.id, path):
                return location.path
            stem = (location.source, posixpath.splitext(location.below)[0])
            locations = {
                number: other
                for number in companions
                for other in locations_of(self.db, number)
                if other.present and (other.source, posixpath.splitext(other.below)[0]) == stem
            }
            try:
                with (
                    self._device(sources.source_by_id(self.db, location.source)) as origin,
                    self._device(target) as device,
                ):
                    Move(self.db, origin, device, target, posixpath.dirname(path)).run(locations | {lead: location})
            except OSError as error:
                raise UnavailableError(
                    f"{location.path} was not moved to {target.root}: {error.strerror or error}. "
                    "Nothing is lost, and moving it again goes on from here."
                ) from error
        return target.path_of(path)

    def upload(
        self,
        file: str | os.PathLike[str],
        *,
        name: str | None = None,
        source: str | None = None,
        folder: str | None = None,
        runner: "Workers | None" = None,
    ) -> Uploaded:
        """Copy a file into one of the user's sources, under a free name, and run the quick pass on it.

        By default it goes to `Uploads` in the user's local source with the most files of its kind. A user without
        one gets a source inside the library's folder. A `runner` saves starting a worker for each file.
        """
        file = Path(file)
        name = _file_name(file.name if name is None else name)
        if not (known := format_of(name)):
            raise UsageError(f"'{name}' is not a photo, recording or video of a known format.")
        try:
            file_hash = hash_of(file)
            with self._changing_files():
                if twin := self._twin(file_hash):
                    return twin
                target = (
                    self._upload_source(known.kind)
                    if source is None
                    else sources.find_source(self.db, self.user, source)
                )
                folder = ("" if target.inside else "Uploads") if folder is None else folder
                with self._device(target) as device:
                    return self._admit(file, file_hash, target, device, _place_in(target, folder, name), runner)
        except OSError as error:
            raise UnavailableError(f"{name} was not uploaded: {error.strerror or error}.") from error

    def _admit(
        self, file: Path, file_hash: bytes, target: Source, device: Device, path: str, runner: "Workers | None"
    ) -> Uploaded:
        from humlens.index.identity import Found
        from humlens.index.scan import Scan
        from humlens.index.workers import Workers

        stem, suffix = posixpath.splitext(path)
        names = itertools.chain([path], (f"{stem}-{count}{suffix}" for count in itertools.count(2)))
        path = next(free for free in names if not device.find(free))
        device.store(file, path)
        (entry,) = entries_of(posixpath.dirname(path), [device.stat(path)], [])
        with closing(Workers(1)) as own:
            scan = Scan(self.db, [target], runner or own, unwatched)
            scan.read([Found(target, entry, None)])
        if number := self.db.value(
            "SELECT n FROM documents WHERE file_hash = ? AND owner = ?", file_hash, self.user.id
        ):
            return Uploaded(self.db.value("SELECT id FROM documents WHERE n = ?", number), target.path_of(path), True)
        device.remove(path)
        with self.db.write():
            self.db.run("DELETE FROM failures WHERE source = ? AND path = ?", target.id, os.fsencode(path))
        reason = "".join(failure.reason for failure in scan.report.failures) or "it did not arrive whole"
        raise MediaError(f"{posixpath.basename(stem)}{suffix} was not uploaded: {reason}.")

    def _twin(self, file_hash: bytes) -> Uploaded | None:
        row = self.db.one(
            "SELECT n, id, forgotten FROM documents WHERE file_hash = ? AND owner = ?", file_hash, self.user.id
        )
        if row and row["forgotten"]:
            raise UsageError(f"This file is the forgotten document {row['id']}. Bring that back instead.")
        present = [location for location in locations_of(self.db, row["n"]) if location.present] if row else []
        return Uploaded(row["id"], present[0].path, False) if present else None

    def _upload_source(self, kind: str) -> Source:
        def held(source: Source) -> int:
            counted = "SELECT count(*) FROM locations JOIN documents ON n = document WHERE source = ? AND kind = ?"
            return int(self.db.value(counted, source.id, kind))

        local = [source for source in sources.sources_of(self.db, self.user) if not source.remote]
        usable = [s for s in local if not s.inside and os.access(s.root, os.W_OK) and not disks.absence(self.db, s)]
        return max(usable, key=held) if usable else sources.uploads_of(self.db, self.user)

    def _stack(self, document: Reference) -> list[int]:
        """One of the user's documents, after the RAW files and clips that it stands for."""
        lead = self._lead(document, Right.OWN)
        return [*self.db.column("SELECT n FROM documents WHERE lead = ? AND active", lead), lead]

    def _place_to_leave(self, document: Reference, lead: int, target: Source, folder: str | None) -> Location:
        """Of several copies: the one that was named, else one that is not at the target yet."""
        named = not self._remote and documents_at(self.db, self.user.id, document) and os.path.realpath(document)

        def rank(location: Location) -> tuple[bool, bool, bool]:
            there = location.source == target.id and folder in (None, posixpath.dirname(location.below))
            return location.path not in (named, document), not location.present, there

        return min(locations_of(self.db, lead), key=rank)

    @contextmanager
    def _changing_files(self) -> Iterator[None]:
        """A user's moves and uploads take turns."""
        from filelock import FileLock

        try:
            held = FileLock(self.folder / f"files-{self.user.id}.lock").acquire()
        except OSError as error:
            raise HumlensError(
                f"The library in {self.folder} cannot be written, so nothing changed: {error.strerror}"
            ) from error
        with held:
            yield

    @contextmanager
    def _device(self, source: Source) -> Iterator[Device]:
        if not source.remote and (absence := disks.absence(self.db, source)):
            raise UnavailableError(f"{source.root} {absence}. Connect it first.")
        with connected(address_of(self.db, source)) as device:
            yield device


def _file_name(name: str) -> str:
    """The last part of a name that a browser sent, as any file system takes it."""
    stem, suffix = posixpath.splitext(_UNSAFE_IN_A_NAME.sub("_", re.split(r"[/\\]", readable(name))[-1]).strip())
    return (stem.encode()[:_NAME_BYTES].decode(errors="ignore").lstrip(". ") or "upload") + suffix[:20]


def _place_in(source: Source, folder: str, name: str) -> str:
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
