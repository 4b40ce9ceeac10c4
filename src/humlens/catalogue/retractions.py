"""Whether a document's file still holds a detail that has been removed or corrected in the catalogue."""

from humlens.catalogue import annotations, documents, file_annotations
from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.media.metadata import Metadata, Original
from humlens.ontology.annotations import KINDS, as_text
from humlens.text import fold


def may_read_as_it_is(view: View, document: int) -> bool:
    """Whether a user may get all the metadata that a file holds."""
    if view.has(Right.OWN, document):
        return True
    return view.has(Right.METADATA, document) and not _file_says_more(view.db, document)


def original_for(view: View, document: int) -> Original:
    """Every tag of a document's file, as far as the user may read them."""
    if not may_read_as_it_is(view, document):
        return {}
    return documents.original_of(view.db, document, paths=view.has(Right.OWN, document))


def _file_says_more(db: Database, document: int) -> bool:
    """A changed rating or label takes nothing back."""
    parent = documents.stack_parent_of(db, document)
    embedded, shown = documents.embedded_metadata_of(db, document), documents.metadata_of(db, parent)
    stored = annotations.of(db, parent, removed=True)
    corrected = {row.annotation.kind for row in stored if row.origin == "user" or row.removed}
    for name, kind in KINDS.items():
        # A RAW file or clip has a date and a camera of its own, which differ from its photo's without any correction.
        is_compared = kind.field and name not in ("rating", "label") and (parent == document or name in corrected)
        if is_compared and _values(embedded, name) - _values(shown, name):
            return True
    standing = {
        echo[:2]
        for row in stored
        if not row.removed
        for echo in file_annotations.echoes(row.annotation) | file_annotations.echoes(row.as_written)
    }
    tags = (
        each for each in file_annotations.annotations_in(embedded, embedded.orientation) if KINDS[each.kind].context
    )
    return any(file_annotations.echo(tag)[:2] not in standing for tag in tags)


def _values(metadata: Metadata, kind: str) -> set[str]:
    value = getattr(metadata, KINDS[kind].field)
    values = [] if not value else [value] if KINDS[kind].single else value
    return {fold(as_text(one)) for one in values}
