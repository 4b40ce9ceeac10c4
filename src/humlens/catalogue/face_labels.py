"""Deriving who each face is from its cluster and from what has been said of that cluster's faces.

Clusters follow from the vectors alone. What people say lies on top of them and never changes one, so an undo gives
back exactly the groups that were there.
"""

import json
import sqlite3
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from operator import itemgetter

from humlens.catalogue.database import JSON_LIST, Database

Outcome = tuple[int, int | None, float | None]
"""A face's `label`, and if that is an automatic match with a person, their `term` and the `confidence`."""

_COLUMNS = "id, cluster, vector, clear, listed, said, said_term, apart, refused, beside, label, term, confidence"


def settle(db: Database, owner: int, clusters: set[int], labels: set[int]) -> None:
    """Label the faces of some clusters anew. `labels` are those that faces have been given or have lost."""
    unclear = f"SELECT cluster FROM faces WHERE owner = ? AND said IN {JSON_LIST} AND NOT clear AND cluster NOT NULL"
    clusters = clusters | set(db.column(unclear, owner, json.dumps([*labels])))
    sql = f"SELECT {_COLUMNS} FROM faces WHERE owner = ? AND cluster IN {JSON_LIST} ORDER BY cluster, id"
    best_example, changes = cache(partial(_best_example, db, owner)), []
    for _, members in groupby(db.run(sql, owner, json.dumps([*clusters])), itemgetter("cluster")):
        faces = list(members)
        # An unclear face could link two people. It passes a name on only if no better face has that name.
        examples = [face for face in faces if face["said"] and face["listed"] and not face["apart"]]
        examples = [face for face in examples if face["clear"] or face["id"] == best_example(face["said"])]
        for face, outcome in zip(faces, _outcomes(faces, examples), strict=True):
            if outcome != (face["label"], face["term"], face["confidence"]):
                changes.append((*outcome, face["id"]))
    db.run_many("UPDATE faces SET label = ?, term = ?, confidence = ? WHERE id = ?", changes)


def _best_example(db: Database, owner: int, label: int) -> int:
    sql = "SELECT id FROM faces WHERE owner = ? AND said = ? AND listed AND apart IS NULL"
    return int(db.value(f"{sql} ORDER BY clear DESC, quality DESC, id LIMIT 1", owner, label))


def _outcomes(faces: list[sqlite3.Row], examples: list[sqlite3.Row]) -> Iterator[Outcome]:
    is_open = [not (face["said"] or face["apart"]) for face in faces]
    matches = _matches(faces, examples) if examples and any(is_open) else [None] * len(faces)
    for face, may_match, match in zip(faces, is_open, matches, strict=True):
        yield (may_match and match) or (face["said"] or face["apart"] or face["cluster"], None, None)


def _matches(faces: list[sqlite3.Row], examples: list[sqlite3.Row]) -> list[Outcome | None]:
    import numpy as np

    from humlens.vision.faces import vectors
    from humlens.vision.faces.naming import Claim, spread

    def holding(column: str, label: int) -> np.ndarray:
        return np.array([face[column] != "[]" and label in json.loads(face[column]) for face in faces])

    terms = {face["said"]: face["said_term"] for face in examples}
    labels, ids = sorted(terms), [face["id"] for face in faces]
    claims = [
        Claim(
            np.isin(ids, [face["id"] for face in examples if face["said"] == label]),
            holding("refused", label),
            holding("beside", label),
        )
        for label in labels
    ]
    winners, confidences = spread(vectors.from_bytes([face["vector"] for face in faces]), claims)
    won = [labels[winner] if winner >= 0 else None for winner in winners.tolist()]
    return [
        None if label is None else (label, terms[label], round(confidence, 2) if label < 0 else None)
        for label, confidence in zip(won, confidences.tolist(), strict=True)
    ]
