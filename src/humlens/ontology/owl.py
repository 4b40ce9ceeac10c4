"""OWL 2 RL: each axiom of a vocabulary becomes rules about individuals, named here as in the profile's tables."""

import operator
from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise

from humlens.errors import UsageError
from humlens.ontology.datatypes import fits, holds, is_data_range, range_in_words
from humlens.ontology.reasoner import Rule, Test
from humlens.ontology.terms import HL, MY, OWL, RDFS, SAME, SKOS, TYPE, Graph, Triple, is_literal, short, text_of

CONTRADICTS = HL.contradicts
"""What a broken constraint concludes. It never leaves the reasoner."""

X, Y, Z = "?x", "?y", "?z"
_SUB, _SUBP = RDFS.subClassOf, RDFS.subPropertyOf
_DISTINCT: Test = (lambda a, b: a != b and not is_literal(a) and not is_literal(b), (Y, Z))
_OTHER_VALUE: Test = (lambda a, b: is_literal(a) and is_literal(b) and holds(operator.ne, a, b), (Y, Z))
_MOST_DIFFERENT = 500
AT_MOST_ONE = "at most one"


def never(reason: str, *body: Triple, tests: tuple[Test, ...] = ()) -> Rule:
    """A constraint. Each way of breaking it is a fact of its own, so that an old one never hides a new one."""
    variables = list(dict.fromkeys(term for atom in body for term in atom if term[0] == "?")) or [body[0][0]]
    return Rule(reason, body, (variables[0], f"{CONTRADICTS[:-1]}/{hash(reason)}>", variables[-1]), tests)


def is_contradiction(fact: Triple) -> bool:
    return fact[1].startswith(CONTRADICTS[:-1])


EQUALITY = [
    Rule("owl:sameAs is symmetric", ((X, SAME, Y),), (Y, SAME, X)),
    Rule("they are the same", ((X, SAME, Y), (X, "?p", Z)), (Y, "?p", Z)),
    Rule("they are the same", ((X, SAME, Y), (Z, "?p", X)), (Z, "?p", Y)),
    never("what is different cannot be the same", (X, OWL.differentFrom, Y), (X, SAME, Y)),
    never("nothing is different from itself", (X, OWL.differentFrom, X)),
    never("nothing is an owl:Nothing", (X, TYPE, OWL.Nothing)),
]


def _hierarchy(sub: str, equivalent: str) -> list[Rule]:
    return [
        Rule(f"{short(sub)} is transitive", ((X, sub, Y), (Y, sub, Z)), (X, sub, Z)),
        Rule("they are equivalent", ((X, equivalent, Y),), (X, sub, Y)),
        Rule("they are equivalent", ((X, equivalent, Y),), (Y, sub, X)),
        Rule("each includes the other", ((X, sub, Y), (Y, sub, X)), (X, equivalent, Y)),
    ]


SCHEMA = [  # scm-*: what follows about the vocabulary itself
    *_hierarchy(_SUB, OWL.equivalentClass),
    *_hierarchy(_SUBP, OWL.equivalentProperty),
    Rule("a class includes itself", ((X, TYPE, OWL.Class),), (X, _SUB, X)),
    *(Rule("of the class", ((X, end, Y), (Y, _SUB, Z)), (X, end, Z)) for end in (RDFS.domain, RDFS.range)),
    *(Rule("of the property", ((X, _SUBP, Y), (Y, end, Z)), (X, end, Z)) for end in (RDFS.domain, RDFS.range)),
]


def subclasses(graph: Graph) -> Iterator[tuple[str, str]]:
    """The pairs of a class and one that directly includes it. SKOS concepts count as classes."""
    yield from graph.pairs(_SUB, SKOS.broader, SKOS.broaderTransitive, SKOS.broadMatch)
    yield from ((part, whole) for whole, part in graph.pairs(SKOS.narrower, SKOS.narrowerTransitive, SKOS.narrowMatch))
    for one, other in graph.pairs(OWL.equivalentClass, SKOS.exactMatch):
        yield from ((one, other), (other, one))
    for whole, parts in graph.pairs(OWL.unionOf, OWL.disjointUnionOf):  # cls-uni
        yield from ((part, whole) for part in graph.members(parts))
    for common, parts in graph.pairs(OWL.intersectionOf):  # cls-int2
        yield from ((common, part) for part in graph.members(parts))


def compile_axioms(graph: Graph) -> list[Rule]:
    return [*_classes(graph), *_restrictions(graph), *_properties(graph), *_characteristics(graph), *_keys(graph)]


