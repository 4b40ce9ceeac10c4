"""The table `faces`: each face that was found, with what its owner has said of it.

Only the owner's own annotations count, and only the owner is shown a face's group or its automatic name. Both may rest
on photos that nobody else may see.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from humlens.catalogue import annotations, face_labels, face_verdicts, features
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.face_verdicts import APART, HIDDEN, IS, NOT, Verdict
from humlens.catalogue.journal import Change
from humlens.catalogue.triggers import Derivation, Input
from humlens.catalogue.view import View
from humlens.media.regions import Region, overlap
from humlens.ontology.annotations import Annotation, last_level
from humlens.ontology.positions import Position

ANALYSER_NAME = "faces"
AUTOMATIC = "automatic"
SWITCHED_ON = "d.owner NOT IN (SELECT owner FROM face_settings WHERE NOT enabled)"
"""A condition on the row `d` of `documents`."""

_SAME_BOX = 0.3  # of their union
_INSIDE = 0.7  # of the smaller box


def rows_of(db: Database, document: int) -> list[sqlite3.Row]:
    return db.all("SELECT * FROM faces WHERE document = ? ORDER BY number", document)


def automatic_tags(view: View) -> str:
    """SQL for the user's own automatic matches, with the columns that their annotations would have."""
    return (
        "(SELECT document, term, 'who' AS context, 'tag' AS kind FROM faces "
        f"WHERE owner = {view.user.id} AND term NOT NULL)"
    )


def automatic_annotations(view: View, document: int) -> list[tuple[StoredAnnotation, float]]:
    """The user's own automatic matches in a document, each with its confidence. Their ids are negative."""
    matches = []
    for row in view.db.all(
        "SELECT f.*, t.path FROM faces f JOIN terms t ON t.id = f.term "
        "WHERE document = ? AND +owner = ? ORDER BY number",
        document,
        view.user.id,
    ):
        annotation = Annotation("person", last_level("tag", row["path"]), "who", position_of(row))
        stored = StoredAnnotation(
            annotation, view.user.id, AUTOMATIC, id=-row["id"], author_name=view.user.name, entity=-row["label"]
        )
        matches.append((stored, row["confidence"]))
    return matches


def position_of(face: sqlite3.Row) -> Position | None:
    """A box on a video would not say when."""
    return Position(box=box_of(face)) if face["stop"] is None else None


def box_of(face: sqlite3.Row) -> Region:
    left, top, width, height = json.loads(face["box"])
    return left, top, width, height


def verdict_on(face: sqlite3.Row, kind: str, label: int = 0) -> Verdict:
    return Verdict(face["document"], face["box"], face["start"], kind, label)


def follow_removal(change: Change, document: int, removed: StoredAnnotation) -> None:
    """A name that its owner takes off must not come back as an automatic match."""
    if removed.annotation.context != "who" or not removed.entity:
        return
    label = face_verdicts.label_of(change.db, removed.entity)
    for face in rows_of(change.db, document):
        is_match = face["label"] == label and face["term"] is not None
        if face["owner"] == change.author and (is_match or face["annotation"] == removed.id):
            summary = f"a face to not {removed.annotation.levels[-1]}"
            face_verdicts.put(change, verdict_on(face, NOT, label), summary)


def name_one_face(one: Annotation, other: Annotation) -> bool:
    """Whether two say the same of a person but for a slightly different box, as on two copies of a photo."""
    box, other_box = (each.position and each.position.box for each in (one, other))
    if not (one.context == "who" and box and other_box):
        return False
    return overlap(box, other_box)[0] >= _SAME_BOX and annotations.alike(replace(one, position=other.position), other)


def names_on(db: Database, face: sqlite3.Row) -> list[StoredAnnotation]:
    """The owner's annotations whose box is around a face."""
    faces = rows_of(db, face["document"])
    return [row for row, meant in _names(db, face["owner"], faces) if meant and meant["id"] == face["id"]]


