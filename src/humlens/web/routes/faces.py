"""Faces, their groups, and saying who they are."""

from fastapi import Request, Response

from humlens.model.faces import Face, FaceGroup, FaceQuestion, FaceStatus
from humlens.web.common import Visitor
from humlens.web.routing import Body, Changed, Json, api_router, changed

router = api_router("faces")


class ChosenFaces(Body):
    faces: list[str]


class FaceNaming(ChosenFaces):
    name: str


class FaceHiding(ChosenFaces):
    hidden: bool = True


class FacePair(Body):
    one: str
    other: str


class FaceSwitch(Body):
    enabled: bool


@router.get("/faces")
def faces(
    library: Visitor, singles: bool = False, hidden: bool = False, limit: int | None = None, sample: int | None = None
) -> Json[list[FaceGroup]]:
    """The visitor's people, then up to `limit` groups without a name, each with its best `sample` faces."""
    return Json(library.faces(singles=singles, hidden=hidden, limit=limit, sample=sample))


@router.get("/faces/group")
def face_group(
    library: Visitor, group: str, limit: int | None = None, offset: int = 0, doubtful: bool = False
) -> Json[FaceGroup]:
    """One group with its faces: the best first, or with `doubtful` the least sure automatic matches."""
    return Json(library.face_group(group, limit=limit, offset=offset, doubtful=doubtful))


@router.get("/faces/questions")
def face_questions(library: Visitor, limit: int = 20) -> Json[list[FaceQuestion]]:
    """Pairs of groups that may be one person."""
    return Json(library.face_questions(limit=limit))


@router.get("/faces/status")
def face_status(library: Visitor) -> Json[FaceStatus]:
    """Whether faces are being found for the visitor, and what is missing."""
    return Json(library.face_status())


@router.put("/faces/status", status_code=204)
def use_faces(library: Visitor, request: Request, body: FaceSwitch) -> None:
    """Switch faces on or off for the visitor's own documents. Off deletes them."""
    library.use_faces(body.enabled)
    if body.enabled:
        request.app.state.indexer.analyse(library.user)


@router.get("/faces/{id}/picture", response_class=Response)
def face_picture(library: Visitor, id: str) -> Response:
    """A small JPEG of one of the visitor's faces."""
    return Response(library.face_picture(id), media_type="image/jpeg")


@router.get("/documents/{id}/faces")
def faces_in(library: Visitor, id: str) -> Json[list[Face]]:
    """The faces of a photo or video. Only its owner gets any."""
    return Json(library.faces_in(id))


@router.post("/faces/name")
def name_faces(library: Visitor, body: FaceNaming) -> Json[Changed]:
    """Say who some faces are. Here and below, `faces` holds the ids of faces or of groups."""
    return changed(library.name_faces(*body.faces, name=body.name))


@router.post("/faces/confirm")
def confirm_faces(library: Visitor, body: ChosenFaces) -> Json[Changed]:
    """Make automatic matches the visitor's own word."""
    return changed(library.confirm_faces(*body.faces))


@router.post("/faces/reject")
def reject_faces(library: Visitor, body: ChosenFaces) -> Json[Changed]:
    """Say that some faces are not the person whose name they have."""
    return changed(library.reject_faces(*body.faces))


@router.post("/faces/take-out")
def take_out_faces(library: Visitor, body: ChosenFaces) -> Json[Changed]:
    """Take single faces out of their groups."""
    return changed(library.take_out_faces(*body.faces))


@router.post("/faces/merge")
def merge_faces(library: Visitor, body: ChosenFaces) -> Json[Changed]:
    """Say that some groups are one person."""
    return changed(library.merge_faces(*body.faces))


@router.post("/faces/separate")
def separate_faces(library: Visitor, body: FacePair) -> Json[Changed]:
    """Say that two groups are different people."""
    return changed(library.separate_faces(body.one, body.other))


@router.post("/faces/hide")
def hide_faces(library: Visitor, body: FaceHiding) -> Json[Changed]:
    """Hide strangers, or show them again."""
    return changed(library.hide_faces(*body.faces, hidden=body.hidden))


@router.post("/faces/regroup", status_code=204)
def regroup_faces(library: Visitor) -> None:
    """Group all of the visitor's faces anew."""
    library.regroup_faces()
