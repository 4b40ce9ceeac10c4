"""What people and files say of documents, and the history of it."""

from dataclasses import dataclass
from typing import Any

from humlens.model.record import Record


@dataclass(frozen=True)
class Step:
    """One thing that was done: `action` is `add`, `remove` or `change`.

    The steps of one edit share `change`, which `undo` takes.
    """

    change: int
    document: str | None
    author: str
    time: str
    action: str
    summary: str
    undone: bool


@dataclass(frozen=True)
class Suggestion:
    """A concept that the model sees in a picture, with the analyser, its version and the time that found it."""

    name: str
    concept: str
    confidence: float
    algorithm: str
    version: int
    time: str


class DocumentAnnotation(Record):
    """One thing that is said of a document. `position` is in pixels as displayed, and `origin` is `user` or `file`.

    `credit` is the author that an import named, and `removable` says whether the acting user may remove it.
    """

    id: int
    kind: str
    value: str
    context: str
    position: dict[str, Any] | None
    role: str
    event: str
    type: str
    scale: tuple[float, float] | None
    author: str
    credit: str
    origin: str
    created: str
    removable: bool


@dataclass(frozen=True)
class ChangeSummary:
    """One edit in a sentence. It touched `documents` documents, and `document` is the id of the only one.

    `edit` is the change that an undo or a redo goes back to, and otherwise `change` itself. `undoable` says whether the
    acting user can take it back.
    """

    change: int
    author: str
    time: str
    summary: str
    documents: int
    document: str | None
    edit: int
    undone: bool
    undoable: bool


@dataclass(frozen=True)
class Geotagged:
    """How many documents a track `placed`, and how many were `skipped`: they had a position, no time, or lay off it."""

    change: int | None
    placed: int
    skipped: int
