"""Which document a file is: by its hash, then by the hash of its picture or sound alone, then by its path.

So moving, copying and retagging keep a document's id and annotations. A copy that is edited while the original
stays splits off, taking the annotations along. A different picture at an old path inherits nothing.
"""

import json
import os
import posixpath
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from humlens.analysers import Analyser, all_analysers, opening, text
from humlens.catalogue import documents, features, file_annotations, grants, locations, stacks
from humlens.catalogue.database import Database
from humlens.catalogue.features import Feature
from humlens.catalogue.sources import Source
from humlens.index.jobs import Outcome
from humlens.index.walk import Entry
from humlens.media.formats import VISUAL_KINDS
from humlens.media.metadata import Metadata
from humlens.text import readable

_RETAGGING_SECONDS = 1  # by how much new tags can change the length that is estimated for a file


@dataclass(frozen=True)
class Found:
    """A new or changed file. `previous` is the document that was last at its path, with the `stamp` that it had."""

    source: Source
    entry: Entry
    previous: int | None
    stamp: str | None = None


def twin(db: Database, found: Found, outcome: Outcome) -> int | None:
    """The owner's document with the very same bytes."""
    document: int | None = db.value(
        "SELECT n FROM documents WHERE file_hash = ? AND owner = ?", outcome.file_hash, found.source.owner
    )
    return document


def retagged(db: Database, found: Found, outcome: Outcome) -> int | None:
    """The owner's document with the same picture or sound: the one at this path, or else one that is missed."""
    document: int | None = db.value(
        "SELECT n FROM documents WHERE content_hash = ? AND owner = ? AND kind = ? "
        "ORDER BY n IS ? DESC, available, name = ? DESC, n",
        *(outcome.content_hash, found.source.owner, found.entry.format.kind),
        *(found.previous, readable(posixpath.basename(found.entry.path))),
    )
    return document


def has_grown(db: Database, found: Found, outcome: Outcome) -> bool:
    """Whether the document that was at this path is the start of the file, as when it was seen while being copied."""
    former_hash = db.value("SELECT file_hash FROM documents WHERE n = ?", found.previous)
    return outcome.start_hash is not None and outcome.start_hash == former_hash


def edited(db: Database, found: Found, outcome: Outcome) -> int | None:
    """The document that was at this path, if the new content is recognisably a version of it."""
    if found.previous is None or not outcome.embedded:
        return None
    if has_grown(db, found, outcome) or _is_version(db, found.previous, found.entry.format.kind, outcome):
        return found.previous
    return None


def _is_version(db: Database, document: int, kind: str, outcome: Outcome) -> bool:
    """Only the two files count, not what people have said of the first. A title or a length proves nothing."""
    assert outcome.embedded
    if kind == "text":
        return text.is_edit_of(*_new_and_old(db, document, text.ANALYSER, outcome))
    old = Metadata.from_json(db.value("SELECT embedded FROM descriptions WHERE document = ?", document))
    if kind in VISUAL_KINDS and _is_same_shot(outcome.embedded.metadata, old):
        return True
    sounds = _new_and_old(db, document, opening.ANALYSER, outcome)
    if kind == "audio" or (kind == "video" and not outcome.thumbnail):
        return opening.is_edit_of(*sounds)
    if all(sounds) and not opening.is_edit_of(*sounds):
        return False
    return _looks_alike(outcome.thumbnail, documents.thumbnail_of(db, document))


def _new_and_old(
    db: Database, document: int, analyser: Analyser, outcome: Outcome
) -> tuple[bytes | None, bytes | None]:
    new = next((feature.data for feature in outcome.features if feature.analyser == analyser.name), None)
    return new, features.load(db, document, analyser.name, analyser.version)


def _is_same_shot(new: Metadata, old: Metadata) -> bool:
    """One camera at one second. A bare date, or the midnight of a clock that was never set, fits many shots."""
    has_time = bool(new.captured and "T" in new.captured and not new.captured.endswith("T00:00:00"))
    return has_time and bool(new.model) and (new.captured, new.model) == (old.captured, old.model)


def _looks_alike(new: bytes | None, old: bytes | None) -> bool:
    from humlens.media.pictures import from_bytes
    from humlens.vision.likeness import is_edit_of

    first, second = from_bytes(new or b""), from_bytes(old or b"")
    return bool(first and second and is_edit_of(first.image, second.image))


def admit(
    db: Database, found: Found, outcome: Outcome, ancestor: int | None, changed: Collection[tuple[int, bytes]]
) -> int:
    """Make a document of bytes that no document has. `changed` are the places whose files are known to differ now."""
    assert outcome.embedded
    hashes = {"size": found.entry.size, "file_hash": outcome.file_hash, "content_hash": outcome.content_hash}
    here = (found.source.id, os.fsencode(found.entry.path))
    present = db.all("SELECT source, path FROM locations WHERE document = ? AND present", ancestor)
    if ancestor is None or any(tuple(location) != here and tuple(location) not in changed for location in present):
        owner, kind = found.source.owner, found.entry.format.kind
        document = db.insert("documents", conflict="ABORT", id=secrets.token_hex(8), owner=owner, kind=kind, **hashes)
        if ancestor is not None:
            documents.inherit(db, documents.stack_parent_of(db, ancestor), document)
            grants.keep_private(db, document)
    else:
        document = ancestor
        if _has_other_content(db, document, outcome):
            stale = db.column("SELECT analyser FROM features WHERE document = ?", document)
            store_features(db, document, (Feature(analyser, 0) for analyser in stale))
        db.update("documents", document, **hashes)
        _locate(db, document, found, outcome)
        others = db.column("SELECT id FROM locations WHERE document = ? AND (source, path) != (?, ?)", document, *here)
        _drop(db, document, others)
    embedded = outcome.embedded.metadata.to_json()
    db.insert("descriptions", conflict="REPLACE", document=document, embedded=embedded, merged=embedded)
    db.insert("originals", conflict="REPLACE", document=document, tags=outcome.embedded.original)
    return document


