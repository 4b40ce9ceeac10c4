"""People, relations and other statements, and the visitor's vocabulary. A change answers `{"change": N}`."""

from fastapi import APIRouter
from pydantic import BaseModel

from humlens.web.common import Json, Visitor

router = APIRouter(prefix="/api", tags=["ontology"])


class Statement(BaseModel):
    subject: str
    property: str
    value: str


class NewConcept(BaseModel):
    name: str
    parents: list[str] = []
    synonyms: list[str] = []


class NewProperty(BaseModel):
    name: str
    parents: list[str] = []
    inverse: str | None = None
    traits: list[str] = []
    values: str | None = None


class NewRule(BaseModel):
    rule: str


@router.get("/people")
def people(library: Visitor) -> Json:
    """The people, groups and organisations, with the number of documents that `who:` finds of each."""
    return Json(library.people())


@router.get("/statements")
def statements(library: Visitor, about: str | None = None, inferred: bool = False) -> Json:
    """The visitor's relations and other statements, or those about a name or document. Inferred ones say `because`."""
    return Json(library.statements(about, inferred=inferred))


@router.post("/statements")
def state(library: Visitor, body: Statement) -> Json:
    """State a relation such as Ann isMother Bob, or anything else. A contradiction gives 409 and the reason."""
    return Json({"change": library.state(body.subject, body.property, body.value)})


@router.delete("/statements")
def retract(library: Visitor, subject: str, property: str, value: str) -> Json:
    """Remove a statement, and all that followed from it."""
    return Json({"change": library.retract(subject, property, value)})


@router.get("/taxonomy")
def taxonomy(library: Visitor) -> Json:
    """The concepts as a tree. Search for `tag:NAME` to list what a branch holds."""
    return Json(library.taxonomy())


@router.post("/taxonomy")
def add_concept(library: Visitor, concept: NewConcept) -> Json:
    """Add a concept, or give a known one more parents or synonyms."""
    return Json({"change": library.add_concept(concept.name, *concept.parents, synonyms=concept.synonyms)})


@router.delete("/taxonomy")
def remove_concept(library: Visitor, name: str) -> Json:
    """Remove what the visitor has stated about a concept."""
    return Json({"change": library.remove_concept(name)})


@router.get("/properties")
def properties(library: Visitor) -> Json:
    """The properties of people, things and events."""
    return Json(library.properties())


@router.post("/properties")
def add_property(library: Visitor, new: NewProperty) -> Json:
    """Add a property."""
    return Json(
        {
            "change": library.add_property(
                new.name, *new.parents, inverse=new.inverse, traits=new.traits, values=new.values
            )
        }
    )


@router.delete("/properties")
def remove_property(library: Visitor, name: str) -> Json:
    """Remove a property of the visitor's, with the relations that use it."""
    return Json({"change": library.remove_property(name)})


@router.get("/rules")
def rules(library: Visitor) -> Json:
    """The visitor's rules."""
    return Json(library.rules())


@router.post("/rules")
def add_rule(library: Visitor, new: NewRule) -> Json:
    """Add a rule in SWRL's text form."""
    return Json({"change": library.add_rule(new.rule)})


@router.delete("/rules")
def remove_rule(library: Visitor, rule: str) -> Json:
    """Remove a rule, and all that followed from it."""
    return Json({"change": library.remove_rule(rule)})
