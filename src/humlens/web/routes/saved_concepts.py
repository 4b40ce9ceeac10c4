"""Saved concepts. Names travel as parameters, since they may hold slashes."""

from humlens.model.collections import SavedConcept
from humlens.web.common import Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("concepts", "/api/saved-concepts")


class Lesson(Body):
    name: str
    yes: list[str] = []
    no: list[str] = []


class NewConcept(Lesson):
    by: str | None = None
    learner: str | None = None
    replace: bool = False


@router.get("")
def saved_concepts(library: Visitor) -> Json[list[SavedConcept]]:
    """The visitor's saved concepts, with the ids that each was taught by. Search for `concept:NAME` to apply one."""
    return Json(library.saved_concepts())


@router.post("", status_code=204)
def save_concept(library: Visitor, concept: NewConcept) -> None:
    """Train a query on the ids `yes` and `no`, and keep it under a name."""
    library.save_concept(**concept.model_dump())


@router.patch("", status_code=204)
def teach_concept(library: Visitor, lesson: Lesson) -> None:
    """Add judgements to a concept, and train it again."""
    library.teach_concept(**lesson.model_dump())


@router.delete("", status_code=204)
def delete_concept(library: Visitor, name: str) -> None:
    """Delete a saved concept."""
    library.delete_concept(name)
