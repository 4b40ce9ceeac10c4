"""Playlist files become collections, and those follow their files."""

import operator
import os
import posixpath
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from humlens.catalogue import imported
from humlens.catalogue.database import Database
from humlens.catalogue.imported import Playlist
from humlens.catalogue.sources import Source
from humlens.devices import connected
from humlens.devices.addresses import is_url
from humlens.devices.device import Listed
from humlens.errors import MediaError
from humlens.media import m3u
from humlens.media.tracks import disc_of
from humlens.storage.logins import address_of
from humlens.text import fold, readable

_MOST_NAMED = 20


@dataclass(frozen=True)
class _File:
    """`levels` are those of its whole path, folded. The last `depth` of them lie below its source."""

    document: int
    path: str
    levels: list[str]
    depth: int


class Finder:
    """Tells which of one user's documents an entry means."""

    def __init__(self, db: Database, owner: int) -> None:
        self._db, self._owner = db, owner

    @cached_property
    def _by_name(self) -> dict[str, list[_File]]:
        files = defaultdict(list)
        for document, root, below in self._db.all(
            "SELECT coalesce(d.stack_parent, d.n), s.root, l.path FROM sources s JOIN locations l ON l.source = s.id "
            "JOIN documents d ON d.n = l.document WHERE s.owner = ? AND d.kind IN ('audio', 'video') "
            "ORDER BY l.present DESC, l.id DESC",
            self._owner,
        ):
            path = _joined(os.fsdecode(root), os.fsdecode(below))
            levels = _levels(path)
            files[levels[-1]].append(_File(document, path, levels, below.count(b"/") + 1))
        return files

    def find(self, folder: str, entry: str) -> int | None:
        """By its path from the playlist's folder, or else, as when it was written elsewhere, by how that path ends."""
        paths = [_joined(folder, spelling) for spelling in m3u.spellings(entry)]
        for path in paths:
            levels = _levels(path)
            same = [file for file in self._by_name.get(levels[-1], []) if file.levels == levels]
            if same:
                return min(same, key=lambda file: file.path != path).document
        for spelling in [] if is_url(entry) and not entry.lower().startswith("file:") else m3u.spellings(entry):
            if found := self._by_ending(_levels(folder), _levels(spelling)):
                return found
        return None

    def _by_ending(self, folder: list[str], levels: list[str]) -> int | None:
        """Many albums have a `01.mp3` or a `CD1/01.mp3`, so that alone is no evidence."""
        matches = defaultdict(set)
        for file in self._by_name.get(levels[-1], []):
            shared = sum(takewhile(bool, map(operator.eq, reversed(file.levels), reversed(levels))))
            names_an_album = shared > 2 or (shared == 2 and not disc_of(levels[-2]))
            if names_an_album or shared >= file.depth or file.levels[:-shared] == folder:
                matches[shared].add(file.document)
        best = matches[max(matches)] if matches else set()
        return best.pop() if len(best) == 1 else None


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder.replace(os.sep, "/"), path))


def _levels(path: str) -> list[str]:
    return [fold(level) for level in path.split("/")]


def follow(db: Database, source: Source, files: Sequence[tuple[str, Listed]], finder: Finder) -> list[str]:
    """Read the playlists that are new or changed, and look again for entries that were missing. Returns notes."""
    known, notes = imported.playlists_of(db, source.id), []
    gone = known.keys() - {path for path, _ in files}
    for path, listed in sorted(files, key=lambda file: file[0]):
        old = known.get(path)
        is_unchanged = old is not None and old.stamp == listed.stamp
        if old and is_unchanged and all(old.documents):
            continue
        try:
            entries = old.entries if old and is_unchanged else _read(db, source, path)
        except (OSError, MediaError) as error:
            notes.append(f"The playlist {source.path_of(path)} is not read: {getattr(error, 'strerror', error)}.")
            continue
        folder = _joined(source.root, posixpath.dirname(path))
        earlier = dict(zip(old.entries, old.documents, strict=True)) if old else {}  # which may have moved since
        found = [finder.find(folder, entry) or earlier.get(entry) for entry in entries]
        if old and is_unchanged and found == old.documents:
            continue
        name = " ".join(readable(posixpath.splitext(posixpath.basename(path))[0]).split())
        with db.write():
            if not db.value("SELECT 1 FROM sources WHERE id = ? AND NOT removed", source.id):
                return notes
            former = (
                None if old else next((each for each in sorted(gone) if _is_same(each, known[each], path, found)), None)
            )
            if former:
                gone.remove(former)
                imported.move_playlist(db, source.id, former, path)
            playlist = Playlist(listed.stamp, entries, found)
            imported.store_playlist(db, source.owner, source.id, path, name if fold(name) else "Playlist", playlist)
        missing = [readable(entry[:300]) for entry, document in zip(entries, found, strict=True) if not document]
        if missing:
            more = f", and {len(missing) - _MOST_NAMED:,} more" if len(missing) > _MOST_NAMED else ""
            notes.append(
                f"Not found for the playlist {source.path_of(path)}: {', '.join(missing[:_MOST_NAMED])}{more}."
            )
    return notes


def _is_same(old_path: str, old: Playlist, path: str, found: list[int | None]) -> bool:
    """Whether a new file is a playlist that has been moved or renamed."""
    return any(found) and (old.documents == found or posixpath.basename(old_path) == posixpath.basename(path))


def _read(db: Database, source: Source, path: str) -> list[str]:
    with connected(address_of(db, source)) as device, tempfile.TemporaryDirectory(prefix="humlens-") as folder:
        device.fetch(path, copy := Path(folder, "playlist"))
        return m3u.read_entries(copy)
