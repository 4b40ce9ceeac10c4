"""The frame of every edit: one change in the journal, checked against the user's rights and the ontology."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from humlens.catalogue import annotations, faces, statements
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.ontology.annotations import KINDS, Annotation
from humlens.ontology.terms import HL, named
from humlens.session import Session


@contextmanager
def change(session: Session) -> Iterator[Change]:
    """One edit, which is stored whole or not at all."""
    with session.db.write():
        yield Change(session.db, session.user.id)


@contextmanager
def checked_change(
    session: Session, documents: Iterable[int] = (), added: Iterable[Annotation] = (), undoes: int | None = None
) -> Iterator[Change]:
    """An edit of the user's statements or of some documents, which is refused if it contradicts the ontology."""
    from humlens.knowledge.consistency import consistently

    names = {named(name) for annotation in added for name in (*annotation.levels[-1:], annotation.event)}
    with session.db.write(), consistently(session, set(documents), names):
        yield Change(session.db, session.user.id, undoes)


def representatives(session: Session, documents: list[int]) -> list[int]:
    """Enough of some documents to tell whether saying the same of all contradicts the ontology.

    Without rules of the user's, an annotation can only clash with what is stated of its document, or with what is known
    of the names in it, and that is the same for all.
    """
    from humlens.knowledge.user_knowledge import knowledge

    if knowledge(session.db, session.user.id).vocabulary.own_rules:
        return documents
    return [*documents[:1], *statements.documents_among(session.db, documents)]


def put(session: Session, change: Change, document: int, new: StoredAnnotation) -> None:
    """Add an annotation in place of any that it replaces, unless its author has said the same already."""
    kind = new.annotation.kind
    if KINDS[kind].concept == HL.Attribute and kind != "rejection":
        session.require(Right.CHANGE, document)
    standing = annotations.of(session.db, document, kind=kind)
    own = [row for row in standing if (row.author, row.credit, row.origin) == (new.author, new.credit, "user")]
    if any(_says_the_same(row, new) for row in own):
        return
    for old in own:
        if old.written and old.columns == new.columns:  # it has been renamed, and its old name is meant anew
            annotations.remove(change, document, old)
            annotations.add(change, document, replace(old, written=""))
    for old in standing:
        if annotations.replaces(new, old):
            annotations.remove(change, document, old)
    annotations.add(change, document, new)


def _says_the_same(row: StoredAnnotation, new: StoredAnnotation) -> bool:
    """One that comes back from the journal has its entity, and its name as it was first written."""
    if new.entity and row.entity:
        return row.entity == new.entity and annotations.alike(row.as_written, new.as_written)
    return annotations.alike(row.annotation, new.annotation)


def take(session: Session, change: Change, document: int, row: StoredAnnotation) -> None:
    if row.author != session.user.id:
        session.require(Right.CHANGE, document)
    if row.origin != faces.AUTOMATIC:
        annotations.remove(change, document, row)
    faces.follow_removal(change, document, row)


def removable(session: Session, document: int) -> list[StoredAnnotation]:
    """What `take` can be given: the annotations that the user is shown, and their own automatic matches."""
    matches = faces.automatic_annotations(session, document)
    return [*annotations.shown_to(session, document), *(row for row, _ in matches)]
