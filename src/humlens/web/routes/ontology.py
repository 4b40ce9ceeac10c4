"""People, relations and other statements, and the visitor's vocabulary. A change answers `{"change": N}`."""

from humlens.model.statements import Person, Property, Statement
from humlens.ontology.taxonomy import Concept
from humlens.web.common import Visitor
from humlens.web.routing import Body, Changed, Json, api_router, changed

router = api_router("ontology")


class NewStatement(Body):
    subject: str
    property: str
    value: str


class NewConcept(Body):
    name: str
    parents: list[str] = []
    synonyms: list[str] = []


class NewProperty(Body):
    name: str
    parents: list[str] = []
    inverse: str | None = None
    traits: list[str] = []
    values: str | None = None


class NewRule(Body):
    rule: str


@router.get("/people")
def people(library: Visitor) -> Json[list[Person]]:
    """The people, groups and organisations, with the number of documents that `who:` finds of each."""
    return Json(library.people())


@router.get("/statements")
def statements(library: Visitor, about: str | None = None, inferred: bool = False) -> Json[list[Statement]]:
    """The visitor's relations and other statements, or those about a name or document. Inferred ones say `because`."""
    return Json(library.statements(about, inferred=inferred))


@router.post("/statements")
def state(library: Visitor, body: NewStatement) -> Json[Changed]:
    """State a relation such as Ann isMother Bob, or anything else. A contradiction gives 409 and the reason."""
    return changed(library.state(body.subject, body.property, body.value))


@router.delete("/statements")
def retract(library: Visitor, subject: str, property: str, value: str) -> Json[Changed]:
    """Remove a statement, and all that followed from it."""
    return changed(library.retract(subject, property, value))


@router.get("/taxonomy")
def taxonomy(library: Visitor) -> Json[list[Concept]]:
    """The concepts as a tree. Search for `tag:NAME` to list what a branch holds."""
    return Json(library.taxonomy())


@router.post("/taxonomy")
def add_concept(library: Visitor, concept: NewConcept) -> Json[Changed]:
    """Add a concept, or give a known one more parents or synonyms."""
    return changed(library.add_concept(concept.name, *concept.parents, synonyms=concept.synonyms))


@router.delete("/taxonomy")
def remove_concept(library: Visitor, name: str) -> Json[Changed]:
    """Remove what the visitor has stated about a concept."""
    return changed(library.remove_concept(name))


@router.get("/properties")
def properties(library: Visitor) -> Json[list[Property]]:
    """The properties of people, things and events."""
    return Json(library.properties())


@router.post("/properties")
def add_property(library: Visitor, new: NewProperty) -> Json[Changed]:
    """Add a property."""
    return changed(
        library.add_property(new.name, *new.parents, inverse=new.inverse, traits=new.traits, values=new.values)
    )


@router.delete("/properties")
def remove_property(library: Visitor, name: str) -> Json[Changed]:
    """Remove a property of the visitor's, with the relations that use it."""
    return changed(library.remove_property(name))


@router.get("/rules")
def rules(library: Visitor) -> Json[list[str]]:
    """The visitor's rules."""
    return Json(library.rules())


@router.post("/rules")
def add_rule(library: Visitor, new: NewRule) -> Json[Changed]:
    """Add a rule in SWRL's text form."""
    return changed(library.add_rule(new.rule))


@router.delete("/rules")
def remove_rule(library: Visitor, rule: str) -> Json[Changed]:
    """Remove a rule, and all that followed from it."""
    return changed(library.remove_rule(rule))
