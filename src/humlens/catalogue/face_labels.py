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

Outcome = tuple[int, int | None, float | None]
"""A face's `label`, and if that is an automatic match with a person, their `term` and the `confidence`."""

_UNDECIDED = 0.5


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
    label: int | None
    term: int | None
    confidence: float | None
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
        for face, outcome in zip(faces, _outcomes(faces, examples), strict=True):
            if outcome != (face.label, face.term, face.confidence):
                changes.append((*outcome, face.id))
    db.run_many("UPDATE faces SET label = ?, term = ?, confidence = ? WHERE id = ?", changes)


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


def _outcomes(faces: list[_Face], examples: list[_Face]) -> Iterator[Outcome]:
    is_open = any(face.inferred or not (face.said or face.apart) for face in faces)
    matches = _matches(faces, examples) if examples and is_open else [None] * len(faces)
    for face, match in zip(faces, matches, strict=True):
        if face.said and face.inferred:
            yield match if match and match[0] == face.said else (face.said, face.said_term, _UNDECIDED)
        elif own := face.said or face.apart:
            yield own, None, None
        else:
            yield match or (face.cluster, None, None)


def _matches(faces: list[_Face], examples: list[_Face]) -> list[Outcome | None]:
    import numpy as np

    from humlens.vision.faces import vectors
    from humlens.vision.faces.naming import Claim, spread

    terms = {face.said: face.said_term for face in examples if face.said}
    labels, ids = sorted(terms), [face.id for face in faces]
    claims = [
        Claim(
            np.isin(ids, [face.id for face in examples if face.said == label]),
            np.array([_holds(face.refused, label) for face in faces]),
            np.array([_holds(face.beside, label) for face in faces]),
        )
        for label in labels
    ]
    winners, confidences = spread(vectors.from_bytes([face.vector for face in faces]), claims)
    won = [labels[winner] if winner >= 0 else None for winner in winners.tolist()]
    return [
        None if label is None else (label, terms[label], round(confidence, 2) if label < 0 else None)
        for label, confidence in zip(won, confidences.tolist(), strict=True)
    ]
