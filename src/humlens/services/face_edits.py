"""Saying who faces are. What is said of a group is said of each face that is in it at that time.

A name is an ordinary annotation of a person, with the face's box. All else is a verdict.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence

from humlens.catalogue import annotations, entities, face_verdicts, faces
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.face_verdicts import APART, HIDDEN, IS, NOT
from humlens.catalogue.journal import Change
from humlens.errors import UsageError
from humlens.ontology.annotations import Annotation
from humlens.services import edits, rename
from humlens.services.faces import group_id, is_face, is_name, meant_by
from humlens.session import Session
from humlens.text import fold

References = Sequence[str | int]
"""The ids of faces or of groups."""


def _faces_of(session: Session, references: References) -> list[sqlite3.Row]:
    if not references:
        raise UsageError("Name at least one face or group. 'humlens faces' lists them.")
    return list({face["id"]: face for one in dict.fromkeys(references) for face in meant_by(session, one)}.values())


def _whole_groups(session: Session, references: References, chosen: list[sqlite3.Row]) -> set[int]:
    """The labels of the people who are meant by their name, and of the unnamed groups of which all faces are chosen."""
    people = {meant_by(session, one)[0]["label"] for one in references if is_name(one)}
    counts = Counter(face["label"] for face in chosen if face["label"] > 0)
    return people | {label for label, count in counts.items() if count == len(meant_by(session, label))}


def name(session: Session, references: References, name: str) -> int | None:
    """A person who is given another name is renamed, so that their relations and other photos follow."""
    person = Annotation("person", name).checked()
    with session.db.write():
        chosen = _faces_of(session, references)
        whole = _whole_groups(session, references, chosen)
        if people := [face_verdicts.name_of(session.db, label) for label in whole if label < 0]:
            if len(set(references)) > 1:
                raise UsageError(f"{people[0]} has a name already. Rename or merge that person alone.")
            if people[0] != person.levels[-1]:
                return rename.rename(session, "person", people[0], name)
        return _name_all(session, [(face, person) for face in chosen], whole)


def confirm(session: Session, references: References) -> int | None:
    with session.db.write():
        chosen = _faces_of(session, references)
        if any(face["label"] > 0 for face in chosen):
            raise UsageError("A face without a name cannot be confirmed. Give it a name.")
        return _name_all(session, [(face, _person(session, face["label"])) for face in chosen], set())


def _person(session: Session, label: int) -> Annotation:
    return Annotation("person", face_verdicts.name_of(session.db, label)).checked()


def _name_all(session: Session, namings: list[tuple[sqlite3.Row, Annotation]], groups: set[int]) -> int | None:
    """`groups` are those that the one person of the namings takes the place of."""
    db, people = session.db, dict.fromkeys(person for _, person in namings)
    documents = edits.representatives(session, [face["document"] for face, _ in namings])
    with edits.checked_change(session, documents, people) as change:
        for face, person in namings:
            label = -entities.find_or_create(db, session.user.id, "person", person.levels[-1:], former=False)
            if face["said"] != label:
                _name_one(session, change, face, person, label)
        face_verdicts.redirect_refusals(change, {each for each in groups if each > 0}, label, _to(person))
    return change.id


def _to(person: Annotation) -> str:
    return f"a face to {person.levels[-1]}"


def _name_one(session: Session, change: Change, face: sqlite3.Row, person: Annotation, label: int) -> None:
    _unsay(change, face, _to(person), label, stays_in_group=face["label"] > 0)
    position = faces.position_of(face)
    if position is None:
        face_verdicts.put(change, faces.verdict_on(face, IS, label), _to(person))
    annotation = Annotation(person.kind, person.value, person.context, position)
    edits.put(session, change, face["document"], StoredAnnotation(annotation, session.user.id))


def _unsay(change: Change, face: sqlite3.Row, summary: str, becoming: int = 0, *, stays_in_group: bool = False) -> None:
    """Take away all that says who a face is, and that says it is not the one whom it is `becoming`.

    If it stays in its unnamed group, the others there get its name automatically.
    """
    db = change.db
    for verdict in faces.verdicts_on(db, face):
        label = verdict.label if verdict.label >= 0 else face_verdicts.label_of(db, -verdict.label)
        is_identity = verdict.kind == IS and not (stays_in_group and label > 0)
        if is_identity or verdict.kind == HIDDEN or (verdict.kind, label) == (NOT, becoming):
            face_verdicts.put(change, verdict, summary, stands=False)
    for row in faces.names_on(db, face):
        annotations.remove(change, face["document"], row)
        if row.origin == "file":
            _drop_keywords(change, face["document"], row)
    if face["stop"] is not None and face["annotation"]:
        _drop_from_video(change, face)


def _drop_keywords(change: Change, document: int, region: StoredAnnotation) -> None:
    """digiKam and Lightroom repeat a region's name as a keyword. That goes with the last box of the name."""
    name = fold(region.as_written.levels[-1])

    def repeats_it(written: Annotation) -> bool:
        may_be_a_person = written.context == "who" or (written.kind == "tag" and len(written.levels) == 1)
        return may_be_a_person and fold(written.levels[-1]) == name

    rows = [row for row in annotations.of(change.db, document) if row.origin == "file" and repeats_it(row.as_written)]
    if not any(row.annotation.position for row in rows):
        for row in rows:
            annotations.remove(change, document, row)


