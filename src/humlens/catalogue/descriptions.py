"""What is derived from a document's files, sidecars and corrections: its metadata and searchable columns."""

import json
import os
import posixpath
import sqlite3
import time
from dataclasses import replace

from humlens.catalogue import capture_times, file_annotations, places
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.documents import embedded_metadata_of, exported_metadata_of
from humlens.catalogue.locations import path_columns
from humlens.catalogue.triggers import Derivation, Input
from humlens.media.formats import VISUAL_KINDS
from humlens.media.metadata import Metadata
from humlens.media.tracks import disc_of
from humlens.ontology.annotations import KINDS
from humlens.text import fold, natural, readable

NAME = "description"
BACKWARDS = str.maketrans("0123456789", "9876543210")
UNDATED = "0}"
"""How the `ordering` of a picture without a date begins: after all that have one."""

READ_AGAIN = Input("documents", "reader_version", "SELECT {row}.n", updates_only=True)
"""A newer release may make more of a file that it reads just as before, such as a date of its name."""

_CORRECTING_KINDS = tuple(name for name, kind in KINDS.items() if kind.field)


def with_stack_parents(db: Database, documents: list[int]) -> list[int]:
    """A photo's description and words take in those of its companions."""
    parents = db.column(f"SELECT stack_parent FROM documents WHERE n IN {JSON_LIST}", json.dumps(documents))
    return list(dict.fromkeys([*documents, *filter(None, parents)]))


def file_name(path: bytes) -> str:
    return readable(posixpath.basename(os.fsdecode(path)))


def _update(db: Database, documents: list[int]) -> None:
    for document in with_stack_parents(db, documents):
        _describe(db, document)


def _describe(db: Database, document: int) -> None:
    row = db.one("SELECT owner, kind, forgotten, stack_parent FROM documents WHERE n = ?", document)
    locations = _locations(db, document)
    if not locations:
        db.update("documents", document, active=0, available=0)
        return
    metadata, files = _as_the_files_say(db, document, locations), list(locations)
    for companion in db.column("SELECT n FROM documents WHERE stack_parent = ?", document):
        theirs = _locations(db, companion)
        metadata = _with_companion(metadata, _as_the_files_say(db, companion, theirs))
        files += theirs
    if row["stack_parent"] is None:
        standing = file_annotations.follow_file(db, document, row["owner"], metadata)
        if file_annotations.has_echoed_date(db, document):  # so that undoing the correction brings the old date back
            metadata = metadata.with_time_of(_as_the_files_say(db, document, []))
        metadata = file_annotations.corrected(metadata, standing, row["owner"])
        places.locate(db, document, metadata.gps)
    metadata = capture_times.completed(metadata, [file_name(location["path"]) for location in locations])
    if row["kind"] == "audio" and not metadata.disc:
        metadata = replace(metadata, disc=disc_of(file_name(posixpath.dirname(locations[0]["path"]))))
    db.update("descriptions", document, merged=metadata.to_json())
    names = [file_name(location["path"]) for location in files]
    modified = locations[0]["modified"] // 10**9
    db.update(
        "documents",
        document,
        active=row["forgotten"] is None,
        available=locations[0]["present"] or bool(db.value("SELECT 1 FROM kept WHERE document = ?", document)),
        name=names[0],
        folded_name="/".join(dict.fromkeys(map(fold, names))),
        name_order=natural(fold(names[0])),
        ordering=_ordering(row["kind"], metadata, modified, natural(fold(names[0]))),
        modified=modified,
        captured=metadata.captured,
        year=metadata.year or (int(metadata.captured[:4]) if metadata.captured else None),
        rating=metadata.rating,
        duration=metadata.duration,
        folded_title=_folded(metadata.title),
        folded_camera=_folded(f"{metadata.make or ''} {metadata.model or ''}"),
        folded_artist=_folded(*metadata.artist, metadata.album_artist),
        folded_album=_folded(metadata.album),
        folded_genre=_folded(*metadata.genre),
    )


def _locations(db: Database, document: int) -> list[sqlite3.Row]:
    return db.all(
        "SELECT path, modified, present, sidecar FROM locations WHERE document = ? ORDER BY present DESC, id", document
    )


def _as_the_files_say(db: Database, document: int, locations: list[sqlite3.Row]) -> Metadata:
    metadata = embedded_metadata_of(db, document)
    if exported := exported_metadata_of(db, document):
        metadata = metadata.overlaid(exported)
    for location in reversed(locations):
        if location["sidecar"]:
            metadata = metadata.overlaid(Metadata.from_json(location["sidecar"]))
    return metadata


def _with_companion(own: Metadata, other: Metadata) -> Metadata:
    """What was said of a RAW file holds for its JPEG, where that says nothing itself."""
    fields = ("title", "caption", "gps", "creator", "rights", "rating")
    missing = {name: getattr(other, name) for name in fields if not getattr(own, name)}
    return own.overlaid(Metadata(keywords=other.keywords, hierarchies=other.hierarchies, marks=other.marks, **missing))


def _folded(*texts: str | None) -> str | None:
    return "\n".join(filter(None, (fold(text or "") for text in texts))) or None


def _ordering(kind: str, metadata: Metadata, modified: int, name: str) -> str:
    """Pictures come first, the newest on top, then the undated. Music follows by album, in disc and track order."""
    if kind in VISUAL_KINDS and metadata.captured:
        return f"0{metadata.captured.ljust(19, '0').translate(BACKWARDS)}{name}"
    if kind in VISUAL_KINDS:
        return f"{UNDATED}{time.strftime('%Y%m%d%H%M%S', time.gmtime(max(modified, 0))).translate(BACKWARDS)}{name}"
    album, album_artist = natural(_folded(metadata.album) or "~"), _folded(metadata.album_artist) or ""
    return f"1{album}\1{album_artist}\1{metadata.disc or 1:04}{metadata.side or ''}{metadata.track or 0:04}{name}"


def _refold_paths(db: Database) -> None:
    for location, path, stem, folder in db.all("SELECT id, path, stem, folded_folder FROM locations"):
        columns = path_columns(os.fsdecode(path))
        if (stem, folder) != (columns["stem"], columns["folded_folder"]):
            db.update("locations", location, stem=columns["stem"], folded_folder=columns["folded_folder"])


DERIVATION = Derivation(
    NAME,
    (
        Input("locations", "path modified present sidecar"),
        Input("descriptions", "embedded exported"),
        Input("documents", "forgotten stack_parent", "VALUES ({row}.n), ({row}.stack_parent)", updates_only=True),
        READ_AGAIN,
        Input("kept"),
        Input("annotations", "removed", when=f"{{row}}.kind IN {_CORRECTING_KINDS}"),
    ),
    _update,
    reset=_refold_paths,
)
