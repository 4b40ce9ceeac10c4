"""Trained queries that are kept under a name. Each is its author's alone."""

import sqlite3

from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right, permits
from humlens.errors import NotFoundError
from humlens.model.collections import SavedConcept
from humlens.model.users import User
from humlens.text import fold, suggestion


def concepts_of(db: Database, user: User) -> list[SavedConcept]:
    judged = (
        "SELECT d.id FROM judgements j JOIN documents d ON d.n = j.document "
        f"WHERE j.concept = ? AND j.relevant = ? AND {permits(user, Right.CONTENT)} ORDER BY j.rowid"
    )
    rows = db.all("SELECT id, name, space, learner FROM saved_concepts WHERE author = ? ORDER BY key", user.id)
    return [
        SavedConcept(name, space, learner, db.column(judged, concept, True), db.column(judged, concept, False))
        for concept, name, space, learner in rows
    ]


def lookup(db: Database, user: User, name: str) -> sqlite3.Row:
    row: sqlite3.Row | None = db.one("SELECT * FROM saved_concepts WHERE author = ? AND key = ?", user.id, fold(name))
    if not row:
        known = [concept.name for concept in concepts_of(db, user)]
        hint = suggestion(name, known) if known else "'humlens concept save' makes one."
        raise NotFoundError(f"There is no saved concept '{name}'. {hint}")
    return row


def judgements(db: Database, user: User, concept: int) -> list[sqlite3.Row]:
    """Rows of document, PNG and relevance, without the documents that the user may no longer see."""
    return db.all(
        "SELECT j.document, j.png, j.relevant FROM judgements j LEFT JOIN documents d ON d.n = j.document "
        f"WHERE j.concept = ? AND (j.document IS NULL OR {permits(user, Right.CONTENT)}) ORDER BY j.rowid",
        concept,
    )


def delete(db: Database, user: User, name: str) -> int:
    """Returns how many there were."""
    return db.run("DELETE FROM saved_concepts WHERE author = ? AND key = ?", user.id, fold(name)).rowcount
