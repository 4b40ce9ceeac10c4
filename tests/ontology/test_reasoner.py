import random

import owlrl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from humlens.errors import UsageError
from humlens.ontology import owl
from humlens.ontology.reasoner import Reasoner
from humlens.ontology.rules import compile_rules, parse_rule
from humlens.ontology.syntax import parse, serialise, stable_blanks
from humlens.ontology.terms import MY, SAME, TYPE, Graph
from humlens.ontology.vocabulary import is_axiom

AXIOMS = [
    "{A} rdfs:subClassOf {B}",
    "{A} owl:equivalentClass {B}",
    "{p} rdfs:subPropertyOf {q}",
    "{p} owl:equivalentProperty {q}",
    "{p} owl:inverseOf {q}",
    "{p} rdfs:domain {A}",
    "{p} rdfs:range {A}",
    "{p} a owl:SymmetricProperty",
    "{p} a owl:TransitiveProperty",
    "{p} a owl:FunctionalProperty",
    "{p} a owl:InverseFunctionalProperty",
    "{p} owl:propertyChainAxiom ({q} {r})",
    "{A} owl:equivalentClass [ owl:unionOf ({B} {C}) ]",
    "{A} owl:equivalentClass [ owl:intersectionOf ({B} {C}) ]",
    "{A} owl:equivalentClass [ owl:onProperty {p} ; owl:hasValue {x} ]",
    "{A} owl:equivalentClass [ owl:onProperty {p} ; owl:someValuesFrom {B} ]",
    "{A} rdfs:subClassOf [ owl:onProperty {p} ; owl:allValuesFrom {B} ]",
    "{A} rdfs:subClassOf [ owl:onProperty {p} ; owl:maxCardinality 1 ]",
    "{A} rdfs:subClassOf [ owl:onProperty {p} ; owl:maxQualifiedCardinality 1 ; owl:onClass {B} ]",
    "{A} owl:hasKey ({p} {p})",  # owlrl ignores the last property of a key
    "{A} owl:oneOf ({x} {y})",
]
CONSTRAINTS = [
    "{A} owl:disjointWith {B}",
    "{p} owl:propertyDisjointWith {q}",
    "{p} a owl:AsymmetricProperty",
    "{p} a owl:IrreflexiveProperty",
    "{x} owl:differentFrom {y}",
]
FACTS = ["{x} a {A}"] * 4 + ["{x} {p} {y}"] * 8 + ["{x} owl:sameAs {y}"]


def made_up(rng, forms, count):
    def line():
        terms = {}
        for slots, prefix, size in [("ABC", "C", 6), ("pqr", "p", 5), ("xy", "i", 8)]:
            terms |= {slot: f"my:{prefix}{n}" for slot, n in zip(slots, rng.sample(range(size), 3), strict=False)}
        return rng.choice(forms).format(**terms) + " ."

    return list(parse("\n".join(line() for _ in range(count)).encode()))


def reasoning(triples):
    graph = Graph(triples)
    reasoner = Reasoner([*owl.EQUALITY, *owl.compile_axioms(graph), *compile_rules(graph)], limit=10_000)
    reasoner.add(triple for triple in (*triples, *owl.stated_by(graph)) if not is_axiom(triple))
    return reasoner


def about_individuals(triples):
    return {
        (s, p, o)
        for s, p, o in triples
        if s.startswith(MY.i[:-1]) and o in MY and (p in MY or p == TYPE or (p == SAME and s != o))
    }


def owlrls(triples):
    graph = rdflib.Graph().parse(data=serialise(triples, "turtle"))
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    return [tuple(term.n3() for term in triple) for triple in graph]


@settings(max_examples=60)
@given(st.integers())
def test_infers_what_owlrl_does(seed):
    rng = random.Random(seed)
    triples = made_up(rng, AXIOMS, 6) + made_up(rng, FACTS, 14)
    assert about_individuals(reasoning(triples).facts) == about_individuals(owlrls(triples))


@settings(max_examples=25)
@given(st.integers())
def test_finds_a_contradiction_where_owlrl_does(seed):
    rng = random.Random(seed)
    triples = made_up(rng, AXIOMS, 5) + made_up(rng, CONSTRAINTS, 3) + made_up(rng, FACTS, 10)
    theirs = any("agent-ont#error" in predicate for _, predicate, _ in owlrls(triples))
    assert any(map(owl.is_contradiction, reasoning(triples).facts)) == theirs


