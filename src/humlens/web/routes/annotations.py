"""Annotations of one document or a selection, their history, and suggestions.

A route that changes something answers `{"change": N}`, for `/api/undo`, or null if all was so already.
"""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from humlens.ontology.annotations import KINDS
from humlens.ontology.positions import Position
from humlens.web.common import Json, Visitor

router = APIRouter(prefix="/api", tags=["annotations"])


class Annotating(BaseModel):
    documents: list[str]
    kind: str
    values: list[str | int | float]
    context: str = ""
    position: Position | None = None
    role: str = ""
    event: str = ""
    type: str = ""
    scale: tuple[float, float] | None = None


class Removal(BaseModel):
    documents: list[str]
    kind: str | None = None
    values: list[str] = []
    ids: list[int] = []


class Review(BaseModel):
    documents: list[str]
    accept: list[str] = []
    reject: list[str] = []


class Undo(BaseModel):
    change: int | None = None


@router.get("/annotations/kinds")
def kinds(library: Visitor) -> Json:
    """What can be said of a document."""
    return Json(
        [{"name": name, "help": kind.help, "types": kind.types, "single": kind.single} for name, kind in KINDS.items()]
    )


@router.get("/documents/{id}/annotations")
def annotations(library: Visitor, id: str) -> Json:
    """Tags, people, events, ratings, comments and rights, with their authors and their positions in pixels."""
    return Json(library.annotations(id))


@router.post("/annotations")
def annotate(library: Visitor, body: Annotating) -> Json:
    """Say the same of some documents. A position has one of `box`, `point`, `splines` and `comment`."""
    details = {name: value for name, value in body if name not in ("documents", "kind", "values")}
    return Json({"change": library.annotate(body.documents, body.kind, *body.values, **details)})


@router.post("/annotations/remove")
def unannotate(library: Visitor, removal: Removal) -> Json:
    """Remove annotations from some documents: by their ids, or those of a kind, with these values or else all."""
    return Json({"change": library.unannotate(removal.documents, removal.kind, *removal.values, ids=removal.ids)})


@router.get("/documents/{id}/suggestions")
def suggestions(library: Visitor, id: str) -> Json:
    """The concepts that the model sees in a picture, and that nobody has accepted or rejected."""
    return Json(library.suggestions(id))


@router.post("/suggestions")
def review(library: Visitor, verdict: Review) -> Json:
    """Accept or reject suggestions by name, on those of the documents that have them."""
    return Json({"change": library.review(verdict.documents, accept=verdict.accept, reject=verdict.reject)})


@router.get("/history")
def history(library: Visitor, document: str | None = None, limit: Annotated[int, Query(ge=0)] = 50) -> Json:
    """Who added or removed what, the latest first."""
    return Json(library.history(document, limit=limit))


@router.post("/undo")
def undo(library: Visitor, undo: Undo) -> Json:
    """Take back a change of the visitor's, by default the latest. Answers with the steps that did so."""
    return Json(library.undo(undo.change))


@router.get("/documents/{id}/why")
def why(library: Visitor, id: str, q: str) -> Json:
    """For each term of a query that the document meets, the steps that show it."""
    return Json(library.why(id, q))
