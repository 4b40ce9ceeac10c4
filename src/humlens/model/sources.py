"""Sources, the files in them, and how far indexing has come."""

import os
from dataclasses import dataclass, field

_MOST_SUFFIXES = 12

FolderOrUrl = str | os.PathLike[str]
"""A folder, or the URL of one on a server."""


@dataclass(frozen=True)
class FailedFile:
    """A file that could not be read or analysed, and why."""

    path: str
    reason: str


@dataclass
class Report:
    """Counts of files. `updated` ones were known, and have moved or changed. `notes` are warnings for people.

    `skipped` counts the files of no known format, by their suffix.
    """

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    offline: int = 0
    analysed: int = 0
    failures: list[FailedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)

    def extend(self, other: "Report") -> None:
        """Several scans skip the same files again, so those counts do not add up."""
        for name, value in vars(other).items():
            setattr(self, name, self.skipped | value if name == "skipped" else getattr(self, name) + value)

    def skipped_note(self) -> list[str]:
        """A sentence about the skipped files, if there are any."""
        ranked = sorted(self.skipped.items(), key=lambda item: (-item[1], item[0]))
        parts = [f"{count:,} {suffix or 'without a suffix'}" for suffix, count in ranked[:_MOST_SUFFIXES]]
        if rest := sum(count for _, count in ranked[_MOST_SUFFIXES:]):
            parts.append(f"{rest:,} others")
        return [f"Skipped, as of no known format: {', '.join(parts)}."] if parts else []


@dataclass(frozen=True)
class SourceState:
    """`scanned` is the time of the last scan, in UTC. `problem` completes a sentence about one that is away."""

    name: str
    path: str
    reachable: bool
    files: int
    excludes: list[str]
    scanned: str | None
    problem: str | None
    owner: str


@dataclass(frozen=True)
class Coverage:
    """How many of the documents that an analyser applies to it has seen."""

    done: int
    total: int


@dataclass(frozen=True)
class Status:
    """`model` says whether the model for words and meaning is on this machine."""

    documents: int
    kinds: dict[str, int]
    offline: int
    analysis: dict[str, Coverage]
    model: bool
    failures: list[FailedFile]


@dataclass(frozen=True)
class Kept:
    """A user's kept copies. Sizes are in bytes."""

    copies: int
    size: int
    limit: int


@dataclass(frozen=True)
class Uploaded:
    """`new` is false if the user had these very bytes already."""

    id: str
    path: str
    new: bool


@dataclass(frozen=True)
class Destination:
    """The folder in which uploads of some `kinds` land, and the users and guest links that then see them."""

    kinds: list[str]
    path: str
    seen_by: list[str]


@dataclass(frozen=True)
class Activity:
    """What indexing does for one user. `stage` is None when it rests, and `notes` are the last scan's warnings."""

    stage: str | None = None
    done: int = 0
    total: int | None = None
    seconds_left: int | None = None
    paused: bool = False
    notes: list[str] = field(default_factory=list)