def _has_other_content(db: Database, document: int, outcome: Outcome) -> bool:
    """The hash covers only the start of a long recording, so its length counts too."""
    assert outcome.embedded
    content_hash, duration = db.one("SELECT content_hash, duration FROM documents WHERE n = ?", document)
    difference = abs((duration or 0) - (outcome.embedded.metadata.duration or 0))
    return bool(content_hash != outcome.content_hash or difference > _RETAGGING_SECONDS)


def absorb_partial_copy(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    """A file that was seen half copied may turn out to be a document that is known. The half then leaves no trace."""
    if found.previous is None or found.previous == document or not has_grown(db, found, outcome):
        return
    db.run(
        "DELETE FROM locations WHERE document = ? AND source = ? AND path = ?",
        found.previous,
        found.source.id,
        os.fsencode(found.entry.path),
    )
    if not db.value("SELECT 1 FROM locations WHERE document = ?", found.previous):
        grants.keep_private(db, found.previous)
        documents.inherit(db, found.previous, document, move=True)
        db.run("UPDATE OR IGNORE collection_items SET document = ? WHERE document = ?", document, found.previous)
    documents.refresh(db, found.previous)


def settle(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    """Record that a file is this document."""
    if outcome.thumbnail:
        db.insert("thumbnails", conflict="REPLACE", document=document, jpeg=outcome.thumbnail)
    store_features(db, document, outcome.features)
    _locate(db, document, found, outcome)
    tidy(db, document)
    vacate(db, found.source.id, found.entry.path, keep=document)


def vacate(db: Database, source: int, path: str, keep: int | None = None) -> None:
    """Whatever else was at a file's path is no longer there."""
    for document in db.column(
        "UPDATE locations SET present = 0 WHERE source = ? AND path = ? AND present AND document IS NOT ? "
        "RETURNING document",
        *(source, os.fsencode(path), keep),
    ):
        tidy(db, document)


def tidy(db: Database, document: int) -> None:
    """Follow a change in where a document is. Once it is found, the places that it has left are dropped."""
    rows = db.all(
        "SELECT l.id, l.source, l.stem, l.present, s.reachable FROM locations l JOIN sources s ON s.id = l.source "
        "WHERE l.document = ?",
        document,
    )
    if any(row["present"] for row in rows):
        _drop(db, document, [row["id"] for row in rows if row["reachable"] and not row["present"]])
    documents.refresh(db, document)
    for row in rows:
        stacks.restack(db, row["source"], row["stem"])


def store_features(db: Database, document: int, results: Iterable[Feature]) -> None:
    derivations = {analyser.name: analyser.derive for analyser in all_analysers()}
    for feature in results:
        features.store(db, document, feature)
        if derive := derivations.get(feature.analyser):
            derive(db, document, feature.data)


def _locate(db: Database, document: int, found: Found, outcome: Outcome) -> None:
    entry, path = found.entry, os.fsencode(found.entry.path)
    state: dict[str, object] = {"size": entry.size, "modified": entry.modified, "stamp": entry.stamp, "present": 1}
    if outcome.sidecar:
        state |= {"sidecar": outcome.sidecar.metadata.to_json(), "sidecar_original": outcome.sidecar.original}
    known, stamp = db.one(
        "SELECT id, stamp FROM locations WHERE source = ? AND path = ? AND document = ?",
        found.source.id,
        path,
        document,
    ) or (None, None)
    if known and document == found.previous and stamp not in (found.stamp, entry.stamp):
        # The sidecar was written meanwhile, so what was read of it may be older than what the catalogue knows.
        db.update("locations", known, size=entry.size, modified=entry.modified, present=1)
    elif known:
        if outcome.sidecar and (old := db.value("SELECT sidecar FROM locations WHERE id = ?", known)):
            file_annotations.follow_sidecar(
                db, documents.stack_parent_of(db, document), Metadata.from_json(old), outcome.sidecar.metadata
            )
        db.update("locations", known, **state)
    else:
        state |= {"document": document, "source": found.source.id, **locations.path_columns(entry.path)}
        db.insert("locations", conflict="ABORT", **state)


def _drop(db: Database, document: int, dropped: list[int]) -> None:
    """Delete locations. What a sidecar said there stays with the document, if the file moved on without it."""
    if not dropped:
        return
    gone = "id IN (SELECT value FROM json_each(?2))"
    db.run(
        "UPDATE locations SET (sidecar, sidecar_original) = "
        f"(SELECT sidecar, sidecar_original FROM locations WHERE {gone} AND sidecar NOT NULL) "
        f"WHERE document = ?1 AND present AND sidecar IS NULL AND NOT {gone}",
        document,
        json.dumps(dropped),
    )
    db.run(f"DELETE FROM locations WHERE document = ?1 AND {gone}", document, json.dumps(dropped))
