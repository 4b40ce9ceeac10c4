"""Saving what only one file says, before that file goes to the trash in favour of another."""

from collections.abc import Iterable
from dataclasses import replace

from humlens.catalogue import annotations, documents, file_annotations
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.journal import Change
from humlens.catalogue.locations import locations_of
from humlens.catalogue.trash import Entry
from humlens.media.metadata import Metadata
from humlens.ontology.annotations import KINDS, Annotation, as_text
from humlens.services import edits
from humlens.session import Session


def from_sidecars(session: Session, change: Change, entries: Iterable[Entry]) -> None:
    """What stands only because of the sidecar of a copy that leaves becomes the user's own annotation."""
    leaving = set(entries)
    for document in dict.fromkeys(entry.document for entry in leaving if entry.path is not None):
        staying = documents.embedded_metadata_of(session.db, document)
        for location in reversed(locations_of(session.db, document)):
            sidecar = session.db.value("SELECT sidecar FROM locations WHERE id = ?", location.id)
            if sidecar and Entry(document, location.source, location.below) not in leaving:
                staying = staying.overlaid(Metadata.from_json(sidecar))
        still_said = set(file_annotations.annotations_in(staying, staying.orientation))
        rows = annotations.of(session.db, document)
        own = [row.annotation for row in rows if row.origin == "user"]
        for row in rows:
            is_overruled = KINDS[row.annotation.kind].single and any(one.kind == row.annotation.kind for one in own)
            if row.origin == "file" and row.as_written not in still_said and not is_overruled:
                edits.put(session, change, document, replace(row, origin="user"))
        shown = documents.metadata_of(session.db, document)
        if shown.is_surely_dated and shown.moment != staying.moment and all(one.kind != "captured" for one in own):
            _put(session, change, document, "captured", as_text(shown.moment))


def details(session: Session, change: Change, other: int, kept: int) -> None:
    """A date, a camera or an artist that the kept document lacks. Those of a file are no annotations."""
    theirs, own = (documents.metadata_of(session.db, number) for number in (other, kept))
    said = {row.annotation.kind for row in annotations.of(session.db, kept)}
    if theirs.is_surely_dated and not own.is_surely_dated and "captured" not in said:
        _put(session, change, kept, "captured", as_text(theirs.moment))
    for name, kind in KINDS.items():
        if kind.field and name not in (*file_annotations.MIRRORED, "captured", *said) and not getattr(own, kind.field):
            value = getattr(theirs, kind.field)
            for one in filter(None, [value] if kind.single else value):
                _put(session, change, kept, name, as_text(one))


def _put(session: Session, change: Change, document: int, kind: str, value: str) -> None:
    edits.put(session, change, document, StoredAnnotation(Annotation(kind, value), session.user.id))
