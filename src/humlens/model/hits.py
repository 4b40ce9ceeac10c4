"""What a search returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from humlens.model.reading import Reading


@dataclass
class Hit:
    """`path` is absolute for the owner and the file's name for others.

    `score` is higher for better hits, and 1 for those of a plain filter. `confident` is false when the hit is only
    the least bad. `details` holds what a list needs to show it, and what the search has to say about it.
    """

    id: str
    path: str
    name: str
    kind: str
    available: bool
    score: float = 1.0
    confident: bool = True
    details: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "details"} | self.details


class Hits(list[Hit]):
    """The hits, best first. Beyond the limit there are `total` in all.

    `unanalysed` documents could not be judged yet, and `notes` say that and the like in words. `reading` is how the
    query's words were understood.
    """

    def __init__(self, hits: Iterable[Hit], total: int, unanalysed: int = 0, notes: Sequence[str] = ()) -> None:
        super().__init__(hits)
        self.total, self.unanalysed, self.notes = total, unanalysed, list(notes)
        self.reading = Reading()


@dataclass(frozen=True)
class Duplicates:
    """A group of files, the best first. `exact` ones have the same bytes, and so are one document."""

    exact: bool
    files: list[Hit]


@dataclass(frozen=True)
class Reason:
    """One term of a query that a document meets, and the steps that show it."""

    term: str
    steps: list[str]
