"""The values of literals, and whether they lie in a data range."""

import operator
import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from humlens.ontology.terms import OWL, RDF, RDFS, XSD, Graph, datatype_of, is_literal, short, text_of

_INFINITE = Decimal("Infinity")
_INTEGERS: dict[str, tuple[Decimal | int, Decimal | int]] = {
    XSD.integer: (-_INFINITE, _INFINITE),
    XSD.nonNegativeInteger: (0, _INFINITE),
    XSD.positiveInteger: (1, _INFINITE),
    XSD.nonPositiveInteger: (-_INFINITE, 0),
    XSD.negativeInteger: (-_INFINITE, -1),
}
for _name, _bits in {"byte": 8, "short": 16, "int": 32, "long": 64}.items():
    _INTEGERS[XSD[_name]] = (-(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1)
    _INTEGERS[XSD[f"unsigned{_name.title()}"]] = (0, 2**_bits - 1)
_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)"
_FORMS = dict.fromkeys(_INTEGERS, r"[+-]?\d+") | {XSD.decimal: _DECIMAL}
_FORMS |= dict.fromkeys([XSD.double, XSD.float], rf"{_DECIMAL}([eE][+-]?\d{{1,4}})?|[+-]?INF")
_FACETS: dict[str, Callable[[Any, Any], bool]] = {
    XSD.minInclusive: operator.ge,
    XSD.maxInclusive: operator.le,
    XSD.minExclusive: operator.gt,
    XSD.maxExclusive: operator.lt,
    XSD.length: lambda text, length: len(text) == length,
    XSD.minLength: lambda text, length: len(text) >= length,
    XSD.maxLength: lambda text, length: len(text) <= length,
    XSD.pattern: lambda text, pattern: _matches(text, pattern),
}


def value_of(term: str) -> Any:
    """A number, moment, truth value or text. None if the literal is not of its own type, and an IRI as it is."""
    if not is_literal(term):
        return term
    text, datatype = text_of(term), datatype_of(term)
    if datatype in _FORMS:
        low, high = _INTEGERS.get(datatype, (-_INFINITE, _INFINITE))
        return Decimal(text) if re.fullmatch(_FORMS[datatype], text) and low <= Decimal(text) <= high else None
    if datatype in (XSD.dateTime, XSD.dateTimeStamp, XSD.date):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if datatype == XSD.boolean:
        return {"true": True, "1": True, "false": False, "0": False}.get(text)
    return text


def holds(relation: Callable[[Any, Any], bool], left: str, right: str) -> bool:
    """Compare two terms by value. Values of different kinds stand in no order."""
    try:
        return bool(relation(value_of(left), value_of(right)))
    except TypeError:
        return False


def is_data_range(graph: Graph, node: str) -> bool:
    return (
        node in XSD
        or node in (RDFS.Literal, RDF.PlainLiteral, RDF.langString, OWL.real, OWL.rational)
        or RDFS.Datatype in graph.values(node, RDF.type)
        or bool(graph.value(node, OWL.onDatatype))
    )


def fits(graph: Graph, node: str, term: str, depth: int = 10) -> bool:
    """Whether a term lies in the data range that `node` names or describes."""
    value = value_of(term)
    if not is_literal(term) or value is None or not depth:
        return False

    def within(*nodes: str) -> list[bool]:
        return [fits(graph, other, term, depth - 1) for other in nodes]

    if base := graph.value(node, OWL.onDatatype):
        return all(within(base)) and all(holds(_FACETS[facet], term, bound) for facet, bound in _facets(graph, node))
    if choices := graph.value(node, OWL.oneOf):
        return any(holds(operator.eq, term, choice) for choice in graph.members(choices))
    if union := graph.value(node, OWL.unionOf):
        return any(within(*graph.members(union)))
    if parts := graph.members(graph.value(node, OWL.intersectionOf)) or graph.values(node, OWL.equivalentClass):
        return all(within(*parts))
    if other := graph.value(node, OWL.datatypeComplementOf):
        return not any(within(other))
    if node in _FORMS or node in (OWL.real, OWL.rational):
        low, high = _INTEGERS.get(node, (-_INFINITE, _INFINITE))
        whole = node not in _INTEGERS or (isinstance(value, Decimal) and value == value.to_integral_value())
        return isinstance(value, Decimal) and low <= value <= high and whole
    if node in (XSD.string, RDF.PlainLiteral):
        return datatype_of(term) in (XSD.string, RDF.langString)
    return node in (RDFS.Literal, datatype_of(term))


def range_in_words(graph: Graph, node: str) -> str:
    if choices := graph.value(node, OWL.oneOf):
        return f"one of {', '.join(map(short, graph.members(choices)))}"
    facets = " and ".join(f"{short(facet)[4:]} {text_of(bound)}" for facet, bound in _facets(graph, node))
    return f"{short(graph.value(node, OWL.onDatatype))} with {facets}" if facets else short(node)


def _facets(graph: Graph, node: str) -> list[tuple[str, str]]:
    restrictions = graph.members(graph.value(node, OWL.withRestrictions))
    return [(facet, bound) for item in restrictions for facet in _FACETS for bound in graph.values(item, facet)]


def _matches(text: str, pattern: str) -> bool:
    """By the SPARQL engine, whose patterns are XML Schema's and take linear time."""
    from pyoxigraph import Literal, Store

    return bool(Store().query(f"ASK {{ FILTER regex({Literal(text)}, {Literal(f'^({pattern})$')}) }}"))
