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
from humlens.vision.faces.grouping import sums_by
from humlens.vision.faces.line import Line

_WITH_DOCUMENTS = "faces f CROSS JOIN documents d ON d.n = f.document"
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
    """One model's faces in all that the user may see, by document. Another owner's `labels` and `clusters` are 0."""

    ids: np.ndarray
    documents: np.ndarray
    labels: np.ndarray
    clusters: np.ndarray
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
    stored = [] if example.document is None else faces.rows_of(scope.db, example.document)
    if (moment := example.moment(scope)) and moment.span:
        start, end = moment.span
        stored = [face for face in stored if face["stop"] is not None and face["start"] < end and face["stop"] > start]
    if example.document is not None and stored:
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


def _sees_a_face(scope: Scope) -> bool:
    return bool(scope.select("1", tables=_WITH_DOCUMENTS, then="LIMIT 1", right=Right.CONTENT).value())


def _visible(scope: Scope, model: str) -> _Visible | None:
    def load() -> _Visible | None:
        own = f"(f.owner = {scope.user.id})"
        rows = scope.select(
            f"f.vector, f.clear, f.id, d.n, {own} * coalesce(f.label, 0), {own} * coalesce(f.cluster, 0)",
            tables=_WITH_DOCUMENTS,
            where="f.model = ?",
            then="ORDER BY f.document, f.number",
            values=[model],
            right=Right.CONTENT,
        ).all()
        if not rows:
            return None
        stored, clear, *columns = zip(*rows, strict=True)
        ids, numbers, labels, clusters = map(np.array, columns)
        return _Visible(ids, numbers, labels, clusters, np.array(clear, bool), vectors.from_bytes(stored))

    return scope.db.cached(("faces", scope.user.id, model), load)


def _nearest_label(visible: _Visible, vector: np.ndarray, line: Line) -> int:
    """The label that a face would get if it were among the user's own, or 0."""
    telling = np.flatnonzero(visible.clear & (visible.labels != 0))
    if not len(telling):
        return 0
    looks = np.c_[visible.labels, visible.clusters][
        telling
    ]  # a person's clusters, such as their ages, count one by one
    keys, parts, sizes = np.unique(looks, axis=0, return_inverse=True, return_counts=True)
    means = sums_by(parts.ravel(), visible.vectors[telling], len(sizes)) / sizes[:, None]
    cosines = means @ vector
    is_near = line.admits(cosines, line.margin(sizes), np.linalg.norm(means, axis=1))
    return int(keys[is_near][cosines[is_near].argmax(), 0]) if is_near.any() else 0


def _judge(scope: Scope, visible: _Visible, sought: _Sought) -> tuple[np.ndarray, np.ndarray]:
    """Each face's cosine with the person, and whether it is theirs. What the user has said outranks the vectors."""
    line = Line(faces=len(visible.ids))
    sure = visible.clear & (visible.vectors @ sought.vector >= line.cosine + _SURE_MARGIN) & (visible.ids != sought.id)
    count = sure.sum() + 1
    mean = (visible.vectors[sure].sum(axis=0) + sought.vector) / count
    cosines = visible.vectors @ mean
    is_theirs = line.admits(cosines, line.margin(count), np.linalg.norm(mean))
    if label := sought.label or _nearest_label(visible, sought.vector, line):
        refusing = scope.db.all("SELECT id, refused FROM faces WHERE owner = ? AND refused != '[]'", scope.user.id)
        is_theirs &= ~np.isin(visible.ids, [id for id, refused in refusing if label in json.loads(refused)])
        if label < 0:
            is_theirs &= visible.labels >= 0
        is_theirs |= visible.labels == label
    return np.where(visible.ids == sought.id, 1, cosines.clip(0, 0.999)), is_theirs | (visible.ids == sought.id)


def rank(scope: Scope, example: Example, candidates: np.ndarray) -> Ranking:
    if not (faces.is_switched_on(scope.db, scope.user.id) or _sees_a_face(scope)):
        raise UnavailableError("Faces are switched off for your photos. 'humlens faces on' switches them on.")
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
