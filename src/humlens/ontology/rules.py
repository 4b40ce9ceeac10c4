"""Users' rules: SWRL as text in the manner of the dissertation's fragment 4.8, or as Protégé saves it."""

import operator
import re
from collections.abc import Iterator
from functools import partial

from humlens import limits
from humlens.errors import UsageError
from humlens.ontology.datatypes import holds
from humlens.ontology.owl import never
from humlens.ontology.reasoner import Rule, Test, is_variable
from humlens.ontology.syntax import TERM, parse_term
from humlens.ontology.terms import HL, OWL, RDFS, SAME, SWRL, TYPE, Graph, Triple, local_name, text_of

_COMPARISONS = {
    ("=", "equal"): operator.eq,
    ("!=", "notEqual"): operator.ne,
    ("<", "lessThan"): operator.lt,
    ("<=", "lessThanOrEqual"): operator.le,
    (">", "greaterThan"): operator.gt,
    (">=", "greaterThanOrEqual"): operator.ge,
}
_TESTS = {name: partial(holds, relation) for names, relation in _COMPARISONS.items() for name in names}
_WORDS = {"sameAs": SAME, "differentFrom": OWL.differentFrom}
_ARGUMENT = rf"\?\w+|{TERM}"
_ATOM = re.compile(
    rf"\s*(?:(?P<name>{TERM}|sameAs|differentFrom)\s*\(\s*(?P<first>{_ARGUMENT})\s*(?:,\s*(?P<second>{_ARGUMENT})\s*)?\)"
    rf"|\(?\s*(?P<left>{_ARGUMENT})\s*(?P<sign>[!<>]?=|<|>)\s*(?P<right>{_ARGUMENT})\s*\)?)"
    r"\s*(?P<joint>[\^∧,]|->|=>|⇒|→|$)"
)
Atom = Triple | Test


def compile_rules(graph: Graph) -> Iterator[Rule]:
    for node, text in graph.pairs(HL.ruleText):
        yield from parse_rule(text_of(text), graph.text(node, RDFS.comment))
    for node, body in graph.pairs(SWRL.body):
        sides = [
            [_swrl_atom(graph, atom) for atom in graph.members(side)] for side in (body, graph.value(node, SWRL.head))
        ]
        yield from _rules("of an imported rule", *sides)


def parse_rule(text: str, reason: str = "") -> list[Rule]:
    """`hl:Dog(?x) ^ hl:ownedBy(?x, ?y) -> my:Pet(?x)`. With nothing after the arrow, the left side is forbidden."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise UsageError(f"A rule may have at most {limits.QUERY_CHARACTERS:,} characters.")
    sides: list[list[Atom]] = [[]]
    text, start = text.strip(), 0
    while start < len(text):
        if not (found := _ATOM.match(text, start)):
            raise UsageError(
                f"The rule cannot be read from '{text[start : start + 40]}'. Write A(?x) ^ p(?x, ?y) -> B(?y)."
            )
        sides[-1].append(_text_atom(found))
        sides += [[]] if found["joint"] in ("->", "=>", "⇒", "→") else []
        start = found.end()
    if len(sides) != 2:
        raise UsageError("A rule needs one arrow (->) between its conditions and its conclusions.")
    return _rules(reason or f"of the rule {text}", *sides)


def _text_atom(found: re.Match[str]) -> Atom:
    parts = (found["left"], found["right"]) if found["sign"] else (found["first"], found["second"])
    terms = tuple(part if is_variable(part) else parse_term(part) for part in parts if part)
    if found["sign"] or found["name"].startswith("swrlb:"):
        return _test(found["sign"] or found["name"][6:], terms)
    name = _WORDS.get(found["name"]) or parse_term(found["name"])
    return (terms[0], name, terms[1]) if len(terms) == 2 else (terms[0], TYPE, name)


def _swrl_atom(graph: Graph, node: str) -> Atom:
    def argument(term: str) -> str:
        return f"?{term}" if SWRL.Variable in graph.values(term, TYPE) else term

    if builtin := graph.value(node, SWRL.builtin):
        return _test(local_name(builtin), tuple(map(argument, graph.members(graph.value(node, SWRL.arguments)))))
    kinds = {SWRL.SameIndividualAtom: SAME, SWRL.DifferentIndividualsAtom: OWL.differentFrom}
    predicate = graph.value(node, SWRL.propertyPredicate) or kinds.get(graph.value(node, TYPE), TYPE)
    value = graph.value(node, SWRL.classPredicate) or argument(graph.value(node, SWRL.argument2))
    atom = argument(graph.value(node, SWRL.argument1)), predicate, value
    if not all(atom):
        raise UsageError("A rule's atoms must be classes, properties or comparisons.")
    return atom


def _test(name: str, terms: tuple[str, ...]) -> Test:
    if name not in _TESTS or len(terms) != 2:
        raise UsageError(
            f"A rule can compare two values with {', '.join(name for _, name in _COMPARISONS)}, not {name}."
        )
    return _TESTS[name], terms


def _rules(reason: str, conditions: list[Atom], conclusions: list[Atom]) -> list[Rule]:
    body, heads = ([atom for atom in side if len(atom) == 3] for side in (conditions, conclusions))
    tests = []
    for test in (atom for atom in conditions if len(atom) == 2):
        if test[0] in (_TESTS["="], _TESTS["equal"]) and all(map(is_variable, test[1])) and _joins(body, *test[1]):
            # One variable for both lets an index find the pairs, where a test would try them all.
            alias = {test[1][0]: test[1][1]}
            renamed = [(alias.get(s, s), p, alias.get(o, o)) for s, p, o in (*body, *heads)]
            others: list[Atom] = [
                (t[0], tuple(alias.get(v, v) for v in t[1])) for t in conditions if len(t) == 2 and t is not test
            ]
            return _rules(reason, [*renamed[: len(body)], *others], [*renamed[len(body) :]])
        tests.append(test)
    if not 0 < len(body) <= limits.RULE_ATOMS or len(heads) < len(conclusions):
        raise UsageError(
            f"A rule needs 1 to {limits.RULE_ATOMS} classes and properties as conditions, and cannot conclude "
            "a comparison."
        )
    if any(p == TYPE and is_variable(o) for _, p, o in (*body, *heads)):
        raise UsageError("A rule must name its classes: write hl:Dog(?x).")
    bound = {term for atom in body for term in atom}
    for term in (term for terms in (*heads, *(test[1] for test in tests)) for term in terms):
        if is_variable(term) and term not in bound:
            raise UsageError(f"The rule's variable {term} is in none of its conditions.")
    return [Rule(reason, tuple(body), head, tuple(tests)) for head in heads] or [
        never(reason, *body, tests=tuple(tests))
    ]


def _joins(body: list[Triple], *variables: str) -> bool:
    return all(any(variable in atom for atom in body) for variable in variables)