def _drop_from_video(change: Change, face: sqlite3.Row) -> None:
    """A video loses a person with the last face that was said to be theirs."""
    db, document = change.db, face["document"]
    said = [one.label for one in face_verdicts.of(db, document) if one.kind == IS and one.label < 0]
    if all(face_verdicts.label_of(db, -label) != face["said"] for label in said):
        for row in annotations.of(db, document):
            if row.id == face["annotation"] and row.origin == "user":
                annotations.remove(change, document, row)


def merge(session: Session, references: References) -> int | None:
    """With a person among them, all become that person. Of two people, the first one's name stays."""
    with session.db.write():
        if len(set(map(str, references))) < 2:
            raise UsageError("Name at least two groups to merge.")
        chosen = _faces_of(session, references)
        whole = _whole_groups(session, references, chosen)
        labels = list(dict.fromkeys(face["label"] for face in chosen))
        people = [label for label in labels if label < 0]
        if len(labels) == 1:
            return None
        if len(people) > 1:
            if len(labels) > 2 or whole != set(people):
                raise UsageError("Two people who have names are merged by those names, and with nothing else.")
            kept, other = (face_verdicts.name_of(session.db, label) for label in people)
            return rename.rename(session, "person", other, kept)
        if people:
            person = _person(session, people[0])
            return _name_all(session, [(face, person) for face in chosen if face["label"] > 0], whole)
        with edits.change(session) as change:
            summary = "some faces to one group"
            face_verdicts.redirect_refusals(change, whole, _pin(change, chosen, summary), summary)
        return change.id


def _pin(change: Change, members: Sequence[sqlite3.Row], summary: str) -> int:
    """Say that some unnamed faces are one person, under a label that outlasts their clusters. Returns that label."""
    (label,) = [face["said"] for face in members if face["said"]][:1] or face_verdicts.new_numbers(
        change.db, change.author
    )
    for face in members:
        if face["said"] != label or face["hidden"]:
            _unsay(change, face, summary, label)
            face_verdicts.put(change, faces.verdict_on(face, IS, label), summary)
    return int(label)


def separate(session: Session, one: str | int, other: str | int) -> int | None:
    """The faces of the second, or of the one without a name, are refused for the other."""
    with edits.change(session) as change:
        kept, refused = sorted((meant_by(session, each) for each in (one, other)), key=lambda all: all[0]["label"] > 0)
        label = kept[0]["label"]
        if label == refused[0]["label"]:
            raise UsageError("Those are in one group. Take the faces of the other person out of it.")
        summary = "two groups of faces to different people"
        if label > 0 and not all(face["said"] for face in kept):
            label = _pin(change, kept, summary)
        if refused[0]["label"] > 0:
            _put(change, refused, NOT, label, summary)
    return change.id


def _put(change: Change, members: Iterable[sqlite3.Row], kind: str, label: int, summary: str) -> None:
    for face in members:
        face_verdicts.put(change, faces.verdict_on(face, kind, label), summary)


def reject(session: Session, references: References) -> int | None:
    with edits.change(session) as change:
        for face in _faces_of(session, references):
            if face["label"] > 0:
                raise UsageError("A face without a name is nobody yet. Take it out of its group instead.")
            _reject(change, face)
    return change.id


def _reject(change: Change, face: sqlite3.Row) -> None:
    summary = f"a face to not {face_verdicts.name_of(change.db, face['label'])}"
    _unsay(change, face, summary)
    _put(change, [face], NOT, face["label"], summary)


def take_out(session: Session, references: References) -> int | None:
    """Each face then stands alone, and says nothing of its cluster whatever it is called later."""
    if not all(map(is_face, references)):
        raise UsageError("Only single faces can be taken out. 'humlens faces show GROUP' lists their ids.")
    summary = "a face to stand alone"
    with edits.change(session) as change:
        for face in _faces_of(session, references):
            if face["label"] < 0:
                _reject(change, face)
            else:
                _unsay(change, face, summary)
            if not face["apart"]:
                _put(change, [face], APART, face_verdicts.new_numbers(session.db, session.user.id)[0], summary)
    return change.id


def hide(session: Session, references: References, *, hidden: bool) -> int | None:
    """A face's id means its whole group."""
    with edits.change(session) as change:
        for label in dict.fromkeys(face["label"] for face in _faces_of(session, references)):
            if label < 0:
                raise UsageError(f"{face_verdicts.name_of(session.db, label)} has a name, and so is no stranger.")
            members, summary = (
                meant_by(session, group_id(session, label)),
                f"a stranger to {'hidden' if hidden else 'shown'}",
            )
            if hidden and not any(face["hidden"] for face in members):
                _pin(change, members, summary)
                _put(change, members, HIDDEN, 0, summary)
            for face in [] if hidden else members:
                for verdict in faces.verdicts_on(session.db, face):
                    if verdict.kind == HIDDEN:
                        face_verdicts.put(change, verdict, summary, stands=False)
    return change.id
