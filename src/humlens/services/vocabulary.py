"""A user's own concepts, properties and rules. They hold for that user alone."""

from collections.abc import Sequence
from contextlib import suppress

from humlens.catalogue import statements
from humlens.errors import NotFoundError, UsageError
from humlens.model.statements import Property
from humlens.ontology.terms import HL, OWL, RDFS, SAME, SKOS, TYPE, literal, short, text_of
from humlens.services import relations
from humlens.session import Session
from humlens.text import clean_name, fold, readable


def add_concept(session: Session, name: str, *parents: str, synonyms: Sequence[str] = ()) -> int | None:
    from humlens.ontology.term_parser import coined

    parser, taxonomy, name = (
        relations.parser_for(session),
        relations.known_to(session).vocabulary.taxonomy,
        clean_name(name, "concept"),
    )
    node = next((one for one in taxonomy.named(name) if fold(taxonomy.name(one)) == fold(name)), None)
    triples = []
    if not node:
        node, parents = coined(name, capital=True), parents or ("hl:TangibleThing",)
        triples = [(node, TYPE, OWL.Class), (node, RDFS.label, literal(name))]
    triples += [(node, RDFS.subClassOf, parser.concept(parent)) for parent in parents]
    triples += [(node, SKOS.altLabel, literal(clean_name(word, "synonym"))) for word in synonyms]
    return relations.state(session, None, triples, {})


def properties(session: Session) -> list[Property]:
    vocabulary, parser = relations.known_to(session).vocabulary, relations.parser_for(session)
    graph, individuals = vocabulary.graph, vocabulary.taxonomy.concepts
    about = {node for node, kind in graph.pairs(RDFS.domain) if kind in individuals}
    for _ in range(5):  # as deep as the shipped hierarchy of properties
        about |= {node for node, other in graph.pairs(RDFS.subPropertyOf) if other in about}
        about |= {other for node, other in graph.pairs(OWL.inverseOf) if node in about}
    own = {triple[0] for triple in vocabulary.axioms}
    return [
        Property(
            name=short(term).removeprefix("hl:"),
            parents=[short(other).removeprefix("hl:") for other in graph.values(term, RDFS.subPropertyOf)],
            takes="value" if parser.takes_values(term) else "name",
            own=term in own,
        )
        for term in vocabulary.properties
        if term in about or term in own or term in (SAME, OWL.differentFrom)
    ]


def add_property(
    session: Session,
    name: str,
    *parents: str,
    inverse: str | None = None,
    traits: Sequence[str] = (),
    values: str | None = None,
) -> int | None:
    from humlens.ontology.term_parser import coined

    parser, node = relations.parser_for(session), coined(name, capital=False)
    unknown = set(traits) - {"symmetric", "asymmetric", "transitive", "irreflexive", "functional"}
    if unknown:
        raise UsageError(
            f"A property can be symmetric, asymmetric, transitive, irreflexive or functional, not {unknown.pop()!a}."
        )
    triples = [(node, TYPE, OWL.DatatypeProperty if values else OWL.ObjectProperty)]
    triples += [(node, TYPE, OWL[f"{trait.title()}Property"]) for trait in traits]
    triples += [(node, RDFS.subPropertyOf, parser.property(parent)) for parent in parents]
    triples += [(node, RDFS.range, parser.concept(values))] if values else []
    if inverse:
        other = coined(inverse, capital=False)
        with suppress(UsageError):
            other = parser.property(inverse)
        triples.append((node, OWL.inverseOf, other))
    return relations.state(session, None, triples, {})


def add_rule(session: Session, rule: str) -> int | None:
    from humlens.ontology.meaning import digest
    from humlens.ontology.rules import parse_rule
    from humlens.ontology.terms import MY

    rule = " ".join(readable(rule).split())
    parse_rule(rule)
    node = MY[f"rule-{digest(rule)}"]
    return relations.state(session, None, [(node, TYPE, HL.Rule), (node, HL.ruleText, literal(rule))], {})


def remove_rule(session: Session, rule: str) -> int | None:
    for node, predicate, text in relations.known_to(session).vocabulary.axioms:
        if predicate == HL.ruleText and text_of(text).split() == rule.split():
            return remove_term(session, node)
    raise NotFoundError("You have no such rule. 'humlens rule list' shows yours.")


def remove_term(session: Session, term: str) -> int | None:

    own = statements.own(session.db, session.user.id)
    doomed = [triple for triple in own if term in triple]
    if not doomed:
        raise NotFoundError(f"{short(term)} is built in, and you have stated nothing about it.")
    for _, _, value in doomed:  # with the restrictions and lists that hang on them
        doomed += [triple for triple in own if triple[0] == value and triple not in doomed] if value[0] == "_" else []
    return relations.retract(session, None, doomed)
