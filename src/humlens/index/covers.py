"""Telling an album's cover art from a photo that merely has such a name and lies beside some sound."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace

from humlens.catalogue.database import Database
from humlens.index.identity import Found
from humlens.media.metadata import Metadata
from humlens.media.tracks import disc_of, is_cover_of
from humlens.text import readable


def photos_among(db: Database, artwork: Iterable[Found]) -> Iterator[Found]:
    """The pictures to read. Ask once the recordings beside them have been.

    Cover art that could be a photo which has moved there is read too, but is kept only if it is that photo.
    """
    missing = None
    for file in artwork:
        if not _is_cover_art(db, file):
            yield file
            continue
        if missing is None:
            missing = _missing_photos(db)
        name = readable(posixpath.basename(file.entry.path))
        if not missing.isdisjoint({(file.source.owner, name), (file.source.owner, file.entry.size)}):
            yield replace(file, only_if_known=True)


def _missing_photos(db: Database) -> set[tuple[int, str | int]]:
    """Each by its owner and name, and by its owner and size."""
    rows = db.all("SELECT owner, name, size FROM documents WHERE kind = 'photo' AND NOT available")
    return {(owner, trait) for owner, *traits in rows for trait in traits}


def _is_cover_art(db: Database, file: Found) -> bool:
    folder, picture = posixpath.split(file.entry.path)
    prefix = os.fsencode(posixpath.join(folder, ""))
    recordings = db.all(
        "SELECT substr(l.path, length(?2) + 1), m.embedded FROM locations l "
        "CROSS JOIN documents d ON d.n = l.document JOIN descriptions m ON m.document = d.n "
        "WHERE l.source = ?1 AND l.path > ?2 AND l.path < ?3 AND l.present AND d.kind = 'audio'",
        file.source.id,
        prefix,
        prefix + b"\xff",
    )
    for path, embedded in recordings:
        inner, name = posixpath.split(os.fsdecode(path))
        is_beside = not inner or ("/" not in inner and disc_of(inner))
        if is_beside and is_cover_of(picture, name, Metadata.from_json(embedded)):
            return True
    return False
