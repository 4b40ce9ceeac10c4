"""Format 2: entities, segments, scalars, kinds of steps in the journal, versions of readers, and plain column names."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from humlens.catalogue import tags
from humlens.catalogue.database import Database
from humlens.ontology.annotations import last_level
from humlens.progress import Progress, Watcher
from humlens.text import fold, natural

# A hide now holds at every location of a document, and places follow borders.
REDERIVE = ("places", "names", "series", "permissions")

_PARTS, _VECTOR_BYTES, _SIDE = 16, 128, 14
_CODE_BYTES = _PARTS * _VECTOR_BYTES
_BATCH = 2000


def apply(db: Database, watcher: Watcher) -> None:
    watcher(Progress("Upgrading the library: tables"))
    for trigger in db.column("SELECT name FROM sqlite_schema WHERE type = 'trigger'"):
        db.run(f"DROP TRIGGER {trigger}")
    for statement in Path(__file__).with_suffix(".sql").read_text("utf-8").split(";\n"):
        db.run(statement)
    orders = [(natural(fold(name)), document) for document, name in db.all("SELECT n, name FROM documents")]
    db.run_many("UPDATE documents SET name_order = ? WHERE n = ?", orders)
    _split_parts(db, watcher)
    _depict_events(db)


def _depict_events(db: Database) -> None:
    """An event that was only typed with a person becomes an annotation of its own, and so is listed and found."""
    for document, author, created, event in db.all(
        "SELECT document, author, created, json_extract(nullif(details, ''), '$.event') AS event FROM annotations "
        "WHERE event != '' AND NOT removed ORDER BY id"
    ):
        depicted = db.column("SELECT value FROM annotations WHERE document = ? AND kind = 'event'", document)
        if fold(last_level("event", event)) not in {fold(last_level("event", value)) for value in depicted}:
            row = {"document": document, "kind": "event", "value": event, "context": "what", "origin": "user"}
            db.insert("annotations", **row, term=tags.term(db, event), author=author, created=created)


def _split_parts(db: Database, watcher: Watcher) -> None:
    """Version 1 of `parts` held 16 vectors, and then the number of each patch's part. The vectors become segments."""
    whole = f"analyser = 'parts' AND version = 1 AND length(data) = {_CODE_BYTES + _SIDE**2}"
    documents = db.column(f"SELECT document FROM features WHERE {whole} ORDER BY document")
    for done in range(0, len(documents), _BATCH):
        watcher(Progress("Upgrading the library: regions", done, len(documents)))
        batch = documents[done : done + _BATCH]
        where = f"{whole} AND document BETWEEN {batch[0]} AND {batch[-1]}"
        stored = db.column(f"SELECT data FROM features WHERE {where} ORDER BY document")
        db.run_many(
            "INSERT INTO segments (analyser, document, number, x, y, width, height, vector) "
            "VALUES ('parts', ?, ?, ?, ?, ?, ?, ?)",
            _segments(batch, stored),
        )
        db.run(f"UPDATE features SET version = 2, data = substr(data, {_CODE_BYTES + 1}) WHERE {where}")


def _segments(documents: list[int], stored: list[bytes]) -> Iterator[tuple[object, ...]]:
    maps = np.frombuffer(b"".join(data[_CODE_BYTES:] for data in stored), np.uint8).reshape(-1, 1, _SIDE, _SIDE)
    members = maps == np.arange(_PARTS, dtype=np.uint8)[:, None, None]
    left, width = _extents(members.any(axis=2))
    top, height = _extents(members.any(axis=3))
    boxes = (np.stack([left, top, width, height], axis=-1) / _SIDE).tolist()
    for document, data, document_boxes in zip(documents, stored, boxes, strict=True):
        for number, box in enumerate(document_boxes):
            vector = data[number * _VECTOR_BYTES : (number + 1) * _VECTOR_BYTES]
            if any(vector):  # a part of a single patch has no vector
                yield document, number, *box, vector


def _extents(covered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first true position along the last axis, and the length up to the last one."""
    first = covered.argmax(axis=-1)
    return first, _SIDE - covered[..., ::-1].argmax(axis=-1) - first