def stated_by(graph: Graph) -> Iterator[Triple]:
    """The facts that lists spell out: cls-oo, eq-diff2, eq-diff3, scm-int and scm-uni."""
    for kind, items in graph.pairs(OWL.oneOf):
        yield from ((item, TYPE, kind) for item in graph.members(items) if not is_literal(item))
    for one, other in _each_pair(graph, OWL.AllDifferent):
        yield one, OWL.differentFrom, other
    yield from ((part, _SUB, whole) for part, whole in subclasses(graph))


def refuse_long_lists(graph: Graph) -> None:
    """Some lists say something of every pair of their members, so the work grows with the square of their length."""
    for predicate in (OWL.members, OWL.distinctMembers, OWL.disjointUnionOf):
        for _, items in graph.pairs(predicate):
            if len(graph.members(items)) > _MOST_DIFFERENT:
                raise UsageError(f"A list of {short(predicate)} may have at most {_MOST_DIFFERENT:,} members.")


def _each_pair(graph: Graph, kind: str) -> Iterator[tuple[str, str]]:
    refuse_long_lists(graph)
    for node, items in graph.pairs(OWL.members, OWL.distinctMembers):
        if kind in graph.values(node, TYPE):
            yield from combinations(graph.members(items), 2)


def _name(graph: Graph, node: str) -> str:
    if not node.startswith("_:"):
        return short(node)
    restricted = graph.value(node, OWL.onProperty)
    return f"(a restriction on {short(restricted)})" if restricted else "(a class without a name)"


def _classes(graph: Graph) -> Iterator[Rule]:
    name = partial(_name, graph)
    for part, whole in subclasses(graph):  # cax-sco, cax-eqc
        yield Rule(f"every {name(part)} is a {name(whole)}", ((X, TYPE, part),), (X, TYPE, whole))
    for common, items in graph.pairs(OWL.intersectionOf):  # cls-int1
        if parts := graph.members(items):
            reason = f"what is {' and '.join(map(name, parts))} is a {name(common)}"
            yield Rule(reason, tuple((X, TYPE, part) for part in parts), (X, TYPE, common))
    apart = [*graph.pairs(OWL.disjointWith, OWL.complementOf), *_each_pair(graph, OWL.AllDisjointClasses)]
    apart += [pair for _, items in graph.pairs(OWL.disjointUnionOf) for pair in combinations(graph.members(items), 2)]
    for one, other in apart:  # cax-dw, cax-adc, cls-com
        yield never(f"{name(one)} and {name(other)} are disjoint", (X, TYPE, one), (X, TYPE, other))


def _within(graph: Graph, kind: str) -> tuple[tuple[Triple, ...], tuple[Test, ...]]:
    """What it takes for `?y` to be of a class or in a data range."""
    if is_data_range(graph, kind):
        return (), ((partial(fits, graph, kind), (Y,)),)
    return () if kind in ("", OWL.Thing) else ((Y, TYPE, kind),), ()


def _ranged(graph: Graph, kind: str, predicate: str, *conditions: Triple) -> Iterator[Rule]:
    body = (*conditions, (X, predicate, Y))
    if is_data_range(graph, kind):  # dt-not-type
        reason = f"the data range of {short(predicate)} is {range_in_words(graph, kind)}"
        yield never(reason, *body, tests=((lambda term: not fits(graph, kind, term), (Y,)),))
    else:
        reason = f"the range of {short(predicate)} is {_name(graph, kind)}"
        yield Rule(reason, body, (Y, TYPE, kind))
        if conditions:
            yield never(reason, *body, tests=((is_literal, (Y,)),))


def _at_most(count: int, what: str, body: tuple[Triple, ...], tests: tuple[Test, ...] = ()) -> Iterator[Rule]:
    """`body` finds one value `?y`. Two values of at most one are the same, unless they are different literals."""
    names = [Y, Z, *(f"?z{i}" for i in range(count - 1))][: count + 1]
    atoms = [(s.replace(Y, name), p, name if o == Y else o) for name in names for s, p, o in body]
    body, tests = tuple(dict.fromkeys(atoms)), tuple((test, (name,)) for test, _ in tests for name in names)
    reason = f"there is {AT_MOST_ONE if count == 1 else f'a cardinality of at most {count} for'} {what}"
    if count == 1:
        yield Rule(reason, body, (Y, SAME, Z), (*tests, _DISTINCT))
    pairs = list(combinations(names, 2))
    yield never(reason, *body, tests=(*tests, *((_OTHER_VALUE[0], pair) for pair in pairs)))
    if count > 1:
        yield never(reason, *body, *((a, OWL.differentFrom, b) for a, b in pairs), tests=tests)


