"""Backing up, restoring and checking the whole library, for its administrator."""

import os
import sqlite3
from pathlib import Path

from humlens.analysers import all_analysers
from humlens.catalogue import sources
from humlens.catalogue.accounts import find_user
from humlens.catalogue.database import Database
from humlens.errors import HumlensError
from humlens.library.base import Base
from humlens.model.upkeep import Checkup
from humlens.progress import Watcher, unwatched


def _derive(db: Database, document: int) -> None:
    """What another version of an analyser stored may have another form, so its rows wait for the next scan."""
    for analyser in all_analysers():
        if analyser.derive:
            row = db.one(
                "SELECT version, data FROM documents d LEFT JOIN features ON document = n AND analyser = ? "
                f"WHERE n = ? AND {analyser.applies}",
                *(analyser.name, document),
            )
            if row and (row["data"] is None or row["version"] == analyser.version):
                analyser.derive(db, document, row["data"])


class Maintaining(Base):
    def backup(self, folder: str | os.PathLike[str], *, replace: bool = False, watcher: Watcher = unwatched) -> None:
        """Copy all that cannot be made again into a new folder, or with `replace` into an earlier backup.

        The library may be in use meanwhile. The files of the sources are not copied, apart from uploads.
        """
        from humlens.storage.backups import back_up

        self._require_administrator("make a backup")
        back_up(self.db, Path(folder).expanduser(), replace=replace, watcher=watcher)

    def restore(self, folder: str | os.PathLike[str], *, watcher: Watcher = unwatched) -> None:
        """Fill this library, which must be new, from a backup."""
        from humlens.storage.backups import restore

        self._require_administrator("restore a backup")
        restore(Path(folder).expanduser(), self.db, watcher)
        self.user = find_user(self.db, None)
        sources.follow_library(self.db)

    def check(self, *, hashes: bool = False, rebuild: bool = True, watcher: Watcher = unwatched) -> Checkup:
        """Look for damage, and rebuild everything that is derived. `hashes` also reads and verifies every file."""
        from humlens.services import integrity

        self._require_administrator("check the library")
        found = Checkup(integrity.catalogue_problems(self.db))
        try:
            if rebuild:
                integrity.rebuild_indexes(self.db)
                found.problems = found.problems and integrity.catalogue_problems(self.db)
            if rebuild and not found.problems:
                found.problems = integrity.rebuild_derived(self.db, watcher, _derive)
        except (HumlensError, sqlite3.DatabaseError) as error:
            found.notes.append(f"Nothing more was rebuilt: {error}")
        if found.problems:
            found.notes.append("Keep this folder as it is, and restore a backup into a new one.")
            return found
        if missing := integrity.missing_thumbnails(self.db):
            found.notes.append(f"{missing:,} thumbnails are missing. The next scan that finds their files makes them.")
        found.problems += integrity.kept_problems(self.db, hashes=hashes, repair=rebuild, notes=found.notes)
        if hashes:
            found.problems += integrity.file_problems(self.db, watcher, found.notes)
        return found
