"""Copying a file into one of a user's sources, and indexing it."""

import itertools
import os
import posixpath
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.catalogue import documents, failures, sources
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import Source
from humlens.devices.device import Device, hash_of
from humlens.errors import MediaError, UnavailableError, UsageError
from humlens.index import disks
from humlens.index.walk import entries_of
from humlens.media.formats import format_of
from humlens.model.sources import Uploaded
from humlens.progress import unwatched
from humlens.services import file_changes
from humlens.session import Session
from humlens.text import readable

if TYPE_CHECKING:
    from humlens.index.workers import Workers

_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')


_NAME_BYTES = 200


def upload(
    session: Session,
    file: str | os.PathLike[str],
    *,
    name: str | None = None,
    source: str | None = None,
    folder: str | None = None,
    runner: "Workers | None" = None,
) -> Uploaded:
    file = Path(file)
    name = _file_name(file.name if name is None else name)
    known = format_of(name)
    if not known:
        raise UsageError(f"'{name}' is not a photo, recording or video of a known format.")
    try:
        file_hash = hash_of(file)
        with file_changes.taking_turns(session):
            twin = _twin(session, file_hash)
            if twin:
                return twin
            target = (
                _upload_source(session, known.kind)
                if source is None
                else sources.find_source(session.db, session.user, source)
            )
            if folder is None:
                folder = "" if target.inside else "Uploads"
            with file_changes.device_of(session, target) as device:
                return _admit(
                    session, file, file_hash, target, device, file_changes.path_in(target, folder, name), runner
                )
    except OSError as error:
        raise UnavailableError(f"{name} was not uploaded: {error.strerror or error}.") from error


def _admit(
    session: Session, file: Path, file_hash: bytes, target: Source, device: Device, path: str, runner: "Workers | None"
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
        scan = Scan(session.db, [target], runner or own, unwatched)
        scan.read([Found(target, entry, None)])
    stored = documents.with_file_hash(session.db, session.user.id, file_hash)
    if stored:
        return Uploaded(stored.id, target.path_of(path), True)
    device.remove(path)
    with session.db.write():
        failures.clear(session.db, target.id, os.fsencode(path))
    reason = "".join(failure.reason for failure in scan.report.failures) or "it did not arrive whole"
    raise MediaError(f"{posixpath.basename(stem)}{suffix} was not uploaded: {reason}.")


def _twin(session: Session, file_hash: bytes) -> Uploaded | None:
    row = documents.with_file_hash(session.db, session.user.id, file_hash)
    if not row:
        return None
    if row.forgotten:
        raise UsageError(f"This file is the forgotten document {row.id}. Bring that back instead.")
    present = [location for location in locations_of(session.db, row.number) if location.present]
    return Uploaded(row.id, present[0].path, False) if present else None


def _upload_source(session: Session, kind: str) -> Source:
    def held(source: Source) -> int:
        counted = session.select(
            "count(*)",
            tables="locations l JOIN documents d ON d.n = l.document",
            where="l.source = ? AND d.kind = ?",
            values=(source.id, kind),
            right=Right.OWN,
        )
        return int(counted.value())

    local = [source for source in sources.sources_of(session.db, session.user) if not source.remote]
    usable = [s for s in local if not s.inside and os.access(s.root, os.W_OK) and not disks.absence(session.db, s)]
    return max(usable, key=held) if usable else sources.uploads_of(session.db, session.user)


def _file_name(name: str) -> str:
    """The last part of a name that a browser sent, as any file system takes it."""
    stem, suffix = posixpath.splitext(_UNSAFE_IN_A_NAME.sub("_", re.split(r"[/\\]", readable(name))[-1]).strip())
    return (stem.encode()[:_NAME_BYTES].decode(errors="ignore").lstrip(". ") or "upload") + suffix[:20]
