"""What owners have said of the faces in their pictures, other than by a name with a box.

A verdict is about a place in a picture, not about a row of `faces`, so it outlasts any analysis.

A *label* says who someone is. A positive one is the number of an unnamed group, and a negative one is minus the id of
a person's entity.
"""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from humlens.catalogue import entities
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change

STEP = "face"

IS, NOT = "is", "not"
APART = "apart"
"""The face was taken out of its cluster. The label is the number of its own group."""
HIDDEN = "hidden"


@dataclass(frozen=True)
class Verdict:
    """`box` is JSON, in fractions. `start` is the second of a video's frame, and 0 for a photo."""

    document: int
    box: str
    start: float
    kind: str
    label: int = 0


_COLUMNS = "document, box, start, kind, label"


def of(db: Database, document: int) -> list[Verdict]:
    """The oldest first."""
    rows = db.all(f"SELECT {_COLUMNS} FROM face_verdicts WHERE document = ? ORDER BY id", document)
    return [Verdict(*row) for row in rows]


def put(change: Change, verdict: Verdict, summary: str, *, stands: bool = True) -> None:
    """Add a verdict, or without `stands` take it away. `summary` completes "Changed"."""
    values = [*asdict(verdict).values()]
    if stands:
        done = change.db.run(f"INSERT OR IGNORE INTO face_verdicts ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", *values)
    else:
        done = change.db.run(f"DELETE FROM face_verdicts WHERE ({_COLUMNS}) = (?, ?, ?, ?, ?)", *values)
    if done.rowcount:
        item = {"verdict": values[1:], "stands": stands, "summary": summary}
        change.record(STEP, verdict.document, "change", summary, item)


def take_back(change: Change, document: int, item: dict[str, Any]) -> None:
    put(change, Verdict(document, *item["verdict"]), item["summary"], stands=not item["stands"])


def redirect_refusals(change: Change, old: set[int], new: int, summary: str) -> None:
    """A face that is not in some unnamed groups is not in the one that they become."""
    rows = change.db.all(
        f"SELECT {_COLUMNS} FROM face_verdicts WHERE kind = '{NOT}' AND label IN {JSON_LIST} "
        "AND (SELECT owner FROM documents WHERE n = document) = ?",
        json.dumps([*old - {new}]),
        change.author,
    )
    for verdict in (Verdict(*row) for row in rows):
        put(change, verdict, summary, stands=False)
        put(change, replace(verdict, label=new), summary)


def carry_over(change: Change, source: int, target: int) -> None:
    """To a duplicate, unless that has verdicts of its own."""
    for verdict in [] if of(change.db, target) else of(change.db, source):
        put(change, replace(verdict, document=target), "the faces of a duplicate")


def label_of(db: Database, entity: int) -> int:
    """That of the person whom an entity stands for today. That of one who has been purged matches no face."""
    while merged_into := db.value("SELECT merged_into FROM entities WHERE id = ?", entity):
        entity = merged_into
    return -entity


def name_of(db: Database, label: int) -> str:
    return str(entities.state_of(db, -label)["name"])


def new_numbers(db: Database, owner: int, count: int = 1) -> range:
    """Each owner counts their own groups, so that the numbers tell nothing of anyone else's."""
    db.insert("face_settings", conflict="IGNORE", owner=owner)
    last = db.value("SELECT last_number FROM face_settings WHERE owner = ?", owner)
    db.update("face_settings", owner, last_number=last + count)
    return range(last + 1, last + count + 1)
