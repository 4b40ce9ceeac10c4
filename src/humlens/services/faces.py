"""Listing a user's faces and their groups. Nobody is shown those of another's documents."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence

from humlens.analysers.faces import ANALYSER
from humlens.catalogue import entities, face_verdicts, faces, features, purge
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.locations import BEST_LOCATION, absolute
from humlens.catalogue.rights import Right
from humlens.catalogue.view import Query
from humlens.errors import HumlensError, NotFoundError, UsageError
from humlens.media.regions import region_pixels
from humlens.model.documents import Reference
from humlens.model.faces import Face, FaceGroup, FaceStatus
from humlens.pretrained.registry import FACES
from humlens.search import ordinary
from humlens.session import Session
from humlens.text import readable

_FACE_ID = re.compile(r"([0-9a-f]{16})-([0-9]{1,6})")
_NUMBER = re.compile(r"[0-9]{1,15}")
_MOST = 2**31

_BEST_FIRST = "f.term NOT NULL, f.quality DESC, d.id, f.number"
_DOUBTFUL_FIRST = "f.confidence IS NULL, f.confidence, f.quality DESC, d.id, f.number"


def select(session: Session, columns: str, where: str = "1", then: str = "", values: Sequence[object] = ()) -> Query:
    """Rows about the user's faces `f` that are in a group, apart from those of missing documents."""
    present = ordinary.present(session.scope())
    return session.select(
        columns,
        tables="faces f CROSS JOIN documents d ON d.n = f.document",
        where=f"f.owner = {session.user.id} AND f.label NOT NULL AND {present.text} AND ({where})",
        then=then,
        values=(*present.values, *values),
        right=Right.OWN,
    )


def is_face(reference: str | int) -> bool:
    return bool(_FACE_ID.fullmatch(str(reference).strip()))


def is_name(reference: str | int) -> bool:
    return not (is_face(reference) or _NUMBER.fullmatch(str(reference).strip()))


def meant_by(session: Session, reference: str | int) -> list[sqlite3.Row]:
    """The faces of a face's id or of a group's, which all have one label.

    The number that a group had goes on meaning its faces after they have been named or merged.
    """
    text = readable(str(reference)).strip()
    if found := _FACE_ID.fullmatch(text):
        rows = select(session, "f.*", "d.id = ? AND f.number = ?", values=(found[1], int(found[2]))).all()
    elif _NUMBER.fullmatch(text):
        rows = _labelled(session, int(text))
        if not rows and (former := select(session, "f.*", "f.cluster = ?", values=[int(text)]).all()):
            ((usual, _),) = Counter(face["label"] for face in former).most_common(1)
            rows = [face for face in former if face["label"] == usual]
    else:
        person = entities.find(session.db, session.user.id, "person", text.removeprefix("@"))
        rows = _labelled(session, face_verdicts.label_of(session.db, person)) if person else []
    if not rows:
        raise NotFoundError(f"You have no face or group of faces '{text[:100]}'. 'humlens faces --all' lists them.")
    return rows


def _labelled(session: Session, label: int) -> list[sqlite3.Row]:
    return select(session, "f.*", "f.label = ?", "ORDER BY f.id", [label]).all()


def group_id(session: Session, label: int) -> str:
    """A name that could be taken for another id gets an @ in front."""
    if label > 0:
        return str(label)
    name = face_verdicts.name_of(session.db, label)
    return name if is_name(name) and not name.startswith("@") else f"@{name}"


def groups(session: Session, *, singles: bool, hidden: bool, limit: int | None, sample: int | None) -> list[FaceGroup]:
    """All people with a name, then up to `limit` other groups, each by their number of documents."""
    _refuse_negative(limit, sample)
    with session.db.read():
        rows = select(
            session,
            "f.label, count(DISTINCT f.document) AS documents",
            then="GROUP BY f.label HAVING max(f.hidden AND f.label > 0) = ? AND (? OR f.label < 0 OR count(*) > 1) "
            "ORDER BY documents DESC, abs(f.label)",
            values=(hidden, singles or hidden),
        ).column()
        named, unnamed = [label for label in rows if label < 0], [label for label in rows if label > 0]
        return described(session, named + unnamed[:limit], slice(0, _MOST if sample is None else sample))


def group(session: Session, reference: str | int, *, limit: int | None, offset: int, doubtful: bool) -> FaceGroup:
    _refuse_negative(limit, offset)
    with session.db.read():
        label = meant_by(session, reference)[0]["label"]
        page = slice(offset, _MOST if limit is None else offset + limit)
        return described(session, [label], page, _DOUBTFUL_FIRST if doubtful else _BEST_FIRST)[0]


