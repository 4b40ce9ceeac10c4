"""A user's own concepts, properties and rules. They hold for that user alone."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from humlens.errors import NotFoundError, UsageError
from humlens.library.knowing import Knowing
from humlens.ontology.terms import (
    HL,
    OWL,
    RDFS,
    SAME,
    SKOS,
    TYPE,
    literal,
    short,
    text_of,
)
from humlens.text import clean_name, fold, readable

if TYPE_CHECKING:
    from humlens.ontology.taxonomy import Concept


class Extending(Knowing):
    def taxonomy(self) -> "list[Concept]":
        """The concepts as a tree, with the user's own."""
        return self._knowledge().vocabulary.taxonomy.tree()

    def add_concept(self, name: str, *parents: str, synonyms: Sequence[str] = ()) -> int | None:
        """Add a concept below others, or give one that is known more parents or synonyms."""
        from humlens.ontology.term_parser import coined

        wording, taxonomy, name = self._wording(), self._knowledge().vocabulary.taxonomy, clean_name(name, "concept")
        node = next((one for one in taxonomy.named(name) if fold(taxonomy.name(one)) == fold(name)), None)
        triples = []
        if not node:
            node, parents = coined(name, capital=True), parents or ("hl:TangibleThing",)
            triples = [(node, TYPE, OWL.Class), (node, RDFS.label, literal(name))]
        triples += [(node, RDFS.subClassOf, wording.concept(parent)) for parent in parents]
        triples += [(node, SKOS.altLabel, literal(clean_name(word, "synonym"))) for word in synonyms]
        return self._state(None, triples, {})

    def remove_concept(self, name: str) -> int | None:
        """Remove the user's statements about a concept. Tags that name it stay as free tags."""
        return self._forget_term(self._wording().concept(name))

    def properties(self) -> list[dict[str, Any]]:
        """The properties that can be stated of people and things, with what their values are."""
        vocabulary, wording = self._knowledge().vocabulary, self._wording()
        graph, individuals = vocabulary.graph, vocabulary.taxonomy.concepts
        about = {node for node, kind in graph.pairs(RDFS.domain) if kind in individuals}
        for _ in range(5):  # as deep as the shipped hierarchy of properties
            about |= {node for node, other in graph.pairs(RDFS.subPropertyOf) if other in about}
            about |= {other for node, other in graph.pairs(OWL.inverseOf) if node in about}
        own = {triple[0] for triple in vocabulary.axioms}
        return [
            {
                "name": short(term).removeprefix("hl:"),
                "parents": [short(other).removeprefix("hl:") for other in graph.values(term, RDFS.subPropertyOf)],
                "takes": "value" if wording.takes_values(term) else "name",
                "own": term in own,
            }
            for term in vocabulary.properties
            if term in about or term in own or term in (SAME, OWL.differentFrom)
        ]

    def add_property(
        self,
        name: str,
        *parents: str,
        inverse: str | None = None,
        traits: Sequence[str] = (),
        values: str | None = None,
    ) -> int | None:
        """Add a property between individuals, or with `values` such as `xsd:integer` one that takes those.

        `traits` are among symmetric, asymmetric, transitive, irreflexive and functional.
        """
        from humlens.ontology.term_parser import coined

        wording, node = self._wording(), coined(name, capital=False)
        if unknown := set(traits) - {"symmetric", "asymmetric", "transitive", "irreflexive", "functional"}:
            raise UsageError(
                "A property can be symmetric, asymmetric, transitive, irreflexive or functional, not "
                f"{unknown.pop()!a}."
            )
        triples = [(node, TYPE, OWL.DatatypeProperty if values else OWL.ObjectProperty)]
        triples += [(node, TYPE, OWL[f"{trait.title()}Property"]) for trait in traits]
        triples += [(node, RDFS.subPropertyOf, wording.property(parent)) for parent in parents]
        triples += [(node, RDFS.range, wording.concept(values))] if values else []
        if inverse:
            other = coined(inverse, capital=False)
            with suppress(UsageError):
                other = wording.property(inverse)
            triples.append((node, OWL.inverseOf, other))
        return self._state(None, triples, {})

    def remove_property(self, name: str) -> int | None:
        """Remove the user's statements about a property, and those of them that use it."""
        return self._forget_term(self._wording().property(name))

    def rules(self) -> list[str]:
        """The user's rules."""
        return [text_of(text) for _, predicate, text in self._knowledge().vocabulary.axioms if predicate == HL.ruleText]

    def add_rule(self, rule: str) -> int | None:
        """Add a rule such as `hl:isParent(?p, ?a) ^ hl:isParent(?p, ?b) ^ (?a != ?b) -> hl:isSibling(?a, ?b)`."""
        from humlens.ontology.meaning import digest
        from humlens.ontology.rules import parse_rule
        from humlens.ontology.terms import MY

        parse_rule(rule := " ".join(readable(rule).split()))
        node = MY[f"rule-{digest(rule)}"]
        return self._state(None, [(node, TYPE, HL.Rule), (node, HL.ruleText, literal(rule))], {})

    def remove_rule(self, rule: str) -> int | None:
        """Remove a rule, given as `rules` lists it, and all that followed from it."""
        for node, predicate, text in self._knowledge().vocabulary.axioms:
            if predicate == HL.ruleText and text_of(text).split() == rule.split():
                return self._forget_term(node)
        raise NotFoundError("You have no such rule. 'humlens rule list' shows yours.")

    def _forget_term(self, term: str) -> int | None:
        from humlens.catalogue import statements

        own = statements.own(self.db, self.user.id)
        if not (doomed := [triple for triple in own if term in triple]):
            raise NotFoundError(f"{short(term)} is built in, and you have stated nothing about it.")
        for _, _, value in doomed:  # with the restrictions and lists that hang on them
            doomed += (
                [triple for triple in own if triple[0] == value and triple not in doomed] if value[0] == "_" else []
            )
        return self._retract(None, doomed)
