"""Moving files between sources: copy, verify, commit, and only then remove.

At every step the catalogue knows a good copy, and running a move again finishes one that was cut off.
"""

import os
import posixpath
from contextlib import suppress
from dataclasses import dataclass

from humlens.catalogue import documents, sources
from humlens.catalogue.database import Database
from humlens.catalogue.locations import Location, claim, delete, documents_at, is_claimed, locations_of, record, stem_of
from humlens.catalogue.sources import Source
from humlens.devices.device import Device, Listed, hash_of, partial_name
from humlens.errors import HumlensError, UnavailableError
from humlens.index import recording
from humlens.index.walk import Entry, entries_of
from humlens.model.documents import Reference
from humlens.services import file_changes, records
from humlens.session import Session
from humlens.storage.cache import scratch


@dataclass(frozen=True)
class _File:
    """A file to move: a document's own, which has a `file_hash`, or one of its sidecars."""

    location: Location
    listed: Listed
    file_hash: bytes | None


@dataclass
class Move:
    """One stack of documents, from one folder of `origin` to the `folder` of `target`."""

    db: Database
    origin: Device
    target: Device
    source: Source
    folder: str

    def run(self, locations: dict[int, Location]) -> None:
        """`locations` has a location for each document, that of the stack's leading photo last."""
        left = posixpath.dirname(next(iter(locations.values())).below)
        listed = {file.name: file for file in self.origin.list(left) if file.kind == "file"}
        entries = {entry.path: entry for entry in entries_of(left, list(listed.values()), [])}
        files, covers = [], set()
        for document, location in locations.items():
            if entry := entries.get(location.below):
                file_hash = documents.get(self.db, document).file_hash
                files += [_File(location, listed[posixpath.basename(path)], None) for path in entry.sidecars]
                files.append(_File(location, listed[posixpath.basename(location.below)], file_hash))
                covers |= {entry.cover} if entry.cover and not self._is_photo(location.source, entry.cover) else set()
            elif not self._arrived(document, location):
                raise UnavailableError(f"{location.path} is not there. Connect its device, or scan again.")
        self._claim(files)
        spent_records = self._copy_records(entries, listed, {location.below for location in locations.values()})
        for file in files:
            self._copy(posixpath.join(left, file.listed.name), file.listed, file.file_hash)
        for cover in covers:  # other tracks may still need it, so it stays too
            if not self.target.find(self._new(cover)):
                self._copy(cover, listed[posixpath.basename(cover)], None)
        self._commit(locations)
        self._remove(left, spent_records + [file.listed for file in files])
        with self.db.write():
            for document, location in locations.items():
                if location.id in [known.id for known in locations_of(self.db, document)]:
                    delete(self.db, location.id)
                recording.tidy(self.db, document)

    def _copy_records(self, entries: dict[str, Entry], listed: dict[str, Listed], leaving: set[str]) -> list[Listed]:
        """Returns those that no file which stays needs. One may be at the target already, for an edited copy."""
        spent = []
        for path in {entry.record for entry in entries.values() if entry.record and entry.path in leaving}:
            if records.is_exported(self.db, self.origin, path):
                file = listed[posixpath.basename(path)]
                self._copy(path, file, None)
                if not records.is_still_needed(path, entries.values(), leaving):
                    spent.append(file)
        return spent

    def _is_photo(self, source: int, path: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM locations WHERE source = ? AND path = ?", source, os.fsencode(path)))

    def _new(self, path: str) -> str:
        return posixpath.join(self.folder, posixpath.basename(path))

    def _claimed(self, location: Location, path: str) -> bool:
        return is_claimed(self.db, location.id, self.source.id, path)

    def _arrived(self, document: int, location: Location) -> bool:
        """Whether an earlier run got as far as removing the original."""
        here = (self.source.id, self._new(location.below))
        known = any((other.source, other.below) == here for other in locations_of(self.db, document))
        return known and self._claimed(location, here[1])

    def _claim(self, files: list[_File]) -> None:
        """Even an equal file is in the way: two sources may be one folder, and it the original itself."""
        for file in files:
            path = self._new(file.listed.name)
            if not self._claimed(file.location, path) and self.target.find(path):
                raise HumlensError(
                    f"{self.source.path_of(path)} exists already, so nothing was moved. Choose another folder."
                )
        with self.db.write():
            for file in files:
                claim(self.db, file.location.id, self.source.id, self._new(file.listed.name))

    def _copy(self, path: str, listed: Listed, file_hash: bytes | None) -> None:
        """The copy is read back from its device."""
        new = self._new(path)
        with scratch(self.db) as temporary:
            self.origin.fetch(path, copy := temporary / "copy")
            digest = hash_of(copy)
            if file_hash not in (None, digest):
                raise UnavailableError(f"{listed.name} has changed since the last scan. Scan, then move it.")
            os.utime(copy, ns=(listed.modified, listed.modified))
            if written := not self.target.find(new):
                self.target.store(copy, new)
            elif self.target.find(partial_name(new)):
                self.target.remove(partial_name(new))
            self.target.fetch(new, copy)
            if hash_of(copy) != digest:
                if written:
                    self.target.remove(new)
                raise HumlensError(f"The copy {self.source.path_of(new)} differs from the original, which stays.")

    def _commit(self, locations: dict[int, Location]) -> None:
        """The empty stamp makes the next scan read the sidecars at the new place."""
        arrived = {document: self.target.stat(self._new(location.below)) for document, location in locations.items()}
        with self.db.write():
            for document, location in locations.items():
                path, now = self._new(location.below), arrived[document]
                sidecar = self.db.one(
                    "SELECT sidecar, sidecar_original, sidecar_version FROM locations WHERE id = ?", location.id
                )
                state = {"size": now.size, "modified": now.modified, "stamp": "", "present": 1, **dict(sidecar or {})}
                record(self.db, document, self.source.id, path, **state)
                recording.vacate(self.db, self.source.id, path, keep=document)
            for document in locations:
                recording.tidy(self.db, document)

    def _remove(self, left: str, files: list[Listed]) -> None:
        for file in files:
            now = self.origin.find(posixpath.join(left, file.name))
            if now and now.stamp != file.stamp:
                raise HumlensError(f"{file.name} changed while it was being moved, so it is in both places.")
        for file in files:
            with suppress(FileNotFoundError):
                self.origin.remove(posixpath.join(left, file.name))


def move_document(
    session: Session, document: Reference, source: str | os.PathLike[str], *, folder: str | None = None
) -> str:
    target = sources.find_source(session.db, session.user, os.fspath(source))
    with file_changes.taking_turns(session):
        *companions, parent = file_changes.stack_of(session, document)
        location = _location_to_leave(session, document, parent, target, folder)
        folder = posixpath.dirname(location.below) if folder is None else folder
        path = file_changes.path_in(target, folder, posixpath.basename(location.below))
        if (location.source, location.below) == (target.id, path):
            return location.path
        stem = (location.source, stem_of(location.below))
        locations = {
            number: other
            for number in companions
            for other in locations_of(session.db, number)
            if other.present and (other.source, stem_of(other.below)) == stem
        }
        try:
            with (
                file_changes.device_of(session, sources.source_by_id(session.db, location.source)) as origin,
                file_changes.device_of(session, target) as device,
            ):
                Move(session.db, origin, device, target, posixpath.dirname(path)).run(locations | {parent: location})
        except OSError as error:
            raise UnavailableError(
                f"{location.path} was not moved to {target.root}: {error.strerror or error}. "
                "Nothing is lost, and moving it again goes on from here."
            ) from error
    return target.path_of(path)


def _location_to_leave(
    session: Session, document: Reference, parent: int, target: Source, folder: str | None
) -> Location:
    """Of several copies: the one that was named, else one that is not at the target yet."""
    named = not session.remote and documents_at(session.db, session.user.id, document) and os.path.realpath(document)

    def rank(location: Location) -> tuple[bool, bool, bool]:
        there = location.source == target.id and folder in (None, posixpath.dirname(location.below))
        return location.path not in (named, document), not location.present, there

    return min(locations_of(session.db, parent), key=rank)
