"""Writing sidecars: a merge of what the last scan saw, what the file says now, and what users have said since.

Edits by other programs are first taken into the catalogue, just as a scan would. What the catalogue then says
goes into the sidecar, whose other contents stay.
"""

import os
import posixpath
import shutil
import sqlite3
from functools import lru_cache
from pathlib import Path

import exiv2

from humlens import limits
from humlens.catalogue import annotations, documents, file_annotations, locations, maintenance
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import Source, source_by_id
from humlens.catalogue.view import View
from humlens.devices.addresses import Address
from humlens.devices.local import Folder, flush, unlinked
from humlens.errors import MediaError, UnavailableError, UsageError
from humlens.exchange.packet import Packet
from humlens.exchange.sidecar_content import SidecarContent
from humlens.index.walk import Entry, entries_of
from humlens.media.metadata import Metadata, Original
from humlens.media.photo_metadata import interpret, xmp_tags
from humlens.model.upkeep import Remark, Written


class Writer:
    def __init__(self, view: View, *, dry_run: bool) -> None:
        self._view, self._db, self._owner, self._dry_run = view, view.db, view.user.id, dry_run
        self._listing = lru_cache(16)(_listing)
        self.report = Written()

    def write(self, parent: int) -> None:
        """The sidecars of every copy of one of the user's documents, and of its RAW file."""
        for location in self._view.select(
            "l.*, m.embedded",
            tables="documents d JOIN locations l ON l.document = d.n JOIN descriptions m ON m.document = d.n",
            where="d.n = ?1 OR (d.stack_parent = ?1 AND (d.kind = 'photo' OR l.sidecar NOT NULL))",
            values=[parent],
            right=Right.OWN,
            companions=True,
        ).all():
            content = self._content(parent, location)
            source = source_by_id(self._db, location["source"])
            path = source.path_of(os.fsdecode(location["path"]))
            if location["document"] == parent:
                self.report.left_out += [Remark(path, reason) for reason in content.unwritable]
            if not content:
                continue
            try:
                self._merge(parent, location, self._sidecars(source, location))
            except (OSError, UnavailableError) as error:
                if content.unmet_by(Metadata.from_json(location["sidecar"] or "{}")):
                    self.report.pending.append(Remark(path, getattr(error, "strerror", None) or str(error)))
            except MediaError as error:
                self.report.failures.append(Remark(path, str(error)))

    def _content(self, parent: int, location: sqlite3.Row) -> SidecarContent:
        rows, merged = annotations.of(self._db, parent, removed=True), documents.metadata_of(self._db, parent)
        return SidecarContent(rows, self._owner, merged, Metadata.from_json(location["embedded"]))

    def _sidecars(self, source: Source, location: sqlite3.Row) -> list[Path]:
        """Those that a scan would read, or else the one to create."""
        if source.remote:
            raise UnavailableError("its source is a server, not a folder")
        below = os.fsdecode(location["path"])
        entry = self._listing(source.root, posixpath.dirname(below)).get(below) if location["present"] else None
        if not entry:
            raise UnavailableError("it is off line")
        if (entry.size, entry.modified) != (location["size"], location["modified"]):
            raise UnavailableError("it has changed since the last scan")
        return [unlinked(Path(source.root, name)) for name in entry.sidecars or [f"{below}.xmp"]]

    def _merge(self, parent: int, location: sqlite3.Row, paths: list[Path]) -> None:
        # Read under the lock, or what a second writer adds meanwhile would seem to be deleted.
        with self._db.write(), self._db.savepoint(discard=self._dry_run):
            before = {path: _read(path) for path in paths}
            packets = {path: _packet(path, data) for path, data in before.items()}
            overruled = self._absorb(parent, location["id"], before)
            content = self._content(parent, location)
            for packet in packets.values():
                content.apply(packet, has_rival=len(packets) > 1)
            after = {path: packet.to_bytes() for path, packet in packets.items() if packet.changed}
            for path, data in after.items():
                _tags(path, data)
                _require_writable(path)
                if not self._dry_run:
                    _replace(path, before[path], data, maintenance.library_id(self._db))
            self._absorb(parent, location["id"], before | after, ours=True)
        self.report.written += map(str, after)
        self.report.overruled += [Remark(str(paths[-1]), str(annotation)) for annotation in overruled]

    def _absorb(
        self, parent: int, location: int, contents: dict[Path, bytes | None], *, ours: bool = False
    ) -> list[object]:
        """Record what the sidecars say. Returns the annotations that gave way to it."""
        metadata = Metadata()
        original: Original = {}
        for tags in (_tags(path, data) for path, data in contents.items() if data):
            metadata, original = metadata.overlaid(interpret(tags)), original | tags
        old = self._db.value("SELECT sidecar FROM locations WHERE id = ?", location)
        if not any(contents.values()) or metadata.to_json() == old:
            return []
        overruled = (
            [] if ours else file_annotations.follow_sidecar(self._db, parent, Metadata.from_json(old or "{}"), metadata)
        )
        locations.store_sidecar(self._db, location, metadata.to_json(), documents.pack(original))
        self._db.derive()
        return [*overruled]


def _listing(root: str, folder: str) -> dict[str, Entry]:
    files = [file for file in Folder(Address(root)).list(folder) if file.kind == "file"]
    return {entry.path: entry for entry in entries_of(folder, files, [])}


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(limits.SIDECAR_BYTES + 1)
    except FileNotFoundError:
        return None


def _packet(path: Path, data: bytes | None) -> Packet:
    try:
        return Packet(data)
    except UsageError as error:
        raise MediaError(f"{path.name} cannot be parsed, so it is left as it is: {error}") from None


def _tags(path: Path, data: bytes) -> Original:
    try:
        return xmp_tags(data)
    except exiv2.Exiv2Error:
        raise MediaError(f"{path.name} is not XMP in UTF-8, so it is left as it is") from None


def _require_writable(path: Path) -> None:
    """The administrator could write to anything, but what is marked read-only is meant to be."""
    for part in (path.parent, path):
        if part.exists() and not (os.access(part, os.W_OK) and part.stat().st_mode & 0o222):
            raise UnavailableError(f"{'its sidecar' if part is path else 'its folder'} is read-only")


def _replace(path: Path, before: bytes | None, data: bytes, library: str) -> None:
    """All at once, and only if nobody else has written since it was read.

    A library writes one sidecar at a time, always under the same temporary name, so it clears what a crash left.
    """
    temporary = path.with_name(f".humlens-{library}")
    temporary.unlink(missing_ok=True)
    try:
        with temporary.open("xb") as file:
            file.write(data)
        flush(temporary)
        if before is not None:
            shutil.copymode(path, temporary)
        if _read(path) != before:
            raise UnavailableError("another program is writing its sidecar")
        temporary.replace(path)
        flush(path.parent)  # were a power cut to bring the old one back, it would look like another program's edit
    finally:
        temporary.unlink(missing_ok=True)
