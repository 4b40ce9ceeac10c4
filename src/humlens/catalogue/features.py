"""The stored results of analysers."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.triggers import Derivation, Input
from humlens.model.analysis import Segment

Derive = Callable[[Database, int, bytes | None], None]
"""Replaces a document's rows in some table, given an analyser's bytes, or None if there are none."""


@dataclass(frozen=True)
class Feature:
    """One analyser's result for one document. With no `data`, `error` or `segments`, there was nothing to find."""

    analyser: str
    version: int
    data: bytes | None = None
    error: str | None = None
    segments: tuple[Segment, ...] = ()


def store(db: Database, document: int, feature: Feature) -> None:
    """In place of what that analyser found before."""
    columns = {"analyser": feature.analyser, "version": feature.version, "data": feature.data, "error": feature.error}
    db.insert("features", conflict="REPLACE", document=document, **columns)
    for table in ("segments", "segment_pictures"):
        db.run(f"DELETE FROM {table} WHERE analyser = ? AND document = ?", feature.analyser, document)
    pictures = [(document, feature.analyser, each.number, each.picture) for each in feature.segments if each.picture]
    if pictures:
        db.run_many("INSERT INTO segment_pictures (document, analyser, number, jpeg) VALUES (?, ?, ?, ?)", pictures)
    if feature.segments:
        db.run_many(
            "INSERT INTO segments (analyser, document, number, x, y, width, height, start, stop, vector, data) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(feature.analyser, document, *_segment_columns(segment)) for segment in feature.segments],
        )


def _segment_columns(segment: Segment) -> tuple[object, ...]:
    box, span = segment.box or [None] * 4, segment.span or [None] * 2
    return segment.number, *box, *span, segment.vector, segment.data


def withdraw(db: Database, document: int, analyser: str | None = None) -> None:
    """Have the next scan run one analyser on a document again, or all. Until then it has no such result."""
    sql = "SELECT analyser FROM features WHERE document = ? AND analyser = coalesce(?, analyser)"
    for name in db.column(sql, document, analyser):
        store(db, document, Feature(name, 0))


def load(db: Database, document: int, analyser: str, version: int) -> bytes | None:
    data: bytes | None = db.value(
        "SELECT data FROM features WHERE document = ? AND analyser = ? AND version = ?", document, analyser, version
    )
    return data


def segments_of(db: Database, document: int, analyser: str) -> list[Segment]:
    rows = db.all("SELECT * FROM segments WHERE analyser = ? AND document = ? ORDER BY number", analyser, document)
    return [
        Segment(
            row["number"],
            None if row["x"] is None else (row["x"], row["y"], row["width"], row["height"]),
            None if row["start"] is None else (row["start"], row["stop"]),
            row["vector"],
            row["data"],
        )
        for row in rows
    ]


def segment_at(db: Database, document: int, analyser: str, seconds: float) -> Segment | None:
    """The last one that has begun by a time, or else the first."""
    segments = segments_of(db, document, analyser)
    begun = [segment for segment in segments if segment.span and segment.span[0] <= seconds] or segments[:1]
    return begun[-1] if begun else None


def segment_picture(db: Database, document: int, analyser: str, number: int) -> bytes | None:
    sql = "SELECT jpeg FROM segment_pictures WHERE document = ? AND analyser = ? AND number = ?"
    jpeg: bytes | None = db.value(sql, document, analyser, number)
    return jpeg


def lacking(analyser: str, version: int) -> str:
    """A condition on the row `d` of `documents`: this version of the analyser has not seen it yet."""
    return (
        "NOT EXISTS (SELECT 1 FROM features f INDEXED BY features_by_version "
        f"WHERE f.analyser = '{analyser}' AND f.version = {version} AND f.document = d.n)"
    )


def any_document_meets(db: Database, condition: str) -> bool:
    """Of anyone's documents. It only tells a search that it can skip counting the user's."""
    sql = f"SELECT EXISTS (SELECT 1 FROM documents d WHERE d.active AND d.stack_parent IS NULL AND {condition})"
    return bool(db.cached(sql, lambda: db.value(sql), annotations=False))


def results_of(analyser: str) -> Input:
    return Input("features", when=f"{{row}}.analyser = '{analyser}'")


def derivation(analyser: str, version: int, derive: Derive) -> Derivation:
    """What another version of an analyser stored may have another form, so its rows wait for the next scan."""

    def update(db: Database, documents: list[int]) -> None:
        for document, stored_version, data in db.all(
            f"SELECT j.value, f.version, f.data FROM {JSON_LIST} j "
            "LEFT JOIN features f ON f.document = j.value AND f.analyser = ?",
            json.dumps(documents),
            analyser,
        ):
            if data is None or stored_version == version:
                derive(db, document, data)

    return Derivation(f"analyser {analyser}", (results_of(analyser),), update)
