"""Annotations of one document or a selection, their history, and suggestions.

A route that changes something answers `{"change": N}`, for `/api/undo`, or null if all was so already.
"""

from typing import Annotated

from fastapi import Query

from humlens.model.annotations import ChangeSummary, DocumentAnnotation, Step, Suggestion
from humlens.model.hits import Reason
from humlens.model.record import Record
from humlens.ontology.annotations import KINDS
from humlens.ontology.positions import Position
from humlens.web.common import Visitor
from humlens.web.routing import Body, Changed, Json, api_router, changed

router = api_router("annotations")


class NewAnnotation(Body):
    documents: list[str]
    kind: str
    values: list[str | int | float]
    context: str = ""
    position: Position | None = None
    role: str = ""
    event: str = ""
    type: str = ""
    scale: tuple[float, float] | None = None


class Removal(Body):
    documents: list[str]
    kind: str | None = None
    values: list[str] = []
    ids: list[int] = []


class Review(Body):
    documents: list[str]
    accept: list[str] = []
    reject: list[str] = []


class Undo(Body):
    change: int | None = None
    only: str | None = None


class AnnotationKind(Record):
    """Of a `single` kind, a new value replaces the last."""

    name: str
    help: str
    types: list[str]
    single: bool


@router.get("/annotations/kinds")
def kinds(library: Visitor) -> Json[list[AnnotationKind]]:
    """What can be said of a document."""
    return Json(
        [
            AnnotationKind(name=name, help=kind.help, types=[*kind.types], single=kind.single)
            for name, kind in KINDS.items()
        ]
    )


@router.get("/documents/{id}/annotations")
def annotations(library: Visitor, id: str) -> Json[list[DocumentAnnotation]]:
    """Tags, people, events, ratings, comments and rights, with their authors and their positions in pixels."""
    return Json(library.annotations(id))


@router.post("/annotations")
def annotate(library: Visitor, body: NewAnnotation) -> Json[Changed]:
    """Say the same of some documents. A position has one of `box`, `point`, `splines` and `comment`."""
    details = {name: value for name, value in body if name not in ("documents", "kind", "values")}
    return changed(library.annotate(body.documents, body.kind, *body.values, **details))


@router.post("/annotations/remove")
def unannotate(library: Visitor, removal: Removal) -> Json[Changed]:
    """Remove annotations from some documents: by their ids, or those of a kind, with these values or else all."""
    return changed(library.unannotate(removal.documents, removal.kind, *removal.values, ids=removal.ids))


@router.get("/documents/{id}/suggestions")
def suggestions(library: Visitor, id: str) -> Json[list[Suggestion]]:
    """The concepts that the model sees in a picture, and that nobody has accepted or rejected."""
    return Json(library.suggestions(id))


@router.post("/suggestions")
def review(library: Visitor, verdict: Review) -> Json[Changed]:
    """Accept or reject suggestions by name, on those of the documents that have them."""
    return changed(library.review(verdict.documents, accept=verdict.accept, reject=verdict.reject))


@router.get("/history")
def history(library: Visitor, document: str | None = None, limit: Annotated[int, Query(ge=0)] = 50) -> Json[list[Step]]:
    """Who added or removed what, the latest first."""
    return Json(library.history(document, limit=limit))


@router.get("/changes")
def changes(
    library: Visitor, document: str | None = None, limit: Annotated[int, Query(ge=0)] = 50, before: int | None = None
) -> Json[list[ChangeSummary]]:
    """The same in one sentence for each edit. `before` takes the number of the last one, to get the next page."""
    return Json(library.changes(document, limit=limit, before=before))


@router.post("/undo")
def undo(library: Visitor, undo: Undo) -> Json[list[Step]]:
    """Take back a change of the visitor's, by default the latest, or `only` its part on one document."""
    return Json(library.undo(undo.change, only=undo.only))


@router.post("/redo")
def redo(library: Visitor) -> Json[list[Step]]:
    """Make the change that the visitor last undid again. Answers with the steps that did so."""
    return Json(library.redo())


@router.get("/documents/{id}/why")
def why(library: Visitor, id: str, q: str) -> Json[list[Reason]]:
    """For each term of a query that the document meets, the steps that show it."""
    return Json(library.why(id, q))
