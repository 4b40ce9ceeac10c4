"""Storing triples, and what one user knows because of them."""

from humlens.catalogue.database import Database
from humlens.catalogue.journal import Change
from humlens.ontology.explanations import sentence
from humlens.ontology.terms import HL, Triple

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
    summary = sentence(triple, lambda term: change.db.column(names, change.author, term, HL.name))
    change.record(STEP, document, action, summary, {"triple": triple, "author": author})
    return True


def own(db: Database, user: int) -> list[Triple]:
    """A user's statements that are about no document."""
    sql = "SELECT subject, predicate, object FROM statements WHERE document IS NULL AND author = ? ORDER BY id"
    return [tuple(row) for row in db.run(sql, user)]
