"""Putting an owner's new faces into clusters. The work is done outside any write, so that no edit waits for it."""

import sqlite3
from collections import Counter

import numpy as np
from filelock import FileLock

from humlens.catalogue import face_labels, face_verdicts
from humlens.catalogue.database import Database
from humlens.vision.faces import vectors
from humlens.vision.faces.grouping import NEW, Faces, group
from humlens.vision.faces.line import line_of


def cluster(db: Database, owner: int, *, afresh: bool = False) -> None:
    """Faces of different models never meet. Each time their number has doubled, all are clustered `afresh`."""
    wanted = "SELECT DISTINCT model FROM faces WHERE owner = ?" + ("" if afresh else " AND cluster IS NULL")
    (db.folder / "cache").mkdir(exist_ok=True)
    with FileLock(db.folder / "cache" / f"faces-{owner}.lock"):
        for model in db.column(wanted, owner):
            sql = "SELECT id, document, start, vector, clear, cluster, said FROM faces WHERE owner = ? AND model = ?"
            if rows := db.all(f"{sql} ORDER BY id", owner, model):
                _cluster(db, owner, rows, afresh)


def _cluster(db: Database, owner: int, rows: list[sqlite3.Row], afresh: bool) -> None:
    before = np.array([row["cluster"] or NEW for row in rows])
    last_count = db.value("SELECT clustered FROM face_settings WHERE owner = ?", owner) or 0
    afresh = afresh or len(rows) >= 2 * last_count or bool((before == NEW).all())
    numbered: dict[tuple[int, float], int] = {}
    faces = Faces(
        vectors.from_bytes([row["vector"] for row in rows]),
        np.array([numbered.setdefault((row["document"], row["start"]), len(numbered)) for row in rows]),
        np.array([row["clear"] for row in rows], bool),
    )
    line = line_of(faces.vectors[faces.clear], faces.pictures[faces.clear])
    labels = group(faces, np.full(len(rows), NEW) if afresh else before, line).tolist()
    numbers = _kept_numbers(labels, before.tolist())
    unnumbered = [label for label, _ in Counter(labels).most_common() if label not in numbers]
    with db.write():
        numbers |= dict(zip(unnumbered, face_verdicts.new_numbers(db, owner, len(unnumbered)), strict=True))
        moved = [
            (row, numbers[label]) for row, label in zip(rows, labels, strict=True) if numbers[label] != row["cluster"]
        ]
        db.run_many("UPDATE faces SET cluster = ? WHERE id = ?", [(number, row["id"]) for row, number in moved])
        touched = {each for row, number in moved for each in (row["cluster"], number) if each}
        face_labels.settle(db, owner, touched, {row["said"] for row, _ in moved if row["said"]})
        if afresh:
            db.update("face_settings", owner, clustered=len(rows))


def _kept_numbers(labels: list[int], before: list[int]) -> dict[int, int]:
    """A cluster's number goes to the new one that has most of its faces."""
    numbers: dict[int, int] = {}
    given = {NEW}
    for (label, number), _ in Counter(zip(labels, before, strict=True)).most_common():
        if label not in numbers and number not in given:
            numbers[label] = number
            given.add(number)
    return numbers
