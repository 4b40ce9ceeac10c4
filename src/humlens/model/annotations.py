"""What people and files say of documents, and the history of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """One thing that was added or removed. The steps of one action share `change`, which `undo` takes."""

    change: int
    document: str | None
    author: str
    time: str
    action: str
    summary: str
    undone: bool


@dataclass(frozen=True)
class Suggestion:
    name: str
    concept: str
    confidence: float
    algorithm: str
    version: int
    time: str
