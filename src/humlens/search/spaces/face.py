"""Pictures and videos that show the person of the example: its largest face, or the one in its region."""

import json
from dataclasses import dataclass

import numpy as np

from humlens.analysers.faces import ANALYSER
from humlens.catalogue import documents, faces
from humlens.catalogue.rights import Right
from humlens.errors import UnavailableError, UsageError
from humlens.media.regions import Region, overlap, region_fractions, region_pixels
from humlens.pretrained.registry import FACES
from humlens.search.examples import Example
from humlens.search.moments import details_of
from humlens.search.scope import Scope
from humlens.search.spaces import Ranking, Space
from humlens.vision.faces import vectors
from humlens.vision.faces.line import Line

_SURE_MARGIN = 0.15  # a face that is so far above the line stands for the person too


@dataclass(frozen=True)
class _Sought:
    """A stored face has its `id`, and its `label` if it is the user's own."""

    model: str
    vector: np.ndarray
    id: int = 0
    label: int = 0


@dataclass(frozen=True)
class _Visible:
    """One model's faces in all that the user may see, by document. Another owner's `labels` are 0."""

    ids: np.ndarray
    documents: np.ndarray
    labels: np.ndarray
    clear: np.ndarray
    vectors: np.ndarray


def _choose(boxes: list[Region], region: Region | None) -> int:
    merits = [overlap(box, region)[0] if region else box[2] * box[3] for box in boxes]
    if not any(merits):
        raise UsageError(f"No face is found in {'that part of ' * bool(region)}the example.")
    return merits.index(max(merits))


def _sought(scope: Scope, example: Example) -> _Sought:
    if example.kind(scope) not in ANALYSER.kinds:
        raise UsageError("Only a photo or a video has faces.")
    if example.document is not None and (stored := faces.rows_of(scope.db, example.document)):
        metadata = documents.metadata_of(scope.db, example.document)
        region = example.region and region_fractions(example.region, metadata.width, metadata.height)
        face = stored[_choose([faces.box_of(face) for face in stored], region)]
        label = face["label"] if face["owner"] == scope.user.id else 0
        return _Sought(face["model"], vectors.from_bytes([face["vector"]])[0], face["id"], label or 0)
    if not FACES.is_ready():
        raise UnavailableError(f"The models that find faces are missing. {FACES.advice}")
    from humlens.vision.faces.cutting import Pyramid
    from humlens.vision.faces.finding import find_faces
    from humlens.vision.faces.networks import networks_in

    image, region = example.whole(scope)
    found = find_faces(Pyramid(image), *networks_in(FACES.folder))
    chosen = found[_choose([face.box for face in found], example.region and region)]
    return _Sought(FACES.fingerprint(), chosen.vector)


def _visible(scope: Scope, model: str) -> _Visible | None:
    def load() -> _Visible | None:
        rows = scope.select(
            f"f.id, d.n, iif(f.owner = {scope.user.id}, coalesce(f.label, 0), 0), f.clear, f.vector",
            tables="faces f CROSS JOIN documents d ON d.n = f.document",
            where="f.model = ?",
            then="ORDER BY f.document, f.number",
            values=[model],
            right=Right.CONTENT,
        ).all()
        if not rows:
            return None
        ids, numbers, labels, clear, stored = zip(*rows, strict=True)
        matrix = vectors.from_bytes(stored)
        return _Visible(np.array(ids), np.array(numbers), np.array(labels), np.array(clear, bool), matrix)

    return scope.db.cached(("faces", scope.user.id, model), load)


def _judge(scope: Scope, visible: _Visible, sought: _Sought) -> tuple[np.ndarray, np.ndarray]:
    """Each face's cosine with the person, and whether it is theirs. What the user has said outranks the vectors."""
    line = Line(faces=len(visible.ids))
    sure = visible.clear & (visible.vectors @ sought.vector >= line.cosine + _SURE_MARGIN) & (visible.ids != sought.id)
    count = sure.sum() + 1
    mean = (visible.vectors[sure].sum(axis=0) + sought.vector) / count
    cosines = visible.vectors @ mean
    is_theirs = line.admits(cosines, line.margin(count), np.linalg.norm(mean))
    if sought.label:
        refusing = scope.db.all("SELECT id, refused FROM faces WHERE owner = ? AND refused != '[]'", scope.user.id)
        is_theirs &= ~np.isin(visible.ids, [id for id, refused in refusing if sought.label in json.loads(refused)])
        if sought.label < 0:
            is_theirs &= visible.labels >= 0
        is_theirs |= visible.labels == sought.label
    return np.where(visible.ids == sought.id, 1, cosines.clip(0, 0.999)), is_theirs | (visible.ids == sought.id)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    sought = _sought(scope, example)
    visible = _visible(scope, sought.model)
    if visible is None:
        return Ranking.empty()
    cosines, is_theirs = _judge(scope, visible, sought)
    order = np.lexsort((-cosines, ~is_theirs, visible.documents))
    numbers, firsts = np.unique(visible.documents[order], return_index=True)
    best = order[firsts][np.isin(numbers, candidates)]

    def details(document: int) -> dict[str, object]:
        ranked = order[slice(*np.searchsorted(visible.documents, [document, document + 1]))]
        rows = {face["id"]: face for face in faces.rows_of(scope.db, document)}
        matching = [rows[visible.ids[i]] for i in ranked if is_theirs[i] or i == ranked[0]]
        if matching[0]["stop"] is not None:
            return details_of(list(dict.fromkeys((face["start"], face["stop"]) for face in matching)))
        box, metadata = faces.box_of(matching[0]), documents.metadata_of(scope.db, document)
        return {"region": region_pixels(box, metadata.width or 0, metadata.height or 0), "region_fractions": [*box]}

    return Ranking(visible.documents[best], cosines[best], is_theirs[best], details)


SPACE = Space(ANALYSER, rank)