def _refuse_negative(*counts: int | None) -> None:
    if any((count or 0) < 0 for count in counts):
        raise UsageError("A limit or an offset cannot be negative.")


def described(session: Session, labels: list[int], page: slice, order: str = _BEST_FIRST) -> list[FaceGroup]:
    """Some groups, each with a `page` of its faces."""
    where, values = f"f.label IN {JSON_LIST}", [json.dumps(labels)]
    counts = "f.label, max(f.hidden AND f.label > 0), count(*), count(DISTINCT f.document), count(f.term)"
    totals = {label: rest for label, *rest in select(session, counts, where, "GROUP BY f.label", values)}
    ranked = select(
        session, f"f.id, row_number() OVER (PARTITION BY f.label ORDER BY {order}) AS rank", where, "", values
    )
    sql = f"SELECT id FROM ({ranked.text}) WHERE rank > ? AND rank <= ? ORDER BY rank"
    members: dict[int, list[Face]] = {label: [] for label in labels}
    ids = session.db.column(sql, *ranked.values, min(page.start, _MOST), min(page.stop, _MOST))
    for label, face in _faces(session, ids):
        members[label].append(face)
    found = []
    for label in labels:
        hidden, size, documents, automatic = totals[label]
        id, name = group_id(session, label), _name(session, label)
        found.append(FaceGroup(id, name, bool(hidden), size, documents, automatic, members[label]))
    return found


def _name(session: Session, label: int) -> str | None:
    return face_verdicts.name_of(session.db, label) if label < 0 else None


def _faces(session: Session, ids: list[int]) -> list[tuple[int, Face]]:
    """Each with its label, in the order of the ids."""
    rows = session.select(
        "f.*, d.id AS document_id, s.root, l.path, json_extract(m.merged, '$.width', '$.height') AS size",
        tables="json_each(?) j CROSS JOIN faces f ON f.id = j.value CROSS JOIN documents d ON d.n = f.document "
        f"JOIN descriptions m ON m.document = d.n JOIN locations l ON l.id = {BEST_LOCATION} "
        "JOIN sources s ON s.id = l.source",
        then="ORDER BY j.key",
        values=[json.dumps(ids)],
        right=Right.OWN,
    ).all()
    groups = {label: (group_id(session, label), _name(session, label)) for label in {row["label"] for row in rows}}
    return [(row["label"], _face(row, *groups[row["label"]])) for row in rows]


def _face(row: sqlite3.Row, group: str, name: str | None) -> Face:
    width, height = json.loads(row["size"])
    return Face(
        id=f"{row['document_id']}-{row['number']}",
        document=row["document_id"],
        path=absolute(row["root"], row["path"]),
        region=region_pixels(faces.box_of(row), width or 0, height or 0),
        start=None if row["stop"] is None else row["start"],
        group=group,
        name=name,
        automatic=row["term"] is not None,
        confidence=row["confidence"],
        clear=bool(row["clear"]),
    )


def in_document(session: Session, document: Reference) -> list[Face]:
    """Those of hidden strangers are left out."""
    with session.db.read():
        number = session.stack_parent(document, Right.CONTENT)
        is_hidden = "EXISTS (SELECT 1 FROM faces WHERE owner = f.owner AND said = f.label AND hidden AND listed)"
        ids = select(session, "f.id", f"f.document = ? AND NOT {is_hidden}", "ORDER BY f.number", [number]).column()
        return [face for _, face in _faces(session, ids)]


def portrait(session: Session, reference: str) -> bytes:
    with session.db.read():
        face = max(meant_by(session, reference), key=lambda face: (face["term"] is None, face["quality"]))
        jpeg = features.segment_picture(session.db, face["document"], ANALYSER.name, face["number"])
    if not jpeg:
        raise NotFoundError("This face has no picture.")
    return jpeg


def status(session: Session) -> FaceStatus:
    with session.db.read():
        return FaceStatus(
            enabled=faces.is_switched_on(session.db, session.user.id),
            faces=select(session, "count(*)").value(),
            waiting=session.scope().unanalysed(ANALYSER, right=Right.OWN),
            missing=None if FACES.is_ready() else f"The models that find faces are missing. {FACES.advice}",
        )


def switch(session: Session, *, on: bool) -> None:
    """The catalogue's file is written anew, so that no vector lingers in it."""
    with session.db.write():
        faces.switch(session.db, session.user.id, on=on)
    try:
        if not on:
            purge.scrub(session.db)
    except HumlensError as error:
        raise HumlensError(
            "The faces are deleted, but traces may remain in the catalogue's file, which is busy or has no room. "
            "Run 'humlens faces off' again later."
        ) from error


def regroup(session: Session) -> None:
    from humlens.catalogue import face_clusters

    face_clusters.cluster(session.db, session.user.id, afresh=True)
