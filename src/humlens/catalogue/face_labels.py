"""Deriving who each face is from its cluster and from what has been said of that cluster's faces.

Clusters follow from the vectors alone. What people say lies on top of them and never changes one, so an undo gives
back exactly the groups that were there.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from itertools import groupby
from operator import attrgetter

from humlens.catalogue.database import JSON_LIST, Database

Match = tuple[int | None, int | None, float | None]
"""The label that a face gets from others, the term of that person if it is one, and the confidence."""

_NO_MATCH: Match = None, None, None
_UNDECIDED = 0.5

# Two faces in one picture are two people. Of those with one match, a face that the owner has put into a group keeps it,
# or else the surest. It is settled for whole documents, since their faces lie in different clusters.
_LABEL = f"""
    WITH ranked AS (
        SELECT id, said, apart, cluster, matched, matched_term, matched_confidence, row_number() OVER (
            PARTITION BY document, start, matched ORDER BY said IS NULL, matched_confidence DESC, number
        ) = 1 AS is_first
        FROM faces
        WHERE +cluster NOT NULL AND document IN (SELECT document FROM faces WHERE owner = ? AND cluster IN {JSON_LIST})
    ), settled AS (
        SELECT id, coalesce(iif(is_first, matched, NULL), said, apart, cluster) AS label,
            iif(is_first, matched_term, NULL) AS term,
            iif(is_first AND matched < 0, matched_confidence, NULL) AS confidence
        FROM ranked
    )
    UPDATE faces AS f SET label = s.label, term = s.term, confidence = s.confidence FROM settled s
    WHERE f.id = s.id AND (f.label, f.term, f.confidence) IS NOT (s.label, s.term, s.confidence)
"""


@dataclass(slots=True)
class _Face:
    """Columns of `faces`. If its name is `inferred`, another face of its unnamed group was given that."""

    id: int
    cluster: int
    vector: bytes
    clear: bool
    listed: bool
    said: int | None
    said_term: int | None
    apart: int | None
    refused: str
    beside: str
    matched: int | None
    matched_term: int | None
    matched_confidence: float | None
    inferred: bool = False


_COLUMNS = ", ".join(field.name for field in fields(_Face)[:-1])


def settle(db: Database, owner: int, clusters: set[int], labels: set[int]) -> None:
    """Label the faces of some clusters anew. `labels` are those that faces have been given or have lost."""
    groups = f"SELECT DISTINCT said FROM faces WHERE owner = ? AND cluster IN {JSON_LIST} AND +said > 0"
    labels = labels | set(db.column(groups, owner, json.dumps([*clusters])))
    dependent = f"SELECT cluster FROM faces WHERE owner = ? AND said IN {JSON_LIST} AND (said > 0 OR NOT clear)"
    clusters = clusters | set(db.column(dependent, owner, json.dumps([*labels])))
    sql = f"SELECT {_COLUMNS} FROM faces WHERE owner = ? AND cluster IN {JSON_LIST} ORDER BY cluster, id"
    best_example, person_in = cache(partial(_best_example, db, owner)), cache(partial(_person_in, db, owner))
    changes = []
    rows = (_Face(*row) for row in db.run(sql, owner, json.dumps([*clusters])))
    for _, members in groupby(rows, attrgetter("cluster")):
        faces = [_with_its_groups_name(face, person_in) for face in members]
        # An unclear face could link two people. It passes a name on only if no better face has that name.
        examples = [face for face in faces if face.said and face.listed and not face.apart]
        examples = [face for face in examples if face.clear or face.id == best_example(face.said)]
        for face, match in zip(faces, _matches(faces, examples), strict=True):
            if match != (face.matched, face.matched_term, face.matched_confidence):
                changes.append((*match, face.id))
    db.run_many("UPDATE faces SET matched = ?, matched_term = ?, matched_confidence = ? WHERE id = ?", changes)
    db.run(_LABEL, owner, json.dumps([*clusters]))


def _best_example(db: Database, owner: int, label: int | None) -> int | None:
    sql = "SELECT id FROM faces WHERE owner = ? AND said = ? AND listed AND apart IS NULL"
    best: int | None = db.value(f"{sql} ORDER BY clear DESC, quality DESC, id LIMIT 1", owner, label)
    return best


def _person_in(db: Database, owner: int, group: int) -> tuple[int, int] | None:
    """The label and the term of the person whom most of the named faces of a group are said to be.

    A face that came later counts by its cluster, unless the group is hidden or has been told apart from its person.
    """
    named = "SELECT said, min(said_term) FROM faces WHERE owner = ?1 AND said < 0 AND listed AND {} GROUP BY said"
    named += " ORDER BY count(*) DESC, said DESC"
    if row := db.one(named.format("pinned = ?2"), owner, group):
        return row[0], row[1]
    members = db.all("SELECT DISTINCT hidden, refused, beside FROM faces WHERE owner = ? AND said = ?", owner, group)
    telling = "clear AND apart IS NULL"
    its_clusters = f"SELECT cluster FROM faces WHERE owner = ?1 AND said = ?2 AND {telling}"
    for person, term in db.all(named.format(f"{telling} AND cluster IN ({its_clusters})"), owner, group):
        if not any(hidden or _holds(refused, person) or _holds(beside, person) for hidden, refused, beside in members):
            return person, term
    return None


def _with_its_groups_name(face: _Face, person_in: Callable[[int], tuple[int, int] | None]) -> _Face:
    person = person_in(face.said) if face.said and face.said > 0 else None
    if not person or _holds(face.refused, person[0]) or _holds(face.beside, person[0]):
        return face
    return replace(face, said=person[0], said_term=person[1], inferred=True)


def _holds(labels: str, label: int) -> bool:
    return labels != "[]" and label in json.loads(labels)


def _matches(faces: list[_Face], examples: list[_Face]) -> Iterator[Match]:
    is_open = any(face.inferred or not (face.said or face.apart) for face in faces)
    matches = _by_likeness(faces, examples) if examples and is_open else [_NO_MATCH] * len(faces)
    for face, match in zip(faces, matches, strict=True):
        if face.inferred:
            yield match if match[0] == face.said else (face.said, face.said_term, _UNDECIDED)
        else:
            yield _NO_MATCH if face.said or face.apart else match


def _by_likeness(faces: list[_Face], examples: list[_Face]) -> list[Match]:
    """A refused face takes those that are like it along, unless it has been taken out."""
    import numpy as np

    from humlens.vision.faces import vectors
    from humlens.vision.faces.naming import Claim, spread

    terms = {face.said: face.said_term for face in examples if face.said}
    labels, ids = sorted(terms), [face.id for face in faces]
    claims = [
        Claim(
            np.isin(ids, [face.id for face in examples if face.said == label]),
            np.array([_holds(face.refused, label) and not face.apart for face in faces]),
            np.array([_holds(face.beside, label) for face in faces]),
        )
        for label in labels
    ]
    winners, confidences = spread(vectors.from_bytes([face.vector for face in faces]), claims)
    return [
        _NO_MATCH if winner < 0 else (labels[winner], terms[labels[winner]], round(confidence, 2))
        for winner, confidence in zip(winners.tolist(), confidences.tolist(), strict=True)
    ]
