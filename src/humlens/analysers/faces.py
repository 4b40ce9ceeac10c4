"""The faces of a photo or of a video's moments, as segments with a vector and a portrait.

The bytes are only the fingerprint of the models. A segment's data is JSON with `clear` and `quality`.
"""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import faces
from humlens.catalogue.database import Database
from humlens.media.formats import VISUAL_KINDS, format_of
from humlens.model.analysis import Analysis, Segment
from humlens.pretrained.registry import FACES

if TYPE_CHECKING:
    from humlens.media.subject import Subject
    from humlens.vision.faces.finding import FoundFace


def _found_in(subject: "Subject") -> "Iterator[tuple[FoundFace, tuple[float, float] | None]]":
    from humlens.vision.faces.cutting import Pyramid
    from humlens.vision.faces.finding import AT_A_FRAME, find_faces
    from humlens.vision.faces.networks import networks_in

    networks, known = networks_in(FACES.prepare()), format_of(subject.path)
    if known and known.kind == "video":
        for moment in subject.moments():
            yield from (
                (face, (moment.start, moment.end)) for face in find_faces(Pyramid(moment.image), *networks, AT_A_FRAME)
            )
    else:
        yield from ((face, None) for face in find_faces(Pyramid(*subject.detailed), *networks))


def analyse(subject: "Subject") -> Analysis:
    from humlens.media.pictures import to_jpeg
    from humlens.vision.faces.vectors import to_bytes

    segments = tuple(
        Segment(
            number,
            face.box,
            span,
            vector=to_bytes(face.vector),
            data=json.dumps({"clear": face.clear, "quality": round(face.quality, 3)}).encode(),
            picture=to_jpeg(face.portrait),
        )
        for number, (face, span) in enumerate(_found_in(subject))
    )
    return Analysis(stamp(), segments)


def stamp() -> bytes:
    return FACES.fingerprint().encode()


def cluster(db: Database, owner: int) -> None:
    if db.value("SELECT 1 FROM faces WHERE owner = ? AND cluster IS NULL", owner):
        from humlens.catalogue import face_clusters

        face_clusters.cluster(db, owner)


ANALYSER = Analyser(
    faces.ANALYSER_NAME,
    1,
    VISUAL_KINDS,
    analyse,
    deep=True,
    models=(FACES,),
    detailed=True,
    only=faces.SWITCHED_ON,
    stamp=stamp,
    gather=cluster,
)