def verdicts_on(db: Database, face: sqlite3.Row) -> list[Verdict]:
    return [one for one, meant in _verdicts(db, rows_of(db, face["document"])) if meant["id"] == face["id"]]


def _names(db: Database, owner: int, faces: list[sqlite3.Row]) -> list[tuple[StoredAnnotation, sqlite3.Row | None]]:
    """The people whom the owner or the file names in a document, each with their face. The last outranks the others."""
    rows = annotations.of(db, faces[0]["document"])
    named = [row for row in rows if row.author == owner and row.annotation.kind in ("person", "tag")]
    named = sorted((row for row in named if row.annotation.context == "who"), key=lambda row: row.origin == "user")
    still = [face for face in faces if face["stop"] is None]
    return [(row, _meant(row.annotation.position.bounds, still) if row.annotation.position else None) for row in named]


def _verdicts(db: Database, faces: list[sqlite3.Row]) -> list[tuple[Verdict, sqlite3.Row]]:
    found = []
    for verdict in face_verdicts.of(db, faces[0]["document"]):
        then = [face for face in faces if face["start"] <= verdict.start < (face["stop"] or 1)]
        if face := _meant(json.loads(verdict.box), then):
            found.append((verdict, face))
    return found


def _meant(box: Region | None, faces: Sequence[sqlite3.Row]) -> sqlite3.Row | None:
    """The face that a box fits. Programs and people draw them looser or tighter, but one around two means neither."""
    if not box or not faces:
        return None
    shares = [overlap(box, box_of(face)) for face in faces]
    fits = [of_union for of_union, _ in shares]
    if max(fits) >= _SAME_BOX:
        return faces[fits.index(max(fits))]
    inside = [face for face, (_, of_smaller) in zip(faces, shares, strict=True) if of_smaller >= _INSIDE]
    return inside[0] if len(inside) == 1 else None


def _said_of(db: Database, owner: int, faces: list[sqlite3.Row]) -> dict[int, dict[str, Any]]:
    """The columns that follow from annotations and verdicts, by the face's id."""
    blank = {"said": None, "annotation": None, "said_term": None, "pinned": None, "apart": None, "hidden": 0}
    said: dict[int, dict[str, Any]] = {face["id"]: dict(blank) for face in faces}
    refused, people = defaultdict(set), {}
    names = [(face_verdicts.label_of(db, row.entity or 0), row, face) for row, face in _names(db, owner, faces)]
    for label, row, _ in names:
        term = db.value("SELECT term FROM annotations WHERE id = ?", row.id)
        people[row.id] = people[label] = {"said": label, "annotation": row.id, "said_term": term}
    for verdict, face in _verdicts(db, faces):
        label = verdict.label if verdict.label >= 0 else face_verdicts.label_of(db, -verdict.label)
        if verdict.kind == NOT:
            refused[face["id"]].add(label)
        else:  # a name in a video holds for as long as the video has that person
            identity = {"said": label, "pinned": label} if label > 0 else people.get(label, {})
            said[face["id"]] |= {IS: identity, APART: {"apart": label}, HIDDEN: {"hidden": 1}}[verdict.kind]
    for _, row, meant in names:
        if meant:
            said[meant["id"]] |= people[row.id] | {"hidden": 0}
    for face in faces:
        beside = {said[other["id"]]["said"] for other in faces if other is not face and other["start"] == face["start"]}
        said[face["id"]] |= {"refused": _listed(refused[face["id"]]), "beside": _listed(beside - {None})}
    return said


def _listed(labels: set[int]) -> str:
    return json.dumps(sorted(labels))


