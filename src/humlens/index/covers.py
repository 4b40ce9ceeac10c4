"""Telling an album's cover art from a photo that merely has such a name and lies beside some sound."""

import os
import posixpath

from humlens.catalogue.database import Database
from humlens.index.identity import Found
from humlens.media.metadata import Metadata
from humlens.media.tracks import is_album_track


def is_cover_art(db: Database, file: Found) -> bool:
    """Ask once the folder's recordings have been read. A picture that may be a photo which has moved is read too."""
    if db.value(
        "SELECT 1 FROM documents WHERE size = ? AND owner = ? AND kind = 'photo' AND NOT available",
        file.entry.size,
        file.source.owner,
    ):
        return False
    folder = os.fsencode(posixpath.join(posixpath.dirname(file.entry.path), ""))
    recordings = db.run(
        "SELECT substr(l.path, length(?2) + 1), m.embedded FROM locations l "
        "CROSS JOIN documents d ON d.n = l.document JOIN descriptions m ON m.document = d.n "
        "WHERE l.source = ?1 AND l.path > ?2 AND l.path < ?3 AND l.present AND d.kind = 'audio'",
        file.source.id,
        folder,
        folder + b"\xff",
    ).fetchall()
    return any(
        b"/" not in name and is_album_track(os.fsdecode(name), Metadata.from_json(embedded))
        for name, embedded in recordings
    )
