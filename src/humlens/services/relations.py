"""People, their relations, and any other statement."""

from collections import Counter
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from humlens.catalogue import documents, faces, statements
from humlens.catalogue.journal import tells_nothing
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.knowledge.user_knowledge import is_free
from humlens.model.statements import Person, Statement
from humlens.ontology.annotations import last_level
from humlens.ontology.terms import DOCUMENTS, HL, NAMED, TYPE, Triple, is_literal, literal, short, text_of, topic_of
from humlens.search import ordinary
from humlens.services import edits
from humlens.session import Session
from humlens.text import fold

if TYPE_CHECKING:
    from humlens.knowledge.user_knowledge import Knowledge
    from humlens.ontology.term_parser import TermParser


def listing(session: Session, about: str | None = None, *, inferred: bool = False) -> list[Statement]:
    from humlens.ontology.explanations import proof_in_words

    with session.db.read():
        known, parser = known_to(session), parser_for(session)
        number = None if about is None else _document_named(session, str(about), Right.METADATA)
        if number:
            rows = session.select(
                "DISTINCT d.id, predicate, object",
                tables="statements JOIN documents d ON d.n = document",
                where=f"document = ? AND {tells_nothing(session, 'object')}",
                values=[number],
                right=Right.METADATA,
            )
            return [Statement(id, short(predicate), short(value)) for id, predicate, value in rows]
        stated = statements.own(session.db, session.user.id)
    names = {
        subject: text_of(value) for subject, predicate, value in stated if predicate == HL.name and subject in NAMED
    }
    node = None if about is None else parser.individual(about)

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
            if fact[0] in names and node in (None, fact[0]) and known.reasoner.facts[fact] and _is_telling(fact, known):
                facts[fact] = proof_in_words(known.reasoner, fact)
    return [
        Statement(s, p, o, because)
        for fact, because in facts.items()
        if node in (None, fact[0], fact[2])
        for s, p, o in [words(fact)]
    ]


def people(session: Session) -> list[Person]:
    present = ordinary.present(session.scope())
    rows = session.select(
        "a.kind, a.value, a.document",
        tables="tags a JOIN documents d ON d.n = a.document",
        where=f"a.context = 'who' AND NOT a.removed AND {present.text}",
        values=present.values,
        then="ORDER BY a.id",
        right=Right.METADATA,
    )
    matches = session.select(
        "a.kind, t.path, a.document",
        tables=f"{faces.automatic_tags(session)} a JOIN terms t ON t.id = a.term JOIN documents d ON d.n = a.document",
        where=present.text,
        values=present.values,
    )
    people: dict[str, tuple[str, str]] = {}
    seen = set()
    for kind, value, document in chain(rows, matches):
        name = last_level("tag", value)
        people.setdefault(fold(name), (name, "person" if kind == "tag" else kind))
        seen.add((fold(name), document))
    known = known_to(session)
    with known.lock:
        for node, _, _ in known.reasoner.match(None, TYPE, HL.Person):
            for _, _, name in known.reasoner.match(node, HL.name, None):
                people.setdefault(fold(text_of(name)), (text_of(name), "person"))
    counts = Counter(key for key, _ in seen)
    return [Person(*people[key], counts[key]) for key in sorted(people, key=lambda key: (-counts[key], key))]


def known_to(session: Session) -> "Knowledge":
    from humlens.knowledge.user_knowledge import knowledge

    return knowledge(session.db, session.user.id)


def parser_for(session: Session) -> "TermParser":
    from humlens.ontology.term_parser import TermParser

    return TermParser(known_to(session).vocabulary)


def _document_named(session: Session, text: str, right: Right) -> int | None:
    with suppress(NotFoundError):
        return session.stack_parent(
            text_of(text).removeprefix(text_of(DOCUMENTS[""])) if text in DOCUMENTS else text, right
        )
    return None


def parse(
    session: Session, subject: str, property: str, value: str, *, of_documents: bool = True
) -> tuple[int | None, list[Triple], dict[str, str]]:
    parser = parser_for(session)
    predicate = parser.property(property)
    number = _document_named(session, subject, Right.ADD) if of_documents else None
    node = "" if number else parser.subject(subject, predicate)
    other = _document_named(session, value, Right.KNOW) if of_documents and not parser.takes_values(predicate) else None
    term = DOCUMENTS[documents.get(session.db, other).id] if other else parser.value(value, predicate)
    return number, [(node, predicate, term)], parser.names


def state(session: Session, document: int | None, triples: list[Triple], names: dict[str, str]) -> int | None:

    with edits.checked_change(session, [document] if document else []) as change:
        spelled = {fact[0] for fact in known_to(session).facts if fact[1] == HL.name}
        for node in names.keys() - spelled:
            statements.add(change, None, (node, HL.name, literal(names[node])))
        for triple in triples:
            if not is_free(triple, known_to(session).vocabulary):
                raise UsageError(
                    f"{short(topic_of(triple))} cannot be stated of a document this way. Use 'humlens annotate'."
                )
            statements.add(change, document, triple)
    return change.id


def retract(session: Session, document: int | None, triples: list[Triple]) -> int | None:
    with edits.change(session) as change:
        for triple in triples:
            sql = "SELECT author FROM statements WHERE document = ? AND predicate = ? AND object = ?"
            for author in session.db.column(sql, document, *triple[1:]) if document else [session.user.id]:
                if document and author != session.user.id:
                    session.require(Right.CHANGE, document)
                statements.remove(change, document, triple, author)
        if not change.id:
            raise NotFoundError(
                "That is not among the statements. What only follows goes with its cause: 'humlens "
                "statements --inferred' shows it."
            )
        statements.tidy_names(change, {term: "" for triple in triples for term in triple if term in NAMED})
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
