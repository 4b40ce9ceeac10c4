"""The registry of all derived data. Every change runs it on what it has touched, and `check` on everything."""

import json
from collections.abc import Iterable

from humlens.catalogue import audiences, descriptions, entities, faces, places, series, word_index
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.triggers import Derivation, Input

_ITSELF = "SELECT {row}.n"


def registry(of_analysers: Iterable[Derivation]) -> list[Derivation]:
    """Each comes after all that write its inputs."""
    return [
        descriptions.DERIVATION,
        places.DERIVATION,
        entities.DERIVATION,
        faces.DERIVATION,
        word_index.DERIVATION,
        series.DERIVATION,
        *of_analysers,
        audiences.DERIVATION,
        _REVISIONS,
        _LISTING_VERSION,
    ]


def _revise(db: Database, documents: list[int]) -> None:
    db.run(f"REPLACE INTO revisions (document) SELECT * FROM {JSON_LIST}", json.dumps(documents))


def _restamp_statements(db: Database) -> None:
    db.run("REPLACE INTO statement_stamps SELECT author, random() FROM statements WHERE document IS NULL GROUP BY 1")


def _raise_listing_version(db: Database, documents: list[int]) -> None:
    db.run("UPDATE library SET listing_version = listing_version + 1")


_REVISIONS = Derivation(
    "revisions",
    (
        Input("documents", "active available audience name file_hash content_hash", _ITSELF, updates_only=True),
        Input("descriptions", "merged"),
        Input("located", "term"),
        Input("originals"),
        Input("locations", "source path sidecar_original"),
        Input("annotations", "term removed"),
        Input("statements", when="{row}.document NOT NULL"),
        Input("history", when="{row}.document NOT NULL"),
        Input("features"),
        Input("faces", "term confidence", when="{row}.term NOT NULL"),
        Input("scalars", "value"),
        Input("chosen_scalars", "value"),
        Input("kept"),
        Input("collection_items", "document position"),
        Input("collections", "name", "SELECT document FROM collection_items WHERE collection = {row}.id"),
        Input("sources", "name", "SELECT document FROM locations WHERE source = {row}.id", updates_only=True),
    ),
    _revise,
    reset=_restamp_statements,
)

_LISTING_VERSION = Derivation(
    "listing version",
    (Input("documents", "active stack_parent audience", _ITSELF), Input("features")),
    _raise_listing_version,
)
