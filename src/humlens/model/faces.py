"""Faces, and the groups that they make."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Face:
    """One face in the document with the id `document`. `region` is left, top, width and height in pixels as displayed.

    In a video, `start` is the second at which it is seen. A `name` that is `automatic` has not been confirmed, and has
    a `confidence` from 0 to 1. A face that is not `clear` is tiny, blurred or turned away.
    """

    id: str
    document: str
    path: str
    region: list[int]
    start: float | None
    group: str
    name: str | None
    automatic: bool
    confidence: float | None
    clear: bool


@dataclass(frozen=True)
class FaceGroup:
    """The faces of one person, the best first. Its `id` is the person's name, or a number while it has none.

    It has `size` faces in so many `documents`. Of those faces, `automatic` have a name that is not confirmed.
    """

    id: str
    name: str | None
    hidden: bool
    size: int
    documents: int
    automatic: int
    faces: list[Face]


@dataclass(frozen=True)
class FaceQuestion:
    """Two groups that may be one person, each with a few faces. `likeness` is a cosine, and `other` has no name."""

    one: FaceGroup
    other: FaceGroup
    likeness: float


@dataclass(frozen=True)
class FaceStatus:
    """Whether the user has faces `enabled`, how many `faces` were found, and how many documents are `waiting`.

    `missing` says why none can be found and what to do, or is None if the models are there.
    """

    enabled: bool
    faces: int
    waiting: int
    missing: str | None
