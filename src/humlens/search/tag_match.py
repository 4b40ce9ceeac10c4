"""Which tags a word means: those that spell it, and through the ontology those that name a kind of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from humlens.catalogue.tags import folded_path
from humlens.knowledge.user_knowledge import knowledge
from humlens.ontology import meaning
from humlens.ontology.annotations import AGENTS, Annotation
from humlens.ontology.explanations import proof_in_words
from humlens.ontology.terms import HL, NAMED, SAME, TYPE, Triple, local_name, named
from humlens.search.scope import Scope, Sql

_MANY = 5000


@dataclass
class TagMatch:
    """The value of a field, among the tags that meet the SQL condition `among`."""

    scope: Scope
    value: str
    among: str = "1"

    def __post_init__(self) -> None:
        self._known = knowledge(self.scope.db, self.scope.user.id)
        self._taxonomy = self._known.vocabulary.taxonomy
        self._concepts = self._taxonomy.named(self.value)
        self._kinds = self._taxonomy.below(*self._concepts)

    @cached_property
    def _individuals(self) -> dict[str, Triple]:
        """The named individuals that are the sought one or of its kind, each with the fact that says so."""
        if not self._known.facts:
            return {}
        with self._known.lock:
            facts = [fact for concept in self._concepts for fact in self._known.reasoner.match(None, TYPE, concept)]
            facts += self._known.reasoner.match(None, SAME, named(self.value))
        return {fact[0]: fact for fact in facts if fact[0] in NAMED}

    def condition(self) -> Sql:
        """Many documents are marked in a string of bytes: SQLite would sort them anew for each use of a list."""
        numbers = json.loads(f"[{','.join(self._documents())}]")
        if len(numbers) < _MANY:
            return Sql("d.n IN (SELECT value FROM json_each(?))", (json.dumps(numbers),))
        marks = bytearray(max(numbers) + 1)
        for number in numbers:
            marks[number] = 1
        return Sql("substr(?, d.n + 1, 1) IS x'01'", (bytes(marks),))

    def _documents(self) -> Iterator[str]:
        """The numbers of the documents with each tag that is meant, with commas between them."""
        folded = folded_path(self.value)
        words = [*self._taxonomy.words_for(self._kinds), *map(local_name, self._individuals)]
        levels = "SELECT term FROM term_levels WHERE level IN (SELECT value FROM json_each(?1))"
        spelled = "SELECT id FROM term_levels JOIN terms ON id = term WHERE level = ?2 AND instr(folded, ?3)"
        choices = [f"WHERE term IN ({levels} UNION {spelled})"]
        if not self._kinds.isdisjoint([*AGENTS.values(), HL.Event]):
            choices.append("INDEXED BY annotations_of_individuals WHERE (context = 'who' OR kind = 'event')")
        grouped = " UNION ALL ".join(
            f"SELECT term, context, kind, group_concat(document) AS documents FROM annotations {choice} "
            f"AND removed = 0 AND {self.among} GROUP BY term, removed, context, kind"
            for choice in choices
        )
        sql = f"SELECT path, folded, context, kind, documents FROM ({grouped}) CROSS JOIN terms ON id = term"
        for path, known, context, kind, documents in self.scope.db.run(
            sql, json.dumps(words), folded.split("/")[1], folded
        ):
            if folded in known or self._cause(Annotation(kind, path, context)):
                yield documents

    def _cause(self, annotation: Annotation) -> Triple | None:
        """The first thing that a tag states which makes it a match."""
        for fact in meaning.depicted("<>", annotation, self._taxonomy):
            if fact[1] == TYPE and (fact[2] in self._kinds or fact[0] in self._individuals):
                return fact if fact[2] in self._kinds else self._individuals[fact[0]]
        return None

    def reasons(self, annotation: Annotation) -> list[str]:
        """The steps from a tag to the sought word. There are none if it does not match."""
        start = f"It has the {annotation.kind} '{annotation.value}'."
        if folded_path(self.value) in folded_path(annotation.value):
            return [start]
        if not (cause := self._cause(annotation)):
            return []
        with self._known.lock:
            if cause in self._individuals.values():
                return [start, *proof_in_words(self._known.reasoner, cause)]
        names = [*map(self._taxonomy.name, self._taxonomy.path(cause[2], self._concepts))]
        return [
            start,
            f"So it depicts: {names[0]}.",
            *(f"{a.capitalize()} is a kind of {b}." for a, b in pairwise(names)),
        ]
