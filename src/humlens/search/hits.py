"""What a search returns."""

import json
import sqlite3
from collections.abc import Sequence

from humlens.analysers import all_scalars
from humlens.catalogue import scalars
from humlens.catalogue.annotations import pictured
from humlens.catalogue.locations import BEST_LOCATION, absolute
from humlens.catalogue.rights import Right
from humlens.model.hits import Hit
from humlens.search.scope import EACH_OF, Scope

_SHOWN = ("width", "height", "duration", "captured", "title", "artist", "album", "disc", "track", "rating")


def hits_for(scope: Scope, numbers: Sequence[int], stacks: Sequence[list[int]] = ()) -> list[Hit]:
    """A hit for each of some documents that the user knows of, in the same order. Each may stand for a stack."""
    sees_content, sees_metadata = scope.may(Right.CONTENT), scope.may(Right.METADATA)
    rows = scope.select(
        f"d.id, d.name, d.kind, d.available, s.root, l.path, {scope.may(Right.OWN)} AS own, "
        f"{sees_content} AS sees_content, {sees_metadata} AS sees_metadata, {scalars.ALL_VALUES} AS scalars, "
        f"{sees_content} AND EXISTS (SELECT 1 FROM thumbnails WHERE document = {pictured(scope)}) AS thumbnail, "
        f"(SELECT merged FROM descriptions WHERE document = d.n AND {sees_metadata}) AS metadata",
        tables=f"{EACH_OF} LEFT JOIN locations l ON l.id = {BEST_LOCATION} LEFT JOIN sources s ON s.id = l.source",
        values=[json.dumps(numbers)],
        companions=True,
    )
    hits = [_hit(row) for row in rows]
    sizes = {number: len(stack) for stack in stacks for number in stack}
    for number, hit in zip(numbers, hits, strict=True) if sizes else ():
        if number in sizes:
            hit.details["stacked"] = sizes[number]
    return hits


def _hit(row: sqlite3.Row) -> Hit:
    metadata = json.loads(row["metadata"] or "{}")
    details = {name: metadata[name] for name in _SHOWN if name in metadata}
    details["thumbnail"] = bool(row["thumbnail"])
    if row["scalars"] != "{}":
        values = json.loads(row["scalars"])
        for scalar, _ in all_scalars():
            if scalar.name in values and row["sees_metadata" if scalar.is_metadata else "sees_content"]:
                details |= scalar.shown(values[scalar.name])
    path = absolute(row["root"], row["path"]) if row["own"] else row["name"]
    return Hit(row["id"], path, row["name"], row["kind"], bool(row["available"]), details=details)
