"""Input past each stated limit is refused, for that reason, within the caps that `oversized` sets."""

import json

from trials.programs import run

from humlens import limits

REASONS = {
    "PIXELS": "500,000,000 pixels",
    "DURATION_SECONDS": "100 hours",
    "MIDI_BYTES": "16 MB",
    "RENDERED_SECONDS": "2 hours",
    "HUM_SECONDS": "20 minutes",
    "TYPED_NOTES": "200 notes",
    "TRACK_BYTES": "64 MB",
    "SIDECAR_BYTES": "32 MB",
    "TILE_BYTES": "at most 4 MB",
    "REQUEST_BYTES": "16 MB",
    "UPLOAD_BYTES": "256 MB",
    "STORED_UPLOAD_BYTES": "32,768 MB",
    "QUERY_CHARACTERS": "10,000 characters",
    "QUERY_TERMS": "300 terms",
    "QUERY_DEPTH": "20 levels",
    "NAME_CHARACTERS": "1,000 characters",
    "JUDGEMENTS": "2,000 judged",
    "ICONS": "256 icons",
    "AUDITED_ELEMENTS": "1 to 4,096",
    "TABLE_BYTES": "1,024 MB",
    "COMMENT_CHARACTERS": "100,000 characters",
    "SPLINE_NUMBERS": "6,000",
    "TEXT_BYTES": "32 MB",
    "IMPORT_BYTES": "2,048 MB",
    "RULE_ATOMS": "1 to 30",
    "INFERRED_STATEMENTS": "statements would follow",
    "SPARQL_CHARACTERS": "100,000 characters",
    "different members": "500 members",
    "days of a link": "3650",
    "key labels": "16 MB",
    "key tree": "64 MB",
    "scene rules": "1 MB",
    "scene model": "not a scene model",
    "scene classes": "1 MB",
}
# These are themselves caps on the time and memory of a query's process. The tests of SPARQL lower the first two.
BUDGETS = {"SPARQL_SECONDS", "SPARQL_BYTES", "GRAPH_BYTES", "GRAPH_STATEMENTS"}


def test_every_limit_is_tried():
    assert {name for name in vars(limits) if name.isupper()} <= {*REASONS, *BUDGETS}


def test_input_past_a_limit_is_refused_quickly(tmp_path):
    refusals = json.loads(run("oversized", cwd=tmp_path))
    assert {name: refusals.get(name) for name, why in REASONS.items() if why not in refusals.get(name, "")} == {}
