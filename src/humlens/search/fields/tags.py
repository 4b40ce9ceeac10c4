"""Fields about tags, places and other annotations."""

import json
import math
import re
from functools import partial

from humlens.catalogue import gazetteer
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path
from humlens.errors import UsageError
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql, joined

TAG_FIELDS = {
    "tag": "1",
    "event": "kind = 'event'",
    **{context: f"context = '{context}'" for context in ("who", "what", "where", "when")},
}
"""The tags among which each field looks."""

_NEAR_KM = 10


def _tagged(field: str, scope: Scope, value: str) -> Sql:
    from humlens.search.tag_match import TagMatch

    return TagMatch(scope, value, TAG_FIELDS[field], parts_of_names=field == "who").condition()


def located(scope: Scope, value: str) -> Sql:
    """The GPS position lies in a place of that name."""
    if not scope.db.value("SELECT 1 FROM located"):
        return Sql("0")
    paths = [folded_path(value), *(folded_path(path) for path, _, _ in gazetteer.towns_named(value))]
    return Sql(
        "d.n IN (SELECT document FROM located WHERE term IN (SELECT t.id FROM json_each(?) j "
        "CROSS JOIN term_levels l ON l.level = json_extract(j.value, '$[0]') "
        "CROSS JOIN terms t ON t.id = l.term AND instr(t.folded, json_extract(j.value, '$[1]'))))",
        (json.dumps([(folded.split("/")[-2], folded) for folded in paths]),),
    )


def _where(scope: Scope, value: str) -> Sql:
    return joined("OR", (_tagged("where", scope, value), located(scope, value)))


def _near(scope: Scope, value: str) -> Sql:
    found = re.fullmatch(r"(.*?)(?:[,~]\s*(\d{1,5}(?:\.\d+)?)\s*(km|m|mi))?", value, re.IGNORECASE | re.DOTALL)
    assert found
    km = float(found[2] or _NEAR_KM) * {"m": 0.001, "mi": 1.609344}.get((found[3] or "").lower(), 1)
    latitude, longitude = _centre(scope, found[1].strip())
    scope.db.connection.create_function("kilometres", 4, gazetteer.kilometres, deterministic=True)
    return Sql(
        f"d.n IN (SELECT document FROM located WHERE {gazetteer.around(latitude, longitude, km)} "
        "AND kilometres(?, ?, latitude, longitude) <= ?)",
        (latitude, longitude, km),
    )


def _centre(scope: Scope, text: str) -> tuple[float, float]:
    if re.fullmatch(r"[+-]?\d{1,3}(\.\d+)?\s*,\s*[+-]?\d{1,3}(\.\d+)?", text):
        latitude, longitude = map(float, text.split(","))
        if math.fabs(latitude) > 90 or math.fabs(longitude) > 180:
            raise UsageError(f"{text} is not on Earth. Write the latitude first, as in near:51.05,3.72.")
        return latitude, longitude
    tables = "located JOIN documents d ON d.n = document"
    row = scope.select(
        "latitude, longitude", tables=tables, where="d.id = ?", values=[text], right=Right.METADATA
    ).one()
    if row:
        return row[0], row[1]
    *regions, town = text.split("/")
    if position := gazetteer.position_of_town(town, regions):
        return position
    raise UsageError(
        f"No town is called '{text[:60]}'. Write near:ghent, near:canada/london, near:51.05,3.72 or the id of a "
        "photo with a position, and if you like a distance: near:ghent,25km."
    )


def _suggested(scope: Scope, value: str) -> Sql:
    from humlens.knowledge import suggestions

    return Sql(*suggestions.condition(scope, value))


FIELDS = [
    Field("tag", "tag:animal", "Any level of a tag, or a concept with all its kinds", partial(_tagged, "tag")),
    Field("who", "who:ann", "A person, group or organisation", partial(_tagged, "who")),
    Field("what", "what:boat", "A tag that says what, or a depicted thing", partial(_tagged, "what")),
    Field("where", "where:ghent", "A tag that says where, or the place of the GPS position", _where),
    Field("when", "when:christmas", "A tag that says when", partial(_tagged, "when")),
    Field("event", "event:wedding", "A depicted event, by name or type", partial(_tagged, "event")),
    Field("near", "near:ghent,25km", f"Within {_NEAR_KM} km, or as told, of a town, position or photo", _near),
    Field("suggested", "suggested:animal", "A concept that the model suggests", _suggested, Right.CONTENT),
]
