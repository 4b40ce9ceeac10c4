"""One document as the XML formats see it, with a count of what they do not take."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from humlens.analysers import descriptors
from humlens.catalogue import annotations, documents, features
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.media.metadata import Metadata
from humlens.ontology.annotations import KINDS, STARS, Annotation, as_text


@dataclass
class Sheet:
    """`annotations_left` holds what is not taken yet. Of a field, it has just the values that stand."""

    name: str
    kind: str
    size: int | None
    content_hash: str
    metadata: Metadata
    annotations_left: list[Annotation]
    descriptors: bytes | None
    left_out: Counter[str]

    def take(self, *kinds: str, placed: bool = False) -> list[Annotation]:
        """The annotations of some kinds: those of the whole document, or with `placed` all."""
        taken = [one for one in self.annotations_left if one.kind in kinds and (placed or not one.position)]
        self.annotations_left = [one for one in self.annotations_left if one not in taken]
        return taken

    def values(self, kind: str) -> list[str]:
        return [one.value for one in self.take(kind)]


def fields_of(metadata: Metadata) -> Iterator[Annotation]:
    """The values of a document's metadata, as the annotations that would set them."""
    for name, kind in KINDS.items():
        value = getattr(metadata, kind.field) if kind.field else None
        if name == "captured" and value:
            value += metadata.utc_offset or ""
        for one in [] if value is None else [value] if kind.single else value:
            yield Annotation(name, as_text(one), scale=STARS if name == "rating" else None)


def sheets(view: View, numbers: list[int], left_out: Counter[str]) -> Iterator[Sheet]:
    """Whatever the writer has not taken from one sheet is counted when it asks for the next."""
    db = view.db
    for number in numbers:
        document = documents.get(db, number)
        sheet = Sheet(document.name, document.kind, None, "", Metadata(), [], None, left_out)
        if view.has(Right.CONTENT, number):
            sheet.content_hash = document.content_hash.hex()
            sheet.descriptors = features.load(db, number, descriptors.ANALYSER.name, descriptors.ANALYSER.version)
        if view.has(Right.METADATA, number):
            sheet.size, sheet.metadata = document.size, documents.metadata_of(db, number)
            rows = annotations.of(db, number)
            stated = [
                row.annotation
                for row in rows
                if row.annotation.kind == "rating" or not KINDS[row.annotation.kind].field
            ]
            sheet.annotations_left = list(
                dict.fromkeys([*stated, *(one for one in fields_of(sheet.metadata) if one.kind != "rating")])
            )
            left_out["authors, times and history of annotations"] += sum(row.origin == "user" for row in rows)
            left_out["statements"] += db.value("SELECT count(*) FROM statements WHERE document = ?", number)
        yield sheet
        left_out.update(f"{one.kind}{' with a position' * bool(one.position)}" for one in sheet.annotations_left)
