"""Getting at a document's bytes, wherever they are."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from humlens.catalogue import documents, kept, sources
from humlens.catalogue.database import Database
from humlens.catalogue.locations import Location, locations_of
from humlens.devices import connected
from humlens.devices.addresses import is_url
from humlens.devices.device import hash_of
from humlens.devices.local import pinned, under, unlinked
from humlens.errors import UnavailableError
from humlens.storage.cache import cached_file, copy_name
from humlens.storage.logins import address_of

KEPT_FOLDER = "kept"


def local_file(db: Database, document: int, *, even_if_changed: bool = False) -> Path:
    """The document's file on this machine: the original, a kept copy, or one fetched from its server.

    A file that has changed since the last scan may be another picture, which nobody has shared.
    """
    for path in _candidates(db, document, even_if_changed):
        return path
    raise UnavailableError(f"{documents.get(db, document).name} is off line, or has changed since the last scan.")


@contextmanager
def held_open(path: Path, name: str) -> Iterator[Path]:
    """A path by which to decode a document's file. A link that is put in its place meanwhile is not followed."""
    try:
        with pinned(path) as folder:
            yield under(folder, path)
    except OSError as error:
        raise UnavailableError(f"{name} cannot be read: {error.strerror}.") from error


def _candidates(db: Database, document: int, even_if_changed: bool) -> Iterator[Path]:
    row = documents.get(db, document)
    id, file_hash = row.id, row.file_hash
    locations = locations_of(db, document)
    for location in (location for location in locations if not is_url(location.path)):
        with suppress(OSError):  # a disk may be back before any scan has seen it
            path = unlinked(Path(location.path))
            stat = path.stat()
            same = (stat.st_size, stat.st_mtime_ns) == (location.size, location.modified)
            trusted = location.present and (same or even_if_changed)
            if path.is_file() and (trusted or (stat.st_size == location.size and hash_of(path) == file_hash)):
                yield path
    if copy := kept_file(db, document):
        yield copy
    for location in (location for location in locations if is_url(location.path)):
        with suppress(OSError):
            name = copy_name(id, file_hash, os.path.splitext(location.path)[1].lower())
            yield cached_file(db, name, partial(fetch_verified, db, location, file_hash))


def kept_file(db: Database, document: int) -> Path | None:
    copy = kept.copy_of(db, document)
    if not copy:
        return None
    path = db.folder / KEPT_FOLDER / copy.name
    return path.resolve() if path.is_file() and path.stat().st_size == copy.size else None


def fetch_verified(db: Database, location: Location, file_hash: bytes, target: Path) -> None:
    """Copy a file to this machine, and raise an `OSError` unless it has the bytes that the catalogue knows."""
    with connected(address_of(db, sources.source_by_id(db, location.source))) as device:
        device.fetch(location.below, target)
    if hash_of(target) != file_hash:
        raise OSError(0, "it has changed since the last scan")