def _follow_segments(db: Database, document: int, owner: int) -> None:
    """A face that is found again just as it was keeps its row, and so its cluster."""
    model = db.value("SELECT data FROM features WHERE document = ? AND analyser = ?", document, ANALYSER_NAME)
    found = []
    for segment in features.segments_of(db, document, ANALYSER_NAME):
        start, stop = segment.span or (0, None)
        place = {"number": segment.number, "box": json.dumps(segment.box), "start": start, "stop": stop}
        found.append(place | {"model": model.decode(), "vector": segment.vector} | json.loads(segment.data or b"{}"))
    for face in rows_of(db, document):
        same = next((new for new in found if all(face[column] == value for column, value in new.items())), None)
        if same:
            found.remove(same)
        else:
            db.run("DELETE FROM faces WHERE id = ?", face["id"])
    for columns in found:
        db.insert("faces", document=document, owner=owner, **columns)


def _update(db: Database, documents: list[int]) -> None:
    with_faces = "SELECT document FROM segments WHERE analyser = ?1 AND document = n"
    rows = db.all(
        f"SELECT n, owner, active AND stack_parent IS NULL, {SWITCHED_ON} FROM documents d "
        "WHERE n IN (SELECT value FROM json_each(?2)) "
        f"AND (EXISTS ({with_faces}) OR n IN (SELECT document FROM faces))",
        ANALYSER_NAME,
        json.dumps(documents),
    )
    clusters: dict[int, set[int]] = defaultdict(set)
    labels: dict[int, set[int]] = defaultdict(set)
    for document, owner, listed, is_on in rows:
        if not is_on:  # a scan was still under way when they were switched off
            features.withdraw(db, document, ANALYSER_NAME)
        before = rows_of(db, document)
        _follow_segments(db, document, owner)
        faces = rows_of(db, document)
        said = _said_of(db, owner, faces) if faces else {}
        for face in faces:
            db.update("faces", face["id"], listed=listed, **said[face["id"]])
        clusters[owner] |= {face["cluster"] for face in before}
        labels[owner] |= {face[column] for face in before for column in ("said", "pinned")}
        labels[owner] |= {columns[column] for columns in said.values() for column in ("said", "pinned")}
    for owner, touched in clusters.items():
        face_labels.settle(db, owner, {*filter(None, touched)}, {*filter(None, labels[owner])})


def is_switched_on(db: Database, owner: int) -> bool:
    return not db.value("SELECT 1 FROM face_settings WHERE owner = ? AND NOT enabled", owner)


def switch(db: Database, owner: int, *, on: bool) -> None:
    """Off deletes all that was found. What the owner has said stays."""
    db.insert("face_settings", conflict="IGNORE", owner=owner)
    db.update("face_settings", owner, enabled=on)
    db.run("UPDATE library SET listing_version = listing_version + 1")  # other documents are waiting now
    if not on:
        theirs = json.dumps(db.column("SELECT n FROM documents WHERE owner = ?", owner))
        db.run("DELETE FROM faces WHERE owner = ?", owner)
        for table in ("features", "segments", "segment_pictures"):
            db.run(f"DELETE FROM {table} WHERE analyser = ? AND document IN {JSON_LIST}", ANALYSER_NAME, theirs)


# When a face goes, another of its cluster and of its group is marked, since it may have had its name from that one.
_ANOTHER = (
    "SELECT (SELECT document FROM faces WHERE owner = {row}.owner AND cluster = {row}.cluster "
    "AND document != {row}.document) UNION ALL SELECT (SELECT document FROM faces WHERE owner = {row}.owner "
    "AND pinned = {row}.pinned AND document != {row}.document)"
)
_JUDGED = (
    "SELECT document FROM face_verdicts WHERE label < 0 "
    "AND (SELECT owner FROM documents WHERE n = document) = {row}.owner"
)

DERIVATION = Derivation(
    "faces",
    (
        features.results_of(ANALYSER_NAME),
        Input("annotations", "entity term removed", when="{row}.context = 'who'"),
        Input("face_verdicts"),
        Input("documents", "active stack_parent", "SELECT {row}.n", updates_only=True),
        Input("entities", "merged_into", _JUDGED, when="{row}.kind = 'person'", updates_only=True),
        Input("faces", documents=_ANOTHER),
    ),
    _update,
)
