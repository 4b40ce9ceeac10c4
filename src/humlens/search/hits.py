"""What a search returns."""

import json
from collections.abc import Sequence

from humlens.catalogue.annotations import pictured
from humlens.catalogue.locations import absolute
from humlens.catalogue.rights import Right, permits
from humlens.model.hits import Hit
from humlens.music.tonality.names import WHEEL
from humlens.search.scope import Scope

_SHOWN = ("width", "height", "duration", "captured", "title", "artist", "album", "disc", "track", "rating")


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