@settings(max_examples=150)
@given(st.integers())
def test_adding_and_removing_equals_starting_anew(seed):
    rng = random.Random(seed)
    axioms, facts = made_up(rng, AXIOMS + CONSTRAINTS[:4], 7), made_up(rng, FACTS, 14)
    reasoner, stated = reasoning(axioms), []
    mirror = set(reasoner.facts)
    for _ in range(20):
        if stated and rng.random() < 0.4:
            mirror -= set(reasoner.remove([stated.pop(rng.randrange(len(stated)))]))
        else:
            stated.append(rng.choice(facts))
            mirror |= set(reasoner.add(stated[-1:]))
    assert mirror == set(reasoner.facts) == set(reasoning(axioms + stated).facts)
    for fact in mirror:
        assert all(rule or step in stated or step[1] == TYPE for step, rule in reasoner.proof(fact))


@pytest.mark.parametrize(
    ("axiom", "good", "bad"),
    [
        ("my:p rdfs:range xsd:nonNegativeInteger", "3", "-3"),
        ("my:p rdfs:range xsd:integer", "3", '"three"^^xsd:integer'),
        ("my:p rdfs:range xsd:dateTime", '"2020-02-29T10:00:00"^^xsd:dateTime', '"2021-02-29T10:00:00"^^xsd:dateTime'),
        ('my:p rdfs:range [ a rdfs:Datatype ; owl:oneOf ("a" "b") ]', '"b"', '"c"'),
        ("my:p rdfs:range [ owl:onDatatype xsd:decimal ; owl:withRestrictions ([ xsd:maxExclusive 1 ]) ]", "0.5", "1"),
        ('my:p rdfs:range [ owl:onDatatype xsd:string ; owl:withRestrictions ([ xsd:pattern "a+" ]) ]', '"aa"', '"ab"'),
        ("my:p a owl:FunctionalProperty", "1, 1.0", "1, 2"),
        ("my:x a [ owl:onProperty my:p ; owl:maxCardinality 2 ]", "1, 2", "1, 2, 3"),
        ("my:p a owl:ObjectProperty", "my:y", "1"),
    ],
)
def test_data_ranges_and_cardinalities(axiom, good, bad):
    def contradicts(values):
        return any(map(owl.is_contradiction, reasoning(list(parse(f"{axiom} . my:x my:p {values} .".encode()))).facts))

    assert (contradicts(good), contradicts(bad)) == (False, True)


def test_a_rule_as_protege_saves_it():
    triples = parse(b"""
        my:v a swrl:Variable . my:n a swrl:Variable .
        [] a swrl:Imp ;
           swrl:body ([ swrl:propertyPredicate my:age ; swrl:argument1 my:v ; swrl:argument2 my:n ]
                      [ swrl:builtin swrlb:lessThan ; swrl:arguments (my:n 18) ]) ;
           swrl:head ([ swrl:classPredicate my:Minor ; swrl:argument1 my:v ]) .
        my:ann my:age 40 . my:bob my:age 9 .""")
    assert list(reasoning(list(triples)).match(None, TYPE, MY.Minor)) == [(MY.bob, TYPE, MY.Minor)]


@pytest.mark.parametrize(
    "rule",
    [
        "",
        "my:A(?x)",
        "my:A(?x) -> my:B(?y)",
        "-> my:B(my:x)",
        "nope:A(?x) -> my:B(?x)",
        "my:A(?x) ^ swrlb:add(?x, 1) -> my:B(?x)",
    ],
)
def test_a_wrong_rule_is_refused(rule):
    with pytest.raises(UsageError):
        parse_rule(rule)


def test_a_rule_that_explodes_is_stopped():
    facts = " ".join(f"my:i{i} a my:A ." for i in range(200))
    with pytest.raises(UsageError, match="10,000"):
        reasoning(list(parse(f'{facts} my:r hl:ruleText "my:A(?x) ^ my:A(?y) -> my:p(?x, ?y)" .'.encode())))


def test_blank_nodes_are_named_by_what_is_said_of_them():
    text = b"my:A owl:unionOf (my:B my:B my:B) . my:C owl:unionOf (my:B my:B my:B) ."
    first, second = (set(stable_blanks(parse(text)).values()) for _ in range(2))
    assert first == second
    assert len(first) == 6
