"""From the words that people type to terms: `Ann isMother Bob`, `Rex a dog`, `labradoodle subClassOf dog`."""

import re
from urllib.parse import quote

from humlens import limits
from humlens.errors import UsageError
from humlens.ontology.datatypes import fits, is_data_range
from humlens.ontology.syntax import parse_term
from humlens.ontology.terms import HL, MY, OWL, PREFIXES, RDFS, SKOS, TYPE, XSD, literal, local_name, named
from humlens.ontology.vocabulary import Vocabulary
from humlens.text import clean_name, fold, suggestion

_BETWEEN_CLASSES = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith)
_BETWEEN_PROPERTIES = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyDisjointWith)
_ENDS = (RDFS.domain, RDFS.range)
_LABELS = (RDFS.label, SKOS.altLabel)


def spelled(text: str) -> str | None:
    """The term, if the text is one as Turtle writes it."""
    prefix, colon, rest = text.partition(":")
    if (colon and prefix in PREFIXES and " " not in rest) or re.fullmatch(
        r'<\w+:[^<>\s]*>|".*"(\^\^\S+|@[\w-]+)?', text
    ):
        return parse_term(text[: limits.COMMENT_CHARACTERS])
    return None


def coined(name: str, *, capital: bool) -> str:
    """The IRI for a concept or property of the user's own."""
    words = "".join(word[0].upper() + word[1:] for word in clean_name(name, "name").split())
    return MY[quote(words if capital else words[0].lower() + words[1:], safe="")]


class TermParser:
    """`names` collects the individuals that were meant, with their spelling."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.names: dict[str, str] = {}

    def property(self, text: str) -> str:
        known = [*self._vocabulary.properties, *_BETWEEN_CLASSES, *_BETWEEN_PROPERTIES, *_ENDS, *_LABELS]
        known.sort(key=lambda term: term in HL or term in MY)  # these win over a mapping's
        by_name = {local_name(term): term for term in known if term[0] == "<"} | {"a": TYPE, "isA": TYPE}
        folded = {
            fold(name): by_name[name]
            for name in sorted(by_name, key=lambda name: by_name[name] in HL or by_name[name] in MY)
        }
        if term := spelled(text) or folded.get(fold(text).replace(" ", "")):
            return _resource(term)
        raise UsageError(
            f"There is no property '{clean_name(text, 'property')}'. {_nearest(text, by_name)} 'humlens property' "
            "lists and adds them."
        )

    def concept(self, text: str) -> str:
        taxonomy = self._vocabulary.taxonomy
        found = [spelled(text), *taxonomy.named(text), HL[text] if HL[text] in self._vocabulary.classes else None]
        if term := next(filter(None, found), None):
            return _resource(term)
        names = [taxonomy.name(concept) for concept in taxonomy.concepts]
        raise UsageError(
            f"There is no concept '{clean_name(text, 'concept')}'. {_nearest(text, names)} 'humlens taxonomy' "
            "lists and adds them."
        )

    def individual(self, text: str) -> str:
        if term := spelled(text):
            return _resource(term)
        name = clean_name(text, "name")
        self.names.setdefault(named(name), name)
        return named(name)

    def subject(self, text: str, predicate: str) -> str:
        if predicate in (*_BETWEEN_PROPERTIES, *_ENDS):
            return self.property(text)
        return self.concept(text) if predicate in (*_BETWEEN_CLASSES, *_LABELS) else self.individual(text)

    def value(self, text: str, predicate: str) -> str:
        """A literal takes the type of the property's range, or else the type that it looks like."""
        graph = self._vocabulary.graph
        if term := spelled(text):
            return term
        if predicate in (TYPE, *_BETWEEN_CLASSES, *_ENDS):
            return self.concept(text)
        if predicate in _BETWEEN_PROPERTIES:
            return self.property(text)
        if not self.takes_values(predicate):
            return self.individual(text)
        text = clean_name(text, "value")
        shapes = {
            XSD.integer: r"-?\d+",
            XSD.decimal: r"-?\d*\.\d+",
            XSD.date: r"\d{4}-\d\d-\d\d",
            XSD.boolean: "true|false",
        }
        shapes[XSD.dateTime] = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S*"
        choices = [literal(text, datatype) for datatype, shape in shapes.items() if re.fullmatch(shape, text, re.ASCII)]
        ranges = [XSD.string] if predicate in _LABELS else graph.values(predicate, RDFS.range)
        return next((choice for choice in choices if all(fits(graph, one, choice) for one in ranges)), literal(text))

    def takes_values(self, predicate: str) -> bool:
        graph = self._vocabulary.graph
        declared = {OWL.DatatypeProperty, OWL.AnnotationProperty} & {*graph.values(predicate, TYPE)}
        return (
            bool(declared)
            or predicate in _LABELS
            or any(is_data_range(graph, one) for one in graph.values(predicate, RDFS.range))
        )


def _resource(term: str) -> str:
    if term[0] != "<":
        raise UsageError(f"{term[:60]} is a value, where a name is needed.")
    return term


def _nearest(text: str, known: "list[str] | dict[str, str]") -> str:
    return suggestion(text[:100], known, "")
