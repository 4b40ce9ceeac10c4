"""Which tags a word means: those that spell it, and through the ontology those that name a kind of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from humlens.catalogue.faces import automatic_tags
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import first_levels, folded_path, pattern_for
from humlens.knowledge.user_knowledge import knowledge
from humlens.ontology import meaning
from humlens.ontology.annotations import AGENTS, Annotation, last_level
from humlens.ontology.explanations import proof_in_words
from humlens.ontology.terms import HL, NAMED, SAME, TYPE, Triple, local_name, named
from humlens.search.scope import Scope, Sql
from humlens.text import fold, words

_MANY = 5000


@dataclass
class TagMatch:
    """The value of a field, among the tags that meet the SQL condition `among`."""

    scope: Scope
    value: str
    among: str = "1"
    parts_of_names: bool = False

    def __post_init__(self) -> None:
        self._known = knowledge(self.scope.db, self.scope.user.id)
        self._pattern = pattern_for(self.value)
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
        names = [*self._taxonomy.words_for(self._kinds), *map(local_name, self._individuals), *first_levels(self.value)]
        levels = "SELECT term FROM term_levels WHERE level IN (SELECT value FROM json_each(?1))"
        choices = [f"WHERE term IN ({levels} UNION SELECT value FROM json_each(?2))"]
        if not self._kinds.isdisjoint([*AGENTS.values(), HL.Event]):
            choices.append("INDEXED BY annotations_of_individuals WHERE (context = 'who' OR kind = 'event')")
        grouped = " UNION ALL ".join(
            f"SELECT term, context, kind, group_concat(document) AS documents FROM annotations {choice} "
            f"AND removed = 0 AND {self.among} GROUP BY term, removed, context, kind"
            for choice in choices
        )
        grouped += (
            f" UNION ALL SELECT term, context, kind, group_concat(document) FROM {automatic_tags(self.scope)} "
            f"WHERE {self.among} GROUP BY term"
        )
        sql = f"SELECT term, path, folded, context, kind, documents FROM ({grouped}) CROSS JOIN terms ON id = term"
        rows = self.scope.db.run(sql, json.dumps(names), json.dumps([*self._longer_names]))
        for term, path, folded, context, kind, documents in rows:
            is_namesake = context == "who" and term in self._longer_names
            if self._pattern.search(folded) or is_namesake or self._cause(Annotation(kind, path, context)):
                yield documents

    @cached_property
    def _longer_names(self) -> dict[int, str]:
        """The terms whose name holds the sought words, as Tom Hill does Tom, unless someone has just that name."""
        sought = words(self.value)
        if not (self.parts_of_names and sought) or self._is_someones_name():
            return {}
        rows = self.scope.db.all("SELECT id, path FROM terms WHERE instr(folded, ?)", max(sought, key=len))
        return {term: path for term, path in rows if set(sought) <= set(words(last_level("tag", path)))}

    def _is_someones_name(self) -> bool:
        named_so = self.scope.select(
            "1",
            tables="term_levels l CROSS JOIN annotations a USING (term) CROSS JOIN documents d ON d.n = a.document",
            where="l.level = ? AND a.removed = 0 AND a.context = 'who'",
            values=[fold(self.value)],
            right=Right.METADATA,
        )
        return bool(named_so.value())

    def _cause(self, annotation: Annotation) -> Triple | None:
        """The first thing that a tag states which makes it a match."""
        for fact in meaning.depicted("<>", annotation, self._taxonomy):
            if fact[1] == TYPE and (fact[2] in self._kinds or fact[0] in self._individuals):
                return fact if fact[2] in self._kinds else self._individuals[fact[0]]
        return None

    def reasons(self, annotation: Annotation) -> list[str]:
        """The steps from a tag to the sought word. There are none if it does not match."""
        start = f"It has the {annotation.kind} '{annotation.value}'."
        is_namesake = annotation.context == "who" and annotation.path in self._longer_names.values()
        if is_namesake or self._pattern.search(folded_path(annotation.path)):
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
