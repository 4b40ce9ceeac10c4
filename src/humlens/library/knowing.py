"""People, their relations, and any other statement."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from humlens.catalogue import rights
from humlens.catalogue.journal import Change, tells_nothing
from humlens.catalogue.rights import Right, listed
from humlens.errors import NotFoundError, UsageError
from humlens.knowledge.user_knowledge import is_free
from humlens.library.tagging import Tagging
from humlens.model.statements import Person, Statement
from humlens.ontology.terms import (
    DOCUMENTS,
    HL,
    NAMED,
    TYPE,
    Triple,
    is_literal,
    literal,
    short,
    text_of,
    topic_of,
)
from humlens.text import fold

if TYPE_CHECKING:
    from humlens.knowledge.user_knowledge import Knowledge
    from humlens.ontology.term_parser import TermParser


class Knowing(Tagging):
    """Statements about a document are part of its metadata. All others are seen by their author alone."""

    def relate(self, name: str, property: str, other: str) -> int | None:
        """State a relation between people or other named things: `relate("Ann", "isMother", "Bob")`."""
        return self._state(*self._worded(name, property, other, documents=False))

    def unrelate(self, name: str, property: str, other: str) -> int | None:
        """Remove a relation, and with it all that followed."""
        return self._retract(*self._worded(name, property, other, documents=False)[:2])

    def state(self, subject: str, property: str, value: str) -> int | None:
        """State anything. Each part is a word, such as `Rex`, `a` and `dog`, or a term as Turtle writes it.

        The subject may be a document. What contradicts the ontology is refused with the reason.
        """
        return self._state(*self._worded(str(subject), property, str(value)))

    def retract(self, subject: str, property: str, value: str) -> int | None:
        """Remove a statement, and with it all that followed."""
        return self._retract(*self._worded(str(subject), property, str(value))[:2])

    def statements(self, about: str | None = None, *, inferred: bool = False) -> list[Statement]:
        """The user's statements, or those about one name or document. `inferred` adds what follows from them."""
        from humlens.catalogue import statements
        from humlens.ontology.explanations import proof_in_words

        with self.db.read():
            known, wording = self._knowledge(), self._wording()
            if about is not None and (number := self._document_named(str(about), Right.METADATA)):
                rows = self.db.all(
                    "SELECT DISTINCT d.id, predicate, object FROM statements JOIN documents d ON d.n = document "
                    f"WHERE document = ? AND {tells_nothing(self.user, 'object')}",
                    number,
                )
                return [Statement(id, short(predicate), short(value)) for id, predicate, value in rows]
            stated = statements.own(self.db, self.user.id)
        names = {
            subject: text_of(value) for subject, predicate, value in stated if predicate == HL.name and subject in NAMED
        }
        node = None if about is None else wording.individual(about)

        def words(triple: Triple) -> list[str]:
            return [
                names.get(term) or (short(term).removeprefix("hl:") if i == 1 else _exactly(term))
                for i, term in enumerate(triple)
            ]

        with known.lock:
            facts: dict[Triple, list[str]] = {
                triple: [] for triple in stated if not (triple[0] in names and triple[1] == HL.name)
            }
            for fact in known.reasoner.facts if inferred else ():
                if (
                    fact[0] in names
                    and node in (None, fact[0])
                    and known.reasoner.facts[fact]
                    and _is_telling(fact, known)
                ):
                    facts[fact] = proof_in_words(known.reasoner, fact)
        return [
            Statement(s, p, o, because)
            for fact, because in facts.items()
            if node in (None, fact[0], fact[2])
            for s, p, o in [words(fact)]
        ]

    def people(self) -> list[Person]:
        """The people, groups and organisations in the documents and relations, the most depicted first."""
        rows = self.db.all(
            "SELECT a.kind, a.value, a.document FROM tags a JOIN documents d ON d.n = a.document "
            f"WHERE a.context = 'who' AND NOT a.removed AND {listed(self.user, Right.METADATA)} ORDER BY a.id"
        )
        people: dict[str, tuple[str, str]] = {}
        seen = set()
        for kind, value, document in rows:
            name = value.rstrip("/ ").rpartition("/")[2].strip()
            people.setdefault(fold(name), (name, "person" if kind == "tag" else kind))
            seen.add((fold(name), document))
        known = self._knowledge()
        with known.lock:
            for node, _, _ in known.reasoner.match(None, TYPE, HL.Person):
                for _, _, name in known.reasoner.match(node, HL.name, None):
                    people.setdefault(fold(text_of(name)), (text_of(name), "person"))
        counts = Counter(key for key, _ in seen)
        return [Person(*people[key], counts[key]) for key in sorted(people, key=lambda key: (-counts[key], key))]

    def _knowledge(self) -> "Knowledge":
        from humlens.knowledge.user_knowledge import knowledge

        return knowledge(self.db, self.user.id)

    def _wording(self) -> "TermParser":
        from humlens.ontology.term_parser import TermParser

        return TermParser(self._knowledge().vocabulary)

    def _document_named(self, text: str, right: Right) -> int | None:
        with suppress(NotFoundError):
            return self._lead(text_of(text).removeprefix(text_of(DOCUMENTS[""])) if text in DOCUMENTS else text, right)
        return None

    def _worded(
        self, subject: str, property: str, value: str, *, documents: bool = True
    ) -> tuple[int | None, list[Triple], dict[str, str]]:
        wording = self._wording()
        predicate = wording.property(property)
        number = self._document_named(subject, Right.ADD) if documents else None
        node = "" if number else wording.subject(subject, predicate)
        other = self._document_named(value, Right.KNOW) if documents and not wording.takes_values(predicate) else None
        term = (
            DOCUMENTS[self.db.value("SELECT id FROM documents WHERE n = ?", other)]
            if other
            else wording.value(value, predicate)
        )
        return number, [(node, predicate, term)], wording.names

    def _state(self, document: int | None, triples: list[Triple], names: dict[str, str]) -> int | None:
        from humlens.catalogue import statements

        with self._changing([document] if document else []) as change:
            spelled = {fact[0] for fact in self._knowledge().facts if fact[1] == HL.name}
            for node in names.keys() - spelled:
                statements.add(change, None, (node, HL.name, literal(names[node])))
            for triple in triples:
                if not is_free(triple, self._knowledge().vocabulary):
                    raise UsageError(
                        f"{short(topic_of(triple))} cannot be stated of a document this way. Use 'humlens annotate'."
                    )
                statements.add(change, document, triple)
        return change.id

    def _retract(self, document: int | None, triples: Iterable[Triple]) -> int | None:
        from humlens.catalogue import documents, statements

        with self.db.write():
            change = Change(self.db, self.user.id)
            for triple in triples:
                sql = "SELECT author FROM statements WHERE document = ? AND predicate = ? AND object = ?"
                for author in self.db.column(sql, document, *triple[1:]) if document else [self.user.id]:
                    if document and author != self.user.id:
                        rights.require(self.db, self.user, Right.CHANGE, document)
                    statements.remove(change, document, triple, author)
            if not change.id:
                raise NotFoundError(
                    "That is not among the statements. What only follows goes with its cause: 'humlens "
                    "statements --inferred' shows it."
                )
            if document:
                documents.refresh(self.db, document)
            left = statements.own(self.db, self.user.id)
            used = {term for triple in left if triple[1] != HL.name for term in triple}
            for triple in left:
                if triple[1] == HL.name and triple[0] in NAMED and triple[0] not in used:
                    statements.remove(change, None, triple)
            return change.id


def _exactly(term: str) -> str:
    return term if is_literal(term) else short(term)


def _is_telling(fact: Triple, known: "Knowledge") -> bool:
    """Leaves out the same in other standards' words, and what is true of nearly everything."""
    if fact[1] == TYPE:
        return fact[2] in known.vocabulary.taxonomy.concepts - {HL.TangibleThing, HL.Agent}
    return (
        fact[0] != fact[2]
        and fact[2] in NAMED
        and not short(fact[1]).startswith(("dig35:", "mpeg7:", "ma:"))
        and "contradicts" not in fact[1]
    )
