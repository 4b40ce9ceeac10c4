"""Recording in the catalogue which document a file is, and what was read of it."""

import os
import posixpath
from collections.abc import Collection

from humlens.catalogue import (
    audiences,
    collections,
    documents,
    features,
    file_annotations,
    grants,
    locations,
    purge,
    stacks,
    trash,
)
from humlens.catalogue.database import Database
from humlens.index import identity
from humlens.index.identity import Found
from humlens.index.jobs import Outcome
from humlens.media import versions
from humlens.media.metadata import Metadata
from humlens.media.series import originals_named


def admit(
    db: Database, found: Found, outcome: Outcome, ancestor: int | None, changed: Collection[tuple[int, bytes]]
) -> int:
    """Make a document of bytes that no document has. `changed` are the locations whose files surely differ now."""
    present = db.all("SELECT source, path FROM locations WHERE document = ? AND present", ancestor)
    lives_on = any(tuple(location) != found.location and tuple(location) not in changed for location in present)
    if ancestor is not None and not lives_on:
        _continue(db, ancestor, found, outcome)
        return ancestor
    document = documents.create(db, found.source.owner, found.entry.format.kind, found.entry.size, outcome.file_hash)
    if ancestor is not None:
        original = documents.stack_parent_of(db, ancestor)
        documents.inherit(db, original, document)
        grants.keep_private(db, document)
        audiences.inherit_hides(db, original, document)
    return document


def hide_with_originals(db: Database, document: int, found: Found, passed_over: Collection[int]) -> None:
    """An edited copy that comes to lie beside its original, going by its name, takes the original's hides."""
    folder, name = posixpath.split(locations.stem_of(found.entry.path))
    for stem in (os.fsencode(posixpath.join(folder, original)) for original in originals_named(name)):
        for original in db.column(
            "SELECT document FROM locations WHERE source = ? AND stem = ?", found.source.id, stem
        ):
            if original != document and original not in passed_over:
                audiences.inherit_hides(db, original, document)


def _continue(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    """The document has new bytes, and so is no longer wherever its old ones were."""
    if not identity.has_same_content(db, document, outcome):
        if identity.was_never_heard(db, document):
            grants.keep_private(db, document)
        features.withdraw(db, document)
    documents.replace_bytes(db, document, found.entry.size, outcome.file_hash)
    _record_location(db, document, found, outcome)
    sql = "SELECT id FROM locations WHERE document = ? AND (source, path) != (?, ?)"
    locations.delete_left(db, document, db.column(sql, document, *found.location))


def record(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    """Record that a file is this document."""
    if purge.is_purged(db, document):  # its owner wants the library to know nothing of this file
        vacate(db, found.source.id, found.entry.path)
        return
    if _has_been_moved_meanwhile(db, document, found):
        return
    trash.found_again(db, document)
    _absorb_partial_copy(db, document, found, outcome)
    if outcome.embedded:
        if found.previous == document and _is_turned(db, document, outcome.embedded.metadata):
            features.withdraw(db, document)
        documents.store_reading(
            db,
            document,
            content_hash=outcome.content_hash,
            metadata=outcome.embedded.metadata,
            original=outcome.embedded.original,
            thumbnail=outcome.thumbnail or _cover_from_elsewhere(db, document, found),
            reader_version=versions.READERS[found.entry.format.reader],
            thumbnail_version=versions.THUMBNAILS,
        )
    for feature in outcome.features:
        features.store(db, document, feature)
    _record_location(db, document, found, outcome)
    tidy(db, document)
    vacate(db, found.source.id, found.entry.path, keep=document)


def _is_turned(db: Database, document: int, new: Metadata) -> bool:
    """Whether a better reader has put a picture upright. Its analysis is then done again."""
    old = documents.embedded_metadata_of(db, document)
    return (old.width, old.height) == (new.height, new.width) != (new.width, new.height)


def _has_been_moved_meanwhile(db: Database, document: int, found: Found) -> bool:
    """A move may end between the reading of a file and this. Its old location must not come back."""
    if found.previous != document or found.source.remote:
        return False
    sql = "SELECT 1 FROM locations WHERE source = ? AND path = ? AND document = ?"
    return not db.value(sql, *found.location, document) and not os.path.lexists(found.source.path_of(found.entry.path))


def _cover_from_elsewhere(db: Database, document: int, found: Found) -> bytes | None:
    """A copy of a track that has no picture beside it does not take away the cover that another copy has."""
    return None if found.entry.cover else documents.thumbnail_of(db, document)


def _absorb_partial_copy(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    """A file that was seen half copied may turn out to be a document that is known. The half then leaves no trace."""
    half = found.previous
    if half is None or half == document or not identity.has_grown(db, found, outcome):
        return
    known = locations.locations_of(db, half)
    for location in known:
        if (location.source, location.below) == (found.source.id, found.entry.path):
            locations.delete(db, location.id)
    if len(known) == 1:
        grants.keep_private(db, half)
        documents.inherit(db, half, document, move=True)
        collections.replace_document(db, half, document)


def vacate(db: Database, source: int, path: str, keep: int | None = None) -> None:
    """Whatever else was at a file's path is no longer there."""
    for document in locations.vacate(db, source, path, keep):
        tidy(db, document)


def tidy(db: Database, document: int) -> None:
    """Follow a change in where a document is. Once it is found, the locations that it has left are dropped."""
    rows = db.all(
        "SELECT l.id, l.source, l.stem, l.present, s.reachable FROM locations l JOIN sources s ON s.id = l.source "
        "WHERE l.document = ?",
        document,
    )
    if any(row["present"] for row in rows):
        locations.delete_left(db, document, [row["id"] for row in rows if row["reachable"] and not row["present"]])
    for row in rows:
        stacks.restack(db, row["source"], row["stem"])


def _record_location(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    entry = found.entry
    state: dict[str, object] = {"size": entry.size, "modified": entry.modified, "present": 1}
    known = db.one(
        "SELECT stamp, sidecar, sidecar_original, sidecar_version FROM locations "
        "WHERE source = ? AND path = ? AND document = ?",
        found.source.id,
        os.fsencode(entry.path),
        document,
    )
    # If the sidecar was written meanwhile, what was read of it may be older than what the catalogue knows.
    overtaken = known and document == found.previous and known["stamp"] not in (found.stamp, entry.stamp)
    if not overtaken:
        state |= {"stamp": entry.stamp, "sidecar_version": versions.SIDECARS}
    if outcome.sidecar and not overtaken:
        state |= {"sidecar": outcome.sidecar.metadata.to_json(), "sidecar_original": outcome.sidecar.original}
        # A newer reader may understand an unchanged sidecar otherwise. That is no edit by another program.
        if known and known["sidecar"] and not found.unchanged and known["sidecar_original"] != outcome.sidecar.original:
            old = Metadata.from_json(known["sidecar"])
            file_annotations.follow_sidecar(db, documents.stack_parent_of(db, document), old, outcome.sidecar.metadata)
    locations.record(db, document, found.source.id, entry.path, **state)
