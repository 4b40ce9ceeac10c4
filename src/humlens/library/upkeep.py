"""Exports, imports and sidecars, and backing up, restoring and checking the whole library."""

import io
import os
from dataclasses import replace
from pathlib import Path
from typing import IO

from humlens import services
from humlens.catalogue import annotations, sources
from humlens.catalogue.accounts import find_user
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.library.topic import Topic
from humlens.model.upkeep import EXPORT_FORMATS, Checkup, Exported, Imported, Written
from humlens.progress import Watcher, unwatched
from humlens.search.engine import confident_hits
from humlens.text import readable, suggestion


class Upkeep(Topic):
    def export(self, query: str | None = None, *, format: str = "turtle", to: IO[bytes] | None = None) -> Exported:
        """Write out all that the user may see of some documents.

        Args:
            query: Only its confident hits. The default is everything.
            format: `turtle`, `jsonld`, `mpeg7` or `dig35`.
            to: A binary file to write to.

        Returns:
            The text, unless it went to a file, and what the format could not hold.
        """
        from humlens.exchange import formats

        if format not in EXPORT_FORMATS:
            raise UsageError(f"There is no format '{readable(format)[:40]}'. {suggestion(format, EXPORT_FORMATS)}")
        memory = io.BytesIO()
        with self.session.db.read():
            numbers = confident_hits(self.session.scope(), query or "", Right.KNOW)
            if format == "mpeg7" and not numbers:
                raise UsageError("No document matches, and an MPEG-7 description cannot be empty.")
            left_out = formats.write(self.session, numbers, format, to or memory, everything=not query)
        return Exported(len(numbers), dict(left_out), memory.getvalue().decode())

    def import_(self, file: str | os.PathLike[str] | IO[bytes]) -> Imported:
        """Take in Turtle, JSON-LD, RDF/XML, MPEG-7 or DIG35: annotations, statements, or a whole vocabulary.

        What is there already is not added again. If anything is wrong, nothing changes.

        Args:
            file: A path or a binary file.

        Returns:
            What was added, and which documents this library lacks.
        """
        return services.imports.import_file(self.session, file)

    def write_xmp(self, query: str | None = None, *, dry_run: bool = False) -> Written:
        """Merge the annotations of the user's own documents into sidecars.

        Args:
            query: Only its confident hits.
            dry_run: Only tell what would be written.

        Returns:
            The sidecars that were written, and those that could not be.
        """
        from humlens.exchange.sidecars import Writer

        writer = Writer(self.session, dry_run=dry_run)
        touched = set(annotations.edited_documents(self.session.db))
        for number in confident_hits(self.session.scope(), query or "", Right.OWN):
            if number in touched:
                writer.write(number)
        return writer.report

    def backup(self, folder: str | os.PathLike[str], *, replace: bool = False, watcher: Watcher = unwatched) -> None:
        """Copy all that cannot be made again, while the library may be in use.

        The files of the sources are not copied, apart from uploads.

        Args:
            folder: A new or empty folder.
            replace: Bring an earlier backup in that folder up to date.
            watcher: Is told how far the work has come. It may raise to stop it.
        """
        from humlens.storage.backups import back_up

        self.session.require_administrator("make a backup")
        back_up(self.session.db, Path(folder).expanduser(), replace=replace, watcher=watcher)

    def restore(self, folder: str | os.PathLike[str], *, watcher: Watcher = unwatched) -> None:
        """Fill this library, which must be new, from a backup.

        Args:
            folder: The backup, which may be of an earlier Humlens.
            watcher: Is told how far the work has come. It may raise to stop it.
        """
        from humlens.storage.backups import restore

        self.session.require_administrator("restore a backup")
        restore(Path(folder).expanduser(), self.session.db, watcher)
        self.session = replace(self.session, user=find_user(self.session.db, None))
        sources.follow_library(self.session.db)

    def check(self, *, hashes: bool = False, rebuild: bool = True, watcher: Watcher = unwatched) -> Checkup:
        """Look for damage.

        Args:
            hashes: Also read and verify every file.
            rebuild: Make all that is derived again. Without it nothing is written.
            watcher: Is told how far the work has come. It may raise to stop it.

        Returns:
            The problems that are left, and what was mended.
        """
        self.session.require_administrator("check the library")
        return services.integrity.check(self.session.db, hashes=hashes, rebuild=rebuild, watcher=watcher)
