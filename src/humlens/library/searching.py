"""Finding documents."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.catalogue.documents import Reference
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.library.base import Base
from humlens.media.regions import Region
from humlens.search.engine import search
from humlens.search.examples import Example
from humlens.search.hits import Hits
from humlens.search.request import Request

if TYPE_CHECKING:
    from humlens.music.humming.queries import Hum
    from humlens.search.duplicates import Duplicates


class Searching(Base):
    def find(
        self,
        query: str | None = None,
        *,
        like: Reference | None = None,
        region: Region | None = None,
        by: str | None = None,
        hum: "str | os.PathLike[str] | Hum | None" = None,
        limit: int | None = 50,
        offset: int = 0,
    ) -> Hits:
        """Search. All parts combine, and none at all lists everything.

        `like` is a document or any file, `region` a part of it, and `by` the space to compare in.
        `hum` is a file with a hum or MIDI in it, or typed notes ("C E G C") or a contour ("*UUDR").
        A `limit` of None gives every hit.
        """
        if region is not None and like is None:
            raise UsageError("A region needs an example to be a part of.")
        example = None if like is None else self._example(like, region)
        if hum is not None:
            example = replace(example or Example(), hum=self._hum(hum))
        return search(self._scope(), Request(query or "", example, by, limit, offset))

    def _hum(self, hum: "str | os.PathLike[str] | Hum") -> "Hum":
        """Text is a file's name if there is such a file or it looks like one, but a visitor's never is."""
        from humlens.music.humming.queries import read_hum
        from humlens.music.humming.typed import parse

        if not isinstance(hum, str | os.PathLike):
            return hum
        path = os.path.expanduser(hum)
        if isinstance(hum, str) and (self._remote or not (os.path.isfile(path) or re.search(r"\.\w+$", hum))):
            return parse(hum)
        return read_hum(path)

    def _example(self, reference: Reference, region: Region | None = None) -> Example:
        """A visitor's text is only ever an id, but the server may hand over a visitor's upload as a `Path`."""
        file = Path(os.path.expanduser(reference))
        is_file = not (self._remote and isinstance(reference, str)) and os.path.isfile(file)
        try:
            document = self._lead(reference, Right.CONTENT)
        except NotFoundError:
            if not is_file:
                raise
            return Example(file=file, region=region)
        if is_file and not self.db.value(
            "SELECT 1 FROM locations l JOIN documents d ON d.n = l.document "
            "WHERE (d.n = ?1 OR d.lead = ?1) AND l.size = ?2 AND l.modified = ?3",
            *(document, file.stat().st_size, file.stat().st_mtime_ns),
        ):
            return Example(file=file, region=region)  # it has changed since the last scan
        return Example(document, region=region)

    def duplicates(self, *, near: bool = True) -> "list[Duplicates]":
        """Groups of the user's files with the same bytes, and with `near` those with the same picture or sound."""
        from humlens.search.duplicates import exact_duplicates, near_duplicates

        with self.db.read():
            return exact_duplicates(self._scope()) + (near_duplicates(self._scope()) if near else [])
