"""Declared scalars, such as the musical key. The value that a user set, the tagged and the detected one stay apart."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from humlens.catalogue import features
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.catalogue.triggers import Derivation, Input
from humlens.media.metadata import Metadata
from humlens.model.analysis import Scalar

STEP = "scalar"
NONE = "none"
"""What people type for a document that has no such value."""

ALL_VALUES = "(SELECT json_group_object(name, value) FROM scalars WHERE document = d.n)"
"""SQL for every scalar of the row `d`, as a JSON object. Show each only to whoever has its right."""


@dataclass(frozen=True)
class Choice:
    """The value that a user set, as people write it. None says that the document has no such value."""

    value: str | None
    author: int


def right_for(scalar: Scalar) -> Right:
    return Right.METADATA if scalar.is_metadata else Right.CONTENT


def column(scalar: Scalar) -> str:
    """SQL for the value that counts of the row `d` of `documents`."""
    return f"(SELECT value FROM scalars WHERE document = d.n AND name = '{scalar.name}')"


def choice_of(db: Database, document: int, name: str) -> Choice | None:
    row = db.one("SELECT value, author FROM chosen_scalars WHERE document = ? AND name = ?", document, name)
    return Choice(*row) if row else None


def choose(change: Change, document: int, name: str, choice: Choice | None) -> None:
    """Set a user's value, or without one go back to the tagged or detected value."""
    db, before = change.db, choice_of(change.db, document, name)
    if choice == before:
        return
    if choice:
        db.insert("chosen_scalars", conflict="REPLACE", document=document, name=name, **vars(choice))
    else:
        db.run("DELETE FROM chosen_scalars WHERE document = ? AND name = ?", document, name)
    shown = choice or before
    assert shown
    item: dict[str, Any] = {"name": name, "before": before and vars(before), "after": choice and vars(choice)}
    change.record(STEP, document, "add" if choice else "remove", f"{name} {shown.value or NONE}", item)


def derivation(scalar: Scalar, analyser: str, version: int, kinds: Collection[str]) -> Derivation:
    def update(db: Database, documents: list[int]) -> None:
        rows = db.all(
            "SELECT d.n, c.author, c.value, m.merged, f.data FROM documents d "
            "JOIN descriptions m ON m.document = d.n "
            "LEFT JOIN chosen_scalars c ON c.document = d.n AND c.name = ? "
            "LEFT JOIN features f ON f.document = d.n AND f.analyser = ? AND f.version = ? "
            f"WHERE d.n IN {JSON_LIST} AND d.kind IN {JSON_LIST}",
            scalar.name,
            analyser,
            version,
            json.dumps(documents),
            json.dumps([*kinds]),
        )
        for document, author, chosen, merged, data in rows:
            value = _parsed(scalar, chosen) if author else _found(scalar, merged, data)
            if value is None:
                db.run("DELETE FROM scalars WHERE document = ? AND name = ?", document, scalar.name)
            else:
                db.insert("scalars", conflict="REPLACE", document=document, name=scalar.name, value=value)

    inputs = [features.results_of(analyser), Input("chosen_scalars", "value", when=f"{{row}}.name = '{scalar.name}'")]
    if scalar.tagged:
        inputs.append(Input("descriptions", "merged"))
    return Derivation(f"scalar {scalar.name}", tuple(inputs), update)


def _parsed(scalar: Scalar, text: str | None) -> float | None:
    return None if text is None else scalar.parse(text)


def _found(scalar: Scalar, merged: str, data: bytes | None) -> float | None:
    tagged = scalar.tagged(Metadata.from_json(merged)) if scalar.tagged else None
    if tagged is not None:
        return tagged
    return scalar.detected(data) if data else None
