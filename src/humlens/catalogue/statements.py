"""Storing triples, and what one user knows because of them."""

import json

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change
from humlens.ontology.explanations import sentence
from humlens.ontology.terms import HL, NAMED, Triple

STEP = "statement"

_ONE = "author = ? AND coalesce(document, 0) = coalesce(?, 0) AND subject = ? AND predicate = ? AND object = ?"


def add(change: Change, document: int | None, triple: Triple, author: int | None = None) -> bool:
    """Returns whether the statement is new. One about a document has an empty subject."""
    author = author or change.author
    sql = "INSERT OR IGNORE INTO statements (author, document, subject, predicate, object) VALUES (?, ?, ?, ?, ?)"
    return _apply(change, "add", sql, author, document, triple)


def remove(change: Change, document: int | None, triple: Triple, author: int | None = None) -> bool:
    return _apply(change, "remove", f"DELETE FROM statements WHERE {_ONE}", author or change.author, document, triple)


def _apply(change: Change, action: str, sql: str, author: int, document: int | None, triple: Triple) -> bool:
    if not change.db.run(sql, author, document, *triple).rowcount:
        return False
    if document is None:
        change.db.run("INSERT OR REPLACE INTO statement_stamps VALUES (?, random())", author)
    names = (
        "SELECT object FROM statements WHERE author = ? AND coalesce(document, 0) = 0 AND subject = ? AND predicate = ?"
    )
    known = {term: change.db.column(names, change.author, term, HL.name) for term in triple if term in NAMED}
    summary = sentence(triple, lambda term: known[term])
    spellings = {term: literals[0] for term, literals in known.items() if literals}
    change.record(STEP, document, action, summary, {"triple": triple, "author": author, "names": spellings})
    return True


def tidy_names(change: Change, spellings: dict[str, str]) -> None:
    """Give each of some individuals its name while a statement mentions it, and take the name away once none does."""
    stated = own(change.db, change.author)
    about_documents = change.db.column(
        "SELECT object FROM statements WHERE author = ? AND document NOT NULL", change.author
    )
    mentioned = {*about_documents, *(term for triple in stated if triple[1] != HL.name for term in triple)}
    names = {triple[0]: triple for triple in stated if triple[1] == HL.name}
    for node, spelling in spellings.items():
        if node in mentioned and node not in names and spelling:
            add(change, None, (node, HL.name, spelling))
        elif node not in mentioned and node in names:
            remove(change, None, names[node])


def own(db: Database, user: int) -> list[Triple]:
    """A user's statements that are about no document."""
    sql = "SELECT subject, predicate, object FROM statements WHERE document IS NULL AND author = ? ORDER BY id"
    return [tuple(row) for row in db.run(sql, user)]


def mentioning(db: Database, user: int, term: str) -> list[tuple[int | None, Triple]]:
    """A user's statements that have a term as their subject or value, each with its document."""
    sql = "SELECT document, subject, predicate, object FROM statements WHERE author = ? AND ? IN (subject, object)"
    return [(document, tuple(triple)) for document, *triple in db.all(f"{sql} ORDER BY id", user, term)]


def documents_among(db: Database, documents: list[int]) -> list[int]:
    """Those about which anyone has stated something."""
    return db.column(f"SELECT DISTINCT document FROM statements WHERE document IN {JSON_LIST}", json.dumps(documents))
