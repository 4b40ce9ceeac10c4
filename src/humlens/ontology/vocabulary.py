"""The shipped ontology together with one user's additions to it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from pathlib import Path

from humlens.ontology import owl
from humlens.ontology.reasoner import Rule, is_variable
from humlens.ontology.rules import compile_rules
from humlens.ontology.syntax import parse
from humlens.ontology.taxonomy import Taxonomy
from humlens.ontology.terms import HL, OWL, RDF, RDFS, SAME, SKOS, SWRL, TYPE, Graph, Triple, topic_of

FOLDER = Path(__file__).with_name("model")
_PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty, RDF.Property)


def files() -> list[Path]:
    """The modules of the model, and the mappings to other standards."""
    return sorted(FOLDER.glob("*.ttl"))


@cache
def shipped() -> tuple[Triple, ...]:
    return tuple(parse(b"\n".join(file.read_bytes() for file in files())))


@cache
def _shipped_rules() -> tuple[Rule, ...]:
    graph = Graph(shipped())
    return (*owl.EQUALITY, *owl.compile_axioms(graph), *compile_rules(graph))


def is_axiom(triple: Triple) -> bool:
    """Whether a triple is about the vocabulary, and not about individuals."""
    key = topic_of(triple)
    if key in (SAME, OWL.differentFrom, OWL.NamedIndividual, OWL.Thing, OWL.Nothing, RDFS.comment):
        return False
    reserved = any(key in namespace for namespace in (RDF, RDFS, OWL, SKOS, SWRL))
    return reserved or key in (HL.ruleText, HL.fileTag) or key.startswith("<http://www.w3.org/2001/XMLSchema#")


class Vocabulary:
    """Each part is worked out when it is first needed, since a filter needs only the taxonomy."""

    def __init__(self, axioms: Collection[Triple] = ()) -> None:
        self.axioms = axioms
        self._own = Graph(axioms)
        self.graph = Graph([*shipped(), *axioms])

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy(self.graph, self._own)

    @cached_property
    def own_rules(self) -> list[Rule]:
        return [*owl.compile_axioms(self._own), *compile_rules(self._own)]

    @cached_property
    def rules(self) -> list[Rule]:
        return [*_shipped_rules(), *self.own_rules]

    @cached_property
    def facts(self) -> list[Triple]:
        """What the user's axioms state about individuals."""
        return [triple for triple in owl.stated_by(self._own) if not is_axiom(triple)]

    @cached_property
    def properties(self) -> list[str]:
        declared = [
            node
            for node, kind in self.graph.pairs(TYPE)
            if kind in _PROPERTIES or (kind in OWL and kind.endswith("Property>"))
        ]
        related = self.graph.pairs(RDFS.subPropertyOf, OWL.inverseOf, OWL.equivalentProperty)
        return list(dict.fromkeys([*declared, *(node for pair in related for node in pair), SAME, OWL.differentFrom]))

    @cached_property
    def classes(self) -> set[str]:
        return self.taxonomy.concepts | {node for node, kind in self.graph.pairs(TYPE) if kind == OWL.Class}

    @cached_property
    def built_in(self) -> set[str]:
        """The shipped classes and properties that descriptions of documents use."""
        return {subject for subject, predicate, _ in shipped() if predicate == TYPE} - self.taxonomy.concepts

    @cached_property
    def clashing(self) -> set[str]:
        """What the shipped constraints can refuse in a description."""
        return {*self.taxonomy.concepts, *self.taxonomy.below(HL.Document), HL.depictedItem, HL.depictedEvent, HL.name}

    def inferring(self, stated: set[str]) -> list[Rule]:
        """The rules that can add a fact, if `stated` are the only terms of other standards that anyone states.

        An equivalent that only ever repeats our own term has nothing to give back, so a query in our terms
        spares the graph every other standard's.
        """
        sources = Counter(topic_of(rule.head) for rule in self.rules)
        pairs = self.graph.pairs(OWL.equivalentClass, OWL.equivalentProperty)
        echoes = {(theirs, ours) for theirs, ours in pairs if ours in HL and theirs not in HL and sources[theirs] == 1}
        stated = {*stated, *(term for triple in self.axioms for term in triple)}
        return [
            rule
            for rule in self.rules
            if not owl.is_contradiction(rule.head)
            and (
                len(rule.body) > 1
                or topic_of(rule.body[0]) in stated
                or (topic_of(rule.body[0]), topic_of(rule.head)) not in echoes
            )
        ]

    def relevant(self, keys: Iterable[str], rules: Iterable[Rule]) -> set[str]:
        """Some classes and properties, and all from which the rules could infer them."""
        sources: dict[str, list[str]] = defaultdict(list)
        for rule in rules:
            sources[topic_of(rule.head)] += map(topic_of, rule.body)
        found = {*keys, SAME}
        waiting = list(found)
        while waiting:
            new = {key for key in sources.get(waiting.pop(), ()) if not is_variable(key)} - found
            found |= new
            waiting += new
        return found

    def needed(self, relevant: set[str], keys: Iterable[str]) -> set[str]:
        """What of `relevant` must be read from documents.

        Their descriptions state the class of every node, so the shipped domains and ranges add nothing to them.
        """
        telling = [rule for rule in _shipped_rules() if not rule.reason.startswith(("the domain of", "the range of"))]
        asked = [topic_of(atom) for rule in self.own_rules if topic_of(rule.head) in relevant for atom in rule.body]
        return self.relevant([*keys, *asked], [*telling, *self.own_rules])
