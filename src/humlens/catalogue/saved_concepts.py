"""Trained queries that are kept under a name. Each is its author's alone."""

import json
import sqlite3
from collections.abc import Iterable

from humlens.catalogue import documents
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import NotFoundError
from humlens.media.regions import Region, region_pixels
from humlens.model.collections import SavedConcept
from humlens.text import fold, suggestion

Judgement = tuple[int | None, float | None, bytes | None, Region | None, bool]
"""A row as `judgements` gives it, with its region in fractions."""


def concepts_of(view: View) -> list[SavedConcept]:
    def judged(concept: int, relevant: bool) -> list[str]:
        return view.select(
            "d.id || coalesce('@' || j.second, '')",
            tables="judgements j JOIN documents d ON d.n = j.document",
            where="j.concept = ? AND j.relevant = ?",
            then="ORDER BY j.rowid",
            values=(concept, relevant),
            right=Right.CONTENT,
            companions=True,
        ).column()

    def box(concept: int) -> list[int] | None:
        boxed = (row for row in judgements(view, concept) if row["region"] and row["document"])
        return next((region_of(view, row["document"], row["region"]) for row in boxed), None)

    rows = view.db.all(
        "SELECT id, name, space, learner FROM saved_concepts WHERE author = ? ORDER BY folded", view.user.id
    )
    return [
        SavedConcept(name, space, learner, judged(id, True), judged(id, False), box(id))
        for id, name, space, learner in rows
    ]


def region_of(view: View, document: int, stored: str) -> list[int]:
    """A judgement's region in pixels of the document as it is now."""
    metadata = documents.metadata_of(view.db, document)
    return region_pixels(json.loads(stored), metadata.width or 0, metadata.height or 0)


def lookup(view: View, name: str) -> sqlite3.Row:
    row: sqlite3.Row | None = view.db.one(
        "SELECT * FROM saved_concepts WHERE author = ? AND folded = ?", view.user.id, fold(name)
    )
    if not row:
        known = [concept.name for concept in concepts_of(view)]
        hint = suggestion(name, known) if known else "'humlens concept save' makes one."
        raise NotFoundError(f"There is no saved concept '{name}'. {hint}")
    return row


def judgements(view: View, concept: int) -> list[sqlite3.Row]:
    """Rows of document, second, PNG, region and relevance, without the documents that the user may no longer see."""
    return view.db.all(
        "SELECT j.document, j.second, j.png, j.region, j.relevant "
        "FROM judgements j LEFT JOIN documents d ON d.n = j.document "
        f"WHERE j.concept = ? AND (j.document IS NULL OR {view.may(Right.CONTENT)}) ORDER BY j.rowid",
        concept,
    )


def rests_on_hidden(view: View, concept: sqlite3.Row) -> bool:
    """Whether its model holds someone else's picture that is no longer shared, or was dropped with a purged one."""
    sql = f"SELECT 1 FROM documents d WHERE d.n IN {JSON_LIST} AND d.owner != ? AND NOT {view.may(Right.CONTENT)}"
    return not concept["model"] or bool(view.db.value(sql, concept["basis"], view.user.id))


def save(view: View, name: str, judged: Iterable[Judgement], **columns: object) -> None:
    concept = view.db.insert(
        "saved_concepts", conflict="ABORT", author=view.user.id, name=name, folded=fold(name), **columns
    )
    for document, second, png, region, relevant in judged:
        box = json.dumps(region) if region else None
        view.db.insert(
            "judgements", concept=concept, document=document, second=second, png=png, region=box, relevant=relevant
        )


def delete(view: View, name: str) -> int:
    """Returns how many there were."""
    return view.db.run("DELETE FROM saved_concepts WHERE author = ? AND folded = ?", view.user.id, fold(name)).rowcount