def _restrictions(graph: Graph) -> Iterator[Rule]:
    for node, predicate in graph.pairs(OWL.onProperty):
        member, name = (X, TYPE, node), short(predicate)
        for value in graph.values(node, OWL.hasValue):  # cls-hv1, cls-hv2
            reason = f"the class is that of {name} {short(value)}"
            yield Rule(reason, (member,), (X, predicate, value))
            yield Rule(reason, ((X, predicate, value),), member)
        for kind in graph.values(node, OWL.someValuesFrom):  # cls-svf1, cls-svf2
            atoms, tests = _within(graph, kind)
            yield Rule(
                f"the class is that of {name} some {_name(graph, kind)}", ((X, predicate, Y), *atoms), member, tests
            )
        for kind in graph.values(node, OWL.allValuesFrom):  # cls-avf
            yield from _ranged(graph, kind, predicate, member)
        most = graph.value(
            node, OWL.maxCardinality, OWL.cardinality, OWL.maxQualifiedCardinality, OWL.qualifiedCardinality
        )
        if most and text_of(most) in ("0", "1", "2", "3", "4"):  # cls-maxc, cls-maxqc, and a little beyond
            atoms, tests = _within(graph, graph.value(node, OWL.onClass, OWL.onDataRange) or OWL.Thing)
            yield from _at_most(int(text_of(most)), name, (member, (X, predicate, Y), *atoms), tests)


def _properties(graph: Graph) -> Iterator[Rule]:
    equivalent = graph.pairs(OWL.equivalentProperty)
    for part, whole in [*graph.pairs(_SUBP), *equivalent, *(pair[::-1] for pair in equivalent)]:  # prp-spo1, prp-eqp
        yield Rule(f"{short(part)} implies {short(whole)}", ((X, part, Y),), (X, whole, Y))
    inverse = graph.pairs(OWL.inverseOf)
    for one, other in [*inverse, *(pair[::-1] for pair in inverse)]:  # prp-inv
        yield Rule(f"{short(other)} is the inverse of {short(one)}", ((X, one, Y),), (Y, other, X))
    for predicate, kind in graph.pairs(RDFS.domain):  # prp-dom
        yield Rule(f"the domain of {short(predicate)} is {_name(graph, kind)}", ((X, predicate, Y),), (X, TYPE, kind))
    for predicate, kind in graph.pairs(RDFS.range):  # prp-rng
        yield from _ranged(graph, kind, predicate)
    for predicate, items in graph.pairs(OWL.propertyChainAxiom):  # prp-spo2
        if links := graph.members(items):
            nodes = [f"?x{i}" for i in range(len(links) + 1)]
            body = tuple((start, link, end) for link, (start, end) in zip(links, pairwise(nodes), strict=True))
            yield Rule(
                f"{' then '.join(map(short, links))} is {short(predicate)}", body, (nodes[0], predicate, nodes[-1])
            )
    for one, other in [*graph.pairs(OWL.propertyDisjointWith), *_each_pair(graph, OWL.AllDisjointProperties)]:
        yield never(f"{short(one)} and {short(other)} are disjoint", (X, one, Y), (X, other, Y))  # prp-pdw, prp-adp
    for node, predicate in graph.pairs(OWL.assertionProperty):  # prp-npa
        source, target = (
            graph.value(node, OWL.sourceIndividual),
            graph.value(node, OWL.targetIndividual, OWL.targetValue),
        )
        if source and target:
            yield never("the opposite is stated", (source, predicate, target))


def _characteristics(graph: Graph) -> Iterator[Rule]:
    for p, kind in graph.pairs(TYPE):
        if kind == OWL.SymmetricProperty:
            yield Rule(f"{short(p)} is symmetric", ((X, p, Y),), (Y, p, X))
        elif kind == OWL.TransitiveProperty:
            yield Rule(f"{short(p)} is transitive", ((X, p, Y), (Y, p, Z)), (X, p, Z))
        elif kind == OWL.AsymmetricProperty:
            yield never(f"{short(p)} is asymmetric", (X, p, Y), (Y, p, X))
        elif kind == OWL.IrreflexiveProperty:
            yield never(f"{short(p)} is irreflexive", (X, p, X))
        elif kind == OWL.FunctionalProperty:
            yield from _at_most(1, short(p), ((X, p, Y),))
        elif kind == OWL.InverseFunctionalProperty:
            yield from _at_most(1, f"that {short(p)} the same", ((Y, p, X),))
        elif kind == OWL.ObjectProperty and (p in HL or p in MY):
            yield never(f"{short(p)} relates individuals, not values", (X, p, Y), tests=((is_literal, (Y,)),))


def _keys(graph: Graph) -> Iterator[Rule]:
    for kind, items in graph.pairs(OWL.hasKey):  # prp-key
        if keys := graph.members(items):
            shared = [(one, key, f"?k{i}") for i, key in enumerate(keys) for one in (Y, Z)]
            reason = f"{' and '.join(map(short, keys))} identify a {_name(graph, kind)}"
            yield Rule(reason, (*shared, (Y, TYPE, kind), (Z, TYPE, kind)), (Y, SAME, Z), (_DISTINCT,))
