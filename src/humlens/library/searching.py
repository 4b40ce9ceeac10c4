"""Finding documents."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens import limits
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.library.base import Base
from humlens.media.icons import parse_icon
from humlens.media.regions import Region
from humlens.model.documents import Reference
from humlens.model.hits import Hits
from humlens.search.engine import search
from humlens.search.examples import Example
from humlens.search.request import LEARNERS, Feedback, Request

if TYPE_CHECKING:
    from humlens.model.hits import Duplicates
    from humlens.music.humming.queries import Hum


def _several(references: Reference | Sequence[Reference] | None) -> list[Reference]:
    return [references] if isinstance(references, str | os.PathLike) else list(references or ())


class Searching(Base):
    def find(
        self,
        query: str | None = None,
        *,
        like: Reference | Sequence[Reference] | None = None,
        region: Region | None = None,
        by: str | None = None,
        hum: "str | os.PathLike[str] | Hum | None" = None,
        sketch: Reference | None = None,
        icons: Sequence[str] = (),
        yes: Sequence[Reference] = (),
        no: Sequence[Reference] = (),
        learner: str | None = None,
        propose: bool = False,
        limit: int | None = 50,
        offset: int = 0,
    ) -> Hits:
        """Search. All parts combine, and none at all lists everything.

        `like` is a document or any file, or a group of them, `region` a part of the first, and `by` the space to
        compare in. `sketch` is a drawing's file, and `icons` are placed colours such as "blue@top".
        `hum` is a file with a hum or MIDI in it, or typed notes ("C E G C") or a contour ("*UUDR").
        `yes` and `no` are judged hits, from which `learner` learns. With `propose`, the hits are those most worth
        judging next, or a random sample while nothing is judged. A `limit` of None gives every hit.
        """
        group = [*_several(like), *_several(yes)]
        if region is not None and (not _several(like) or sketch is not None or icons):
            raise UsageError("A region needs an example to be a part of.")
        example: Example | None
        if sketch is not None or icons:
            example, by = self._drawing(sketch, icons), by or "sketch"
        else:
            example = self._example(group.pop(0), region) if group and (like or hum is None) else None
        if hum is not None:
            example = replace(example or Example(), hum=self._hum(hum))
        feedback = self._feedback(group, no, learner, propose, example)
        learns = feedback.yes or feedback.no or propose or (learner and example)
        return search(self._scope(), Request(query or "", example, by, limit, offset, feedback if learns else None))

    def _drawing(self, sketch: Reference | None, icons: Sequence[str]) -> Example:
        if len(icons := [icons] if isinstance(icons, str) else icons) > limits.ICONS:
            raise UsageError(f"A search may have at most {limits.ICONS} icons.")
        example = Example() if sketch is None else replace(self._example(sketch), drawn=True)
        return replace(example, icons=tuple(map(parse_icon, icons)))

    def _feedback(
        self,
        yes: Sequence[Reference],
        no: Sequence[Reference],
        learner: str | None,
        propose: bool = False,
        first: Example | None = None,
    ) -> Feedback:
        """`first` is the search's own example, which counts as a yes already."""
        sides = _several(yes), _several(no)
        if sum(map(len, sides)) + bool(first) > limits.JUDGEMENTS:
            raise UsageError(f"A search may have at most {limits.JUDGEMENTS:,} judged examples.")
        wanted, unwanted = (tuple(dict.fromkeys(map(self._example, side))) for side in sides)
        if first in unwanted or set(unwanted) & set(wanted):
            raise UsageError("The same example is judged both yes and no.")
        return Feedback(tuple(each for each in wanted if each != first), unwanted, learner or LEARNERS[0], propose)

    def _hum(self, hum: "str | os.PathLike[str] | Hum") -> "Hum":
        """Text is a file's name if there is such a file or it looks like one, but a visitor's never is."""
        from humlens.music.humming.queries import read_hum
        from humlens.music.humming.typed import parse

        if not isinstance(hum, str | os.PathLike):
            return hum
        path = hum if self._remote else os.path.expanduser(hum)
        if isinstance(hum, str) and (self._remote or not (os.path.isfile(path) or re.search(r"\.\w+$", hum))):
            return parse(hum)
        return read_hum(path)

    def _example(self, reference: Reference, region: Region | None = None) -> Example:
        """A visitor's text is only ever an id, but the server may hand over a visitor's upload as a `Path`."""
        file = Path(reference if self._remote else os.path.expanduser(reference))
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
