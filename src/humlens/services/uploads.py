"""Copying a file into one of a user's sources, and indexing it."""

import itertools
import os
import posixpath
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.catalogue import audiences, documents, failures, folder_grants, grants, share_rules, sources, trash
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.catalogue.share_rules import Coverage, Grant
from humlens.catalogue.sources import Source
from humlens.devices.device import Device, hash_of
from humlens.errors import MediaError, UnavailableError, UsageError
from humlens.index import disks
from humlens.index.walk import entries_of
from humlens.media.formats import KINDS, format_of
from humlens.model.sources import Destination, Uploaded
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
            target = _chosen_source(session, known.kind, source, folder) or sources.uploads_of(session.db, session.user)
            folder = _folder_in(target, folder)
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
    if trash.id_of(session.db, trash.Entry(row.number)):
        raise UsageError(f"This file is in your trash, as {row.name}. Bring that back instead.")
    if row.forgotten:
        raise UsageError(f"This file is the forgotten document {row.id}. Bring that back instead.")
    present = [location for location in locations_of(session.db, row.number) if location.present]
    return Uploaded(row.id, present[0].path, False) if present else None


def destinations(session: Session, source: str | None, folder: str | None) -> list[Destination]:
    found: dict[str, Destination] = {}
    for kind in sorted(KINDS):
        target = _chosen_source(session, kind, source, folder)
        if not target:
            inside = sources.private_uploads_place(session.db, session.user)
            made = session.db.value("SELECT id FROM sources WHERE inside = ?", inside)
            target = made and sources.source_by_id(session.db, made)
        below = _folder_in(target, folder).strip("/")
        path = f"{target.name if target else 'uploads'}/{below}".rstrip("/")
        seen_by = grants.names_of(session.db, _readers(session, target, below)) if target else []
        found.setdefault(path, Destination([], path, seen_by)).kinds.append(kind)
    return list(found.values())


def _folder_in(source: Source | None, folder: str | None) -> str:
    if folder is not None:
        return folder
    return "Uploads" if source and not source.inside else ""


def _grants_at(session: Session, source: Source, folder: str) -> frozenset[Grant]:
    below = "".join(f"{level}/" for level in readable(folder).split("/") if level)
    return folder_grants.above(session.db, (source.id, os.fsencode(below)))


def _readers(session: Session, source: Source, folder: str) -> list[int]:
    """Who gets to know of a new file in a folder."""
    coverage = Coverage(_grants_at(session, source, folder))
    rights = share_rules.rights(coverage, audiences.holders_of(session.db))
    return [user for user, _, _ in rights if user != session.user.id]


def _is_shared_unasked(session: Session, source: Source, folder: str | None) -> bool:
    """Whether a share reaches the folder, other than one on a folder that the user has named."""
    reaching = _grants_at(session, source, _folder_in(source, folder))
    return any((grant.content or grant.metadata) and (folder is None or not grant.nearness) for grant in reaching)


def _chosen_source(session: Session, kind: str, source: str | None, folder: str | None) -> Source | None:
    """The named source, or else the one with most files of this kind if it is private. None is the library's own."""
    if source is not None:
        return sources.find_source(session.db, session.user, source)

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
    largest = max(usable, key=held, default=None)
    return None if not largest or _is_shared_unasked(session, largest, folder) else largest


def _file_name(name: str) -> str:
    """The last part of a name that a browser sent, as any file system takes it."""
    stem, suffix = posixpath.splitext(_UNSAFE_IN_A_NAME.sub("_", re.split(r"[/\\]", readable(name))[-1]).strip())
    return (stem.encode()[:_NAME_BYTES].decode(errors="ignore").lstrip(". ") or "upload") + suffix[:20]
