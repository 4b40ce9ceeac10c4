"""Exports, imports and sidecars."""

import io
import json
import os
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from humlens import limits
from humlens.catalogue.rights import Right, listed
from humlens.errors import HumlensError, UsageError
from humlens.library.importing import Importing
from humlens.model.upkeep import EXPORT_FORMATS, Exported, Imported
from humlens.search.engine import search
from humlens.search.request import Request
from humlens.text import readable, suggestion

if TYPE_CHECKING:
    from humlens.model.upkeep import Written


def _bounded(file: IO[bytes]) -> bytes:
    """The rest of a file. One that is too large is refused unread, unless it is a pipe, which has no size."""
    size = 0
    if file.seekable():
        start = file.tell()
        size = file.seek(0, os.SEEK_END) - start
        file.seek(start)
    if size <= limits.IMPORT_BYTES:
        data = b"".join(islice(iter(lambda: file.read(1 << 20), b""), (limits.IMPORT_BYTES >> 20) + 1))
        if len(data) <= limits.IMPORT_BYTES:
            return data
    raise UsageError(f"it is larger than {limits.IMPORT_BYTES >> 20:,} MB. Export it in parts.")


class Exchanging(Importing):
    def export(self, query: str | None = None, *, format: str = "turtle", to: IO[bytes] | None = None) -> Exported:
        """All that the user may see of the hits of a query, or of everything, as text or into a binary file."""
        from humlens.exchange import formats

        if format not in EXPORT_FORMATS:
            raise UsageError(f"There is no format '{readable(format)[:40]}'. {suggestion(format, EXPORT_FORMATS)}")
        memory = io.BytesIO()
        with self.db.read():
            numbers = self._selected(query, Right.KNOW)
            if format == "mpeg7" and not numbers:
                raise UsageError("No document matches, and an MPEG-7 description cannot be empty.")
            left_out: Counter[str] = formats.write(
                self.db, self.user, numbers, format, to or memory, everything=not query
            )
        return Exported(len(numbers), dict(left_out), memory.getvalue().decode())

    def import_(self, file: str | os.PathLike[str] | IO[bytes]) -> Imported:
        """Take in Turtle, JSON-LD, RDF/XML, MPEG-7 or DIG35: annotations, statements, or a whole vocabulary.

        What is there already is not added again. If anything is wrong, nothing changes.
        """
        from humlens.exchange import formats
        from humlens.knowledge.user_knowledge import knowledge

        if isinstance(file, str | os.PathLike):
            with Path(file).expanduser().open("rb") as opened:
                return self.import_(opened)
        name = getattr(file, "name", None)
        try:
            return self._take_in(formats.read(_bounded(file), knowledge(self.db, self.user.id).vocabulary))
        except HumlensError as error:
            source = f" from {readable(name)}" if isinstance(name, str) and not self._remote else ""
            raise type(error)(f"Nothing was imported{source}: {error}") from None

    def write_xmp(self, query: str | None = None, *, dry_run: bool = False) -> "Written":
        """Merge the annotations of the user's own documents, or of those among a query's hits, into sidecars."""
        from humlens.exchange.sidecars import Writer

        writer = Writer(self.db, self.user.id, dry_run=dry_run)
        touched = set(self.db.column("SELECT DISTINCT document FROM annotations WHERE origin = 'user' OR removed"))
        for number in self._selected(query, Right.OWN):
            if number in touched:
                writer.write(number)
        return writer.report

    def _selected(self, query: str | None, right: Right) -> list[int]:
        """Of a query, only the confident hits."""
        sql = f"SELECT n FROM documents d WHERE {listed(self.user, right)}"
        if not query:
            return self.db.column(f"{sql} ORDER BY n")
        ids = [hit.id for hit in search(self._scope(), Request(query, limit=None)) if hit.confident]
        return self.db.column(f"{sql} AND id IN (SELECT value FROM json_each(?)) ORDER BY n", json.dumps(ids))
