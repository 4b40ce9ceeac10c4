"""Saved concepts. Names travel as parameters, since they may hold slashes."""

from typing import Annotated

from fastapi import Query

from humlens.media.regions import Region, parse_region
from humlens.model.collections import SavedConcept
from humlens.web.common import BINARY_BODY, Upload, Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("concepts", "/api/saved-concepts")


class Lesson(Body):
    name: str
    yes: list[str] = []
    no: list[str] = []


class NewConcept(Lesson):
    region: Region | None = None
    by: str | None = None
    learner: str | None = None
    replace: bool = False


@router.get("")
def saved_concepts(library: Visitor) -> Json[list[SavedConcept]]:
    """The visitor's saved concepts, with the ids that each was taught by. Search for `concept:NAME` to apply one."""
    return Json(library.saved_concepts())


@router.post("", status_code=204)
def save_concept(library: Visitor, concept: NewConcept) -> None:
    """Train a query on the ids `yes` and `no`, and keep it under a name. `region` is a box on the first yes."""
    library.save_concept(**concept.model_dump())


@router.post("/by-file", status_code=204, openapi_extra=BINARY_BODY)
def save_concept_by_upload(
    library: Visitor,
    example: Upload,
    concept: str,
    yes: Annotated[tuple[str, ...], Query()] = (),
    no: Annotated[tuple[str, ...], Query()] = (),
    region: str = "",
    by: str = "",
    learner: str = "",
    replace: bool = False,
) -> None:
    """Save a concept, called `concept`, whose first yes is the file in the request's body. `name` is its file name."""
    box = parse_region(region) if region else None
    library.save_concept(concept, yes=[example, *yes], no=no, region=box, by=by, learner=learner, replace=replace)


@router.patch("", status_code=204)
def teach_concept(library: Visitor, lesson: Lesson) -> None:
    """Add judgements to a concept, and train it again."""
    library.teach_concept(**lesson.model_dump())


@router.delete("", status_code=204)
def delete_concept(library: Visitor, name: str) -> None:
    """Delete a saved concept."""
    library.delete_concept(name)
