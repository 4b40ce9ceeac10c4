"""Tags and the other annotations of documents."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from humlens.catalogue import annotations, documents, rights, tags
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.library.base import Base
from humlens.media.regions import Region
from humlens.model.documents import Reference, Selection
from humlens.ontology.annotations import KINDS, Annotation
from humlens.ontology.positions import Position
from humlens.ontology.terms import HL, named
from humlens.text import fold, readable, suggestion

if TYPE_CHECKING:
    from humlens.model.annotations import Suggestion


class Tagging(Base):
    """Each call that changes something is one change, of all the documents or of none, and returns its number for
    `undo`. It returns None if all was so already. Files are never written.
    """

    def tag(self, document: Selection, *names: str, context: str = "misc", region: Region | None = None) -> int | None:
        """Tag documents, or a region of them. `A/B/C` is a hierarchy."""
        return self.annotate(
            document, "tag", *names, context=context, position=None if region is None else Position(box=region)
        )

    def untag(self, document: Selection, *names: str) -> int | None:
        """Take tags off documents and their regions. A keyword of the file stays off, though the file keeps it."""
        return self.unannotate(document, "tag", *names) if names else None

    def annotate(
        self,
        document: Selection,
        kind: str,
        *values: str | float | os.PathLike[str],
        context: str = "",
        position: Position | None = None,
        role: str = "",
        event: str = "",
        type: str = "",
        scale: tuple[float, float] | None = None,
    ) -> int | None:
        """Say something of documents. `humlens.ontology.annotations.KINDS` lists what can be said.

        `position` is in pixels as displayed. What is depicted may have a `role` in an `event`, a rating has a
        `scale`, and a claimer or terms have a `type`.
        """
        if len(values) > 1 and kind in KINDS and KINDS[kind].single:
            raise UsageError(f"A document has one {kind}, and {len(values)} were given.")
        if kind == "thumbnail":
            values = tuple(
                self.db.value("SELECT id FROM documents WHERE n = ?", self._lead(str(value))) for value in values
            )
        annotation = [
            Annotation(kind, str(value), context, position, role, event, type, scale).checked() for value in values
        ]
        with self.db.write():
            selected = {self._document(one): self._lead(one, Right.ADD) for one in _each(document)}
            with self._changing(selected.values(), annotation) as change:
                for number, lead in selected.items():
                    metadata = documents.metadata_of(self.db, number)
                    where = position and position.in_fractions(metadata.width, metadata.height)
                    for one in annotation:
                        self._put(change, lead, StoredAnnotation(replace(one, position=where), self.user.id))
            return change.id

    def annotations(self, document: Reference) -> list[dict[str, Any]]:
        """What people and the file say of a document, ready for JSON, with positions in pixels."""
        with self.db.read():
            number = self._lead(document, Right.METADATA)
            metadata = documents.metadata_of(self.db, self._document(document))
            rows = self._showable(number)
            may_add, may_change = (rights.has(self.db, self.user, right, number) for right in (Right.ADD, Right.CHANGE))
        return [
            {"id": row.id}
            | vars(row.annotation)
            | {
                "position": row.annotation.position
                and row.annotation.position.in_pixels(metadata.width or 0, metadata.height or 0)
            }
            | {"author": row.author_name, "credit": row.credit, "origin": row.origin, "created": row.created}
            | {"removable": may_change or (may_add and row.author == self.user.id)}
            for row in rows
        ]

    def _showable(self, number: int) -> list[StoredAnnotation]:
        where = f"a.document = ? AND NOT a.removed AND {annotations.showable(self.user)}"
        return [*map(annotations.from_row, self.db.all(f"{annotations.SELECT} WHERE {where} ORDER BY a.id", number))]

    def unannotate(
        self, document: Selection, kind: str | None = None, *values: str, ids: Sequence[int] = ()
    ) -> int | None:
        """Remove annotations by their `ids`, or those of a kind: with these values, or else all.

        The kind `tag` covers everything depicted too, and the last levels of a name are enough.
        """
        if kind not in KINDS and not (ids and kind is None):
            raise UsageError(f"Say which kind of annotation to remove, or give its id. {suggestion(kind or '', KINDS)}")
        with self.db.write():
            numbers = {self._lead(one, Right.ADD) for one in _each(document)}
            rows = [(number, row) for number in numbers for row in self._showable(number)]
            rows = [
                (n, row)
                for n, row in rows
                if kind in (None, row.annotation.kind) or (kind == "tag" and row.annotation.context)
            ]
            doomed: dict[int, tuple[int, StoredAnnotation]] = {}
            named_ones: list[int | str | None] = [*ids, *values]
            for wanted in named_ones or [None]:
                if not (found := {row.id: (n, row) for n, row in rows if _is_meant(row, wanted)}):
                    hint = (
                        suggestion(wanted, {row.annotation.value[:60] for _, row in rows})
                        if isinstance(wanted, str)
                        else ""
                    )
                    what = "" if wanted is None else f" '{readable(str(wanted))[:200]}'"
                    raise NotFoundError(f"The document has no {kind or 'annotation'}{what}. {hint}".strip())
                doomed |= found
            change = Change(self.db, self.user.id)
            for number, row in doomed.values():
                self._take(change, number, row)
            for number in {number for number, _ in doomed.values()}:
                documents.refresh(self.db, number)
            return change.id

    def suggestions(self, document: Reference) -> "list[Suggestion]":
        """The concepts that the model sees in a picture, and that nobody has accepted or rejected."""
        from humlens.knowledge.suggestions import open_for

        with self.db.read():
            return open_for(self.db, self.user, self._lead(document, Right.CONTENT))

    def review(self, document: Selection, *, accept: Sequence[str] = (), reject: Sequence[str] = ()) -> int | None:
        """Turn suggestions into tags of the user's, or turn them down for good."""
        with self.db.write():
            offered = [(self._lead(one, Right.ADD), each) for one in _each(document) for each in self.suggestions(one)]
            verdicts = []
            for name in (*accept, *reject):
                if not (
                    found := [(n, each) for n, each in offered if fold(name) in (fold(each.name), fold(each.concept))]
                ):
                    raise NotFoundError(
                        f"'{readable(name)[:100]}' is not suggested. "
                        f"{suggestion(name, {each.name for _, each in offered})}"
                    )
                verdicts += [
                    (
                        n,
                        Annotation("tag", each.name, "what")
                        if name in accept
                        else Annotation("rejection", each.concept),
                    )
                    for n, each in found
                ]
            with self._changing([number for number, _ in verdicts]) as change:
                for number, annotation in verdicts:
                    self._put(change, number, StoredAnnotation(annotation, self.user.id))
            return change.id

    @contextmanager
    def _changing(
        self, numbers: Iterable[int] = (), annotation: Iterable[Annotation] = (), undoes: int | None = None
    ) -> Iterator[Change]:
        """One change to the user's statements and to some documents, refused if it contradicts the ontology."""
        from humlens.knowledge.consistency import consistently

        numbers = set(numbers)
        names = {named(name) for one in annotation for name in (*one.levels[-1:], one.event)}
        with self.db.write(), consistently(self.db, self.user, numbers, names):
            yield Change(self.db, self.user.id, undoes)
            for number in numbers:
                documents.refresh(self.db, number)

    def _put(self, change: Change, number: int, new: StoredAnnotation) -> None:
        if KINDS[new.annotation.kind].concept == HL.Attribute and new.annotation.kind != "rejection":
            rights.require(self.db, self.user, Right.CHANGE, number)
        standing = annotations.of(self.db, number)
        mine = (row for row in standing if (row.author, row.credit, row.origin) == (new.author, new.credit, "user"))
        if not any(annotations.alike(row.annotation, new.annotation) for row in mine):
            for old in standing:
                if annotations.replaces(new, old):
                    annotations.remove(change, number, old)
            annotations.add(change, number, new)

    def _take(self, change: Change, number: int, row: StoredAnnotation) -> None:
        if row.author != self.user.id:
            rights.require(self.db, self.user, Right.CHANGE, number)
        annotations.remove(change, number, row)


def _each(selection: Selection) -> Sequence[Reference]:
    return [selection] if isinstance(selection, str | os.PathLike) else selection


def _is_meant(row: StoredAnnotation, wanted: int | str | None) -> bool:
    if not isinstance(wanted, str):
        return wanted in (None, row.id)
    if row.annotation.context:
        return tags.folded_path(row.annotation.value).endswith(tags.folded_path(wanted))
    return fold(row.annotation.value) == fold(wanted)
