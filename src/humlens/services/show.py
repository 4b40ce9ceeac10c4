"""Gathering what a user may know of one document."""

import json
from dataclasses import replace
from typing import Any

from humlens.analysers import all_scalars, key, melody, scene
from humlens.catalogue import (
    accounts,
    annotations,
    collections,
    documents,
    faces,
    features,
    kept,
    places,
    retractions,
    scalars,
)
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path, levels_in
from humlens.errors import NotFoundError, UnavailableError
from humlens.media.metadata import Metadata
from humlens.media.regions import region_pixels
from humlens.model.documents import Access, Companion, Document, FileLocation, LabelledRegion, StoredScene, Tag
from humlens.model.music import Keys, Tune
from humlens.search.hits import hits_for
from humlens.session import Session

_NOT_SHOWN = ("hierarchies", "marks", "orientation", "zone_unknown", "side", "sort_names", "collections")


def describe(session: Session, number: int, *, original: bool) -> Document:
    db, row = session.db, documents.get(session.db, number)
    parent = documents.stack_parent_of(db, number)
    stack = session.select(
        "d.n", where="(d.n = ?1 OR d.stack_parent = ?1) AND d.n != ?2", values=(parent, number), companions=True
    )
    hit, *companions = hits_for(session.scope(), [number, *stack.column()])
    own, (content_level, metadata_level) = session.has(Right.OWN, number), session.levels_on(number)
    shown: dict[str, Any] = {name: getattr(hit, name) for name in ("id", "path", "name", "kind", "available")}
    shown |= _fields(Metadata())
    shown["tags"] = []
    shown["thumbnail"] = hit.details["thumbnail"]
    shown["companions"] = [Companion(id=other.id, path=other.path) for other in companions]
    shown["owner"] = accounts.name_of(db, row.owner)
    shown["access"] = Access(content=content_level, metadata=metadata_level, own=own)
    if session.has(Right.METADATA, number):
        shown |= _metadata(session, row, parent)
        if original:
            shown["original"] = retractions.original_for(session, number)
    shown |= _scalars(session, number)
    if own:
        shown["state"] = _state(session, number, available=hit.available)
        shown["locations"] = [
            FileLocation(path=location.path, source=location.source_name, available=location.present)
            for location in locations_of(db, number)
        ]
    shown["collections"] = collections.names_holding(session, parent)
    return Document(**shown)


def _fields(metadata: Metadata) -> dict[str, Any]:
    return {name: value for name, value in vars(metadata).items() if name not in _NOT_SHOWN}


def _metadata(session: Session, row: documents.DocumentRow, parent: int) -> dict[str, Any]:
    metadata = documents.metadata_of(session.db, row.number)
    tags = [_tag(stored, metadata) for stored in annotations.of(session.db, parent) if stored.annotation.context]
    names = [tag.name for tag in tags]
    for stored, confidence in faces.automatic_annotations(session, parent):
        tags.append(_tag(stored, metadata))
        tags[-1].confidence = confidence
    levels = levels_in(name for name in metadata.hierarchies if name in names)
    shown = _fields(metadata) | {
        "size": row.size,
        "added": row.added,
        "place": places.place_of(session.db, parent) or metadata.place,
        "keywords": list(dict.fromkeys([*names, *(name for name in metadata.keywords if folded_path(name) in levels)])),
        "tags": tags,
    }
    if row.kind in key.ANALYSER.kinds:
        shown |= key.keys_of(session.db, row.number).summary()
    return shown


def _tag(stored: annotations.StoredAnnotation, metadata: Metadata) -> Tag:
    annotation = stored.annotation
    bounds = annotation.position.bounds if annotation.position else None
    region = region_pixels(bounds, metadata.width or 0, metadata.height or 0) if bounds else None
    return Tag(
        name=annotation.value,
        context=annotation.context,
        region=region,
        author=stored.author_name,
        origin=stored.origin,
    )


def _scalars(session: Session, number: int) -> dict[str, object]:
    values = json.loads(session.select(scalars.ALL_VALUES, where="d.n = ?", values=[number], companions=True).value())
    shown: dict[str, object] = {}
    for scalar, _ in all_scalars():
        if scalar.name in values and session.has(scalars.right_for(scalar), number):
            shown |= scalar.shown(values[scalar.name])
    return shown


def _state(session: Session, number: int, *, available: bool) -> str:
    if kept.copy_of(session.db, number):
        return "always on line"
    return "on line" if available else "off line"


def thumbnail(session: Session, number: int) -> bytes:
    pictured = session.select(annotations.pictured(session), where="d.n = ?", values=[number], companions=True)
    jpeg = documents.thumbnail_of(session.db, pictured.value())
    if jpeg is None:
        raise NotFoundError("This document has no picture or cover art.")
    return jpeg


def keys(session: Session, number: int) -> Keys:
    found = key.keys_of(session.db, number)
    if found.detected and not session.has(Right.CONTENT, number):
        return replace(found, detected=replace(found.detected, timeline=()))
    return found


def tune(session: Session, number: int) -> Tune:
    import numpy as np

    from humlens.music.humming.tunes import NOTE, to_notes
    from humlens.music.notes import estimate_tuning

    analyser, row = melody.ANALYSER, documents.get(session.db, number)
    if row.kind not in analyser.kinds:
        raise NotFoundError(f"{row.name} is no recording or video, so it has no melody.")
    if session.select("1", where=f"d.n = ? AND {analyser.pending}", values=[number]).value():
        raise UnavailableError(f"{row.name} is not analysed yet. A full scan ('humlens scan') finds its melody.")
    data = features.load(session.db, number, analyser.name, analyser.version)
    notes = to_notes(np.frombuffer(data or b"", NOTE))
    return Tune(row.name, notes, estimate_tuning(notes))


def stored_scene(session: Session, number: int) -> StoredScene:
    data = features.load(session.db, number, scene.ANALYSER.name, scene.ANALYSER.version)
    if not data:
        raise NotFoundError("This document's scene has not been labelled. A full scan does that for pictures.")
    stored = scene.unpacked(data)
    regions = [LabelledRegion(**region) for region in scene.regions_of(stored)]
    return StoredScene(regions=regions, relations=stored["relations"])
