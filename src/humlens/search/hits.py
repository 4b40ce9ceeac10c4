"""What a search returns."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from humlens.catalogue.annotations import pictured
from humlens.catalogue.locations import absolute
from humlens.catalogue.rights import Right, permits
from humlens.music.tonality.names import WHEEL
from humlens.search.scope import Scope

_SHOWN = ("width", "height", "duration", "captured", "title", "artist", "album", "disc", "track", "rating")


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

    `unanalysed` documents could not be judged yet, and `notes` say that and the like in words.
    """

    def __init__(self, hits: Iterable[Hit], total: int, unanalysed: int = 0, notes: Sequence[str] = ()) -> None:
        super().__init__(hits)
        self.total, self.unanalysed, self.notes = total, unanalysed, list(notes)


def hits_for(scope: Scope, numbers: Sequence[int]) -> list[Hit]:
    """A hit for each of some documents that the user knows of, in the same order."""
    may = {right: permits(scope.user, right) for right in (Right.OWN, Right.CONTENT, Right.METADATA)}
    rows = scope.db.all(
        f"SELECT d.id, d.name, d.kind, d.available, d.wheel, s.root, l.path, {may[Right.OWN]} AS own, "
        f"{may[Right.CONTENT]} AND EXISTS (SELECT 1 FROM thumbnails WHERE document = {pictured(scope.user)}) "
        "AS thumbnail, "
        f"(SELECT merged FROM descriptions WHERE document = d.n AND {may[Right.METADATA]}) AS metadata "
        "FROM json_each(?) j CROSS JOIN documents d ON d.n = j.value LEFT JOIN locations l ON l.id = "
        "(SELECT id FROM locations WHERE document = d.n ORDER BY present DESC, id LIMIT 1) "
        "LEFT JOIN sources s ON s.id = l.source",
        json.dumps(numbers),
    )
    hits = []
    for row in rows:
        metadata = json.loads(row["metadata"] or "{}")
        details = {name: metadata[name] for name in _SHOWN if name in metadata} | {"thumbnail": bool(row["thumbnail"])}
        if row["metadata"] and row["wheel"] is not None:
            details |= {"key": str(WHEEL[row["wheel"]]), "camelot": WHEEL[row["wheel"]].camelot}
        path = absolute(row["root"], row["path"]) if row["own"] else row["name"]
        hits.append(Hit(row["id"], path, row["name"], row["kind"], bool(row["available"]), details=details))
    return hits
