"""The concepts that tags can name: their words, and which include which."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from humlens.ontology.owl import subclasses
from humlens.ontology.terms import HL, OWL, RDFS, SKOS, TYPE, Graph, local_name, text_of
from humlens.text import fold

ROOTS = (HL.TangibleThing, HL.Scenery, HL.Event)


@dataclass(frozen=True)
class Concept:
    """A branch of the taxonomy. `own` marks one that the user added or imported."""

    iri: str
    name: str
    synonyms: list[str]
    own: bool
    children: "list[Concept]"


class Taxonomy:
    """`graph` holds the shipped vocabulary and `own`, a user's. Every class or SKOS concept of the latter counts."""

    def __init__(self, graph: Graph, own: Graph) -> None:
        self._graph = graph
        self._parents: dict[str, list[str]] = defaultdict(list)
        self._children: dict[str, list[str]] = defaultdict(list)
        for part, whole in subclasses(graph):
            self._parents[part].append(whole)
            self._children[whole].append(part)
        declared = [node for node, kind in own.pairs(TYPE) if kind in (OWL.Class, RDFS.Class, SKOS.Concept)]
        declared += [node for pair in subclasses(own) for node in pair]
        self._own = {node for node in declared if node[0] == "<" and node not in HL and node not in OWL}
        self.concepts = {node for node in self.below(*ROOTS) if node in HL} | self._own
        self._by_word: dict[str, list[str]] = defaultdict(list)
        words = [(fold(word), concept) for concept in sorted(self.concepts) for word in self.words(concept)]
        for word, concept in words:
            self._by_word[word].append(concept)
        for word, concept in words:
            self._by_word.setdefault(_plural(word), [concept])

    def words(self, concept: str) -> list[str]:
        """Its name, followed by its synonyms."""
        labels = sorted(
            self._graph.values(concept, SKOS.prefLabel, RDFS.label), key=lambda term: not term.endswith(('"', "@en"))
        )
        names = [text_of(label) for label in labels] or [
            re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", local_name(concept)).lower()
        ]
        return list(
            dict.fromkeys([*names, *map(text_of, self._graph.values(concept, SKOS.altLabel, SKOS.hiddenLabel))])
        )

    def name(self, concept: str) -> str:
        return self.words(concept)[0]

    def named(self, word: str) -> list[str]:
        """The concepts that a word or its singular names."""
        return self._by_word.get(fold(word), [])

    def words_for(self, concepts: set[str]) -> list[str]:
        """Every folded word that names one of some concepts."""
        return [word for word, named in self._by_word.items() if not concepts.isdisjoint(named)]

    def below(self, *concepts: str) -> set[str]:
        """The concepts and all that they include."""
        return _reach(self._children, concepts)

    def above(self, *concepts: str) -> set[str]:
        return _reach(self._parents, concepts)

    def path(self, concept: str, goals: list[str]) -> list[str]:
        """The shortest way up from a concept to one of some that include it."""
        ways = {concept: [concept]}
        for node in (waiting := [concept]):
            new = {parent: [*ways[node], parent] for parent in self._parents.get(node, ()) if parent not in ways}
            ways |= new
            waiting += new
        return [node for node in next(ways[node] for node in waiting if node in goals) if node in self.concepts]

    def tree(self) -> list[Concept]:
        """A concept with several parents stands under each, and with its own branches under the first."""
        seen: set[str] = set()

        def branch(concept: str, depth: int) -> Concept:
            first = concept not in seen and depth < 50
            seen.add(concept)
            inner = self._named_children(concept) if first else []
            children = [branch(child, depth + 1) for child in sorted(inner, key=self.name)]
            name, *synonyms = self.words(concept)
            return Concept(concept[1:-1], name, synonyms, concept in self._own, children)

        tops = [*ROOTS, *sorted(self._own, key=lambda node: (len(self.above(node)), self.name(node)))]
        return [branch(top, 0) for top in tops if top not in seen]

    def _named_children(self, concept: str) -> set[str]:
        children = set(self._children.get(concept, ()))
        children |= {inner for child in children - self.concepts for inner in self._children.get(child, ())}
        return {
            child
            for child in children & self.concepts - {concept}
            if child in self._own or child not in self._parents.get(concept, ())
        }


def _reach(edges: dict[str, list[str]], starts: Iterable[str]) -> set[str]:
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        new = set(edges.get(waiting.pop(), ())) - reached
        reached |= new
        waiting += new
    return reached


def _plural(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "x", "ch", "sh")) else f"{word}s"
