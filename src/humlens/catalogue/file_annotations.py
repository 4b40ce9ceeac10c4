"""Keeping a document's annotations in step with what its file and sidecar say.

What a file says is an annotation of origin `file`. If it only repeats a user's, as after `xmp write`, it is an
echo: it stays hidden, so that removing the user's removes the thing, and removing it in the sidecar does too.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from humlens import limits
from humlens.catalogue import annotations
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.database import Database
from humlens.catalogue.journal import Change
from humlens.catalogue.tags import folded_path, levels_in
from humlens.errors import UsageError
from humlens.media.metadata import Metadata
from humlens.media.regions import Region, upright
from humlens.ontology.annotations import KINDS, STARS, Annotation, as_text
from humlens.ontology.positions import Position
from humlens.ontology.terms import HL
from humlens.text import fold, join_levels

Echo = tuple[str, str, Region | None]
"""A kind, a folded value and a box: all that a sidecar keeps of an annotation. Every named kind is a `tag` here."""

CORRECTION = "correction"
MIRRORED = ("title", "caption", "creator", "copyright", "rating", "gps", "label")
_ROOTS = dict.fromkeys(["people", "persons", "person", "faces", "personen", "personnes", "personas", "persone"], "who")
_ROOTS |= dict.fromkeys(["places", "locations", "location", "orte", "lieux", "lugares", "luoghi", "plaatsen"], "where")


def annotations_in(metadata: Metadata, orientation: int | None) -> list[Annotation]:
    """The annotations in a file's metadata. Keywords below People say who, and below Places where."""
    annotation = []
    for name in metadata.keywords + metadata.hierarchies:
        root, *rest = folded_path(name).strip("/").split("/")
        if root:
            annotation.append(Annotation("tag", name[: limits.NAME_CHARACTERS], (rest and _ROOTS.get(root)) or "misc"))
    for mark in metadata.marks:
        box = mark.get("box") or (mark.get("stored_box") and upright(mark["stored_box"], orientation))
        position = None
        with suppress(UsageError):  # a face outside the picture still has its name
            position = Position(box=box).in_fractions(1, 1) if box else None
        with suppress(UsageError):
            annotation.append(Annotation(mark["kind"], mark["value"], position=position).checked())
    for kind in MIRRORED:
        value = getattr(metadata, KINDS[kind].field)
        values = [] if value is None else [value] if KINDS[kind].single else value
        annotation += [Annotation(kind, as_text(one), scale=STARS if kind == "rating" else None) for one in values]
    return list(dict.fromkeys(annotation))


def date_in(metadata: Metadata) -> list[Annotation]:
    """A file's date is no annotation of its own. It is one only as the echo of a correction."""
    return [Annotation("captured", as_text(metadata.moment))] if metadata.moment else []


def echo(annotation: Annotation) -> Echo:
    if KINDS[annotation.kind].context:
        return "tag", folded_path(annotation.path), annotation.position.bounds if annotation.position else None
    return annotation.kind, as_text(annotation.stars) if annotation.kind == "rating" else fold(annotation.value), None


def paths(annotation: Annotation) -> Iterator[str]:
    """The keyword paths under which a tag goes into a sidecar."""
    yield join_levels(annotation.levels)
    if annotation.individual == HL.Person and fold(annotation.levels[0]) not in _ROOTS:
        yield join_levels(["People", *annotation.levels])


def echoes(annotation: Annotation) -> set[Echo]:
    """All that a sidecar says once an annotation is written to it."""
    if not KINDS[annotation.kind].context:
        return set() if annotation.position else {echo(annotation)}
    leaf = folded_path(join_levels(annotation.levels[-1:]))
    return {
        ("tag", leaf, echo(annotation)[2]),
        ("tag", leaf, None),
        ("tag", folded_path(annotation.levels[-1]), None),  # a list of plain keywords cannot escape a slash
        *(("tag", folded_path(path), None) for path in paths(annotation)),
    }


def counts(stored: StoredAnnotation, owner: int) -> bool:
    """Of all ratings, the document's own is its owner's of the whole."""
    return stored.annotation.kind != "rating" or (
        stored.author == owner and not (stored.annotation.position or stored.credit)
    )


def follow_file(db: Database, document: int, owner: int, metadata: Metadata) -> list[StoredAnnotation]:
    """Make the annotations that came from the file agree with what it holds now. Returns all that stand."""
    stored = annotations.of(db, document, removed=True)
    known = {row.as_written: row for row in stored if row.origin == "file"}
    own = [row for row in stored if row.origin == "user" and counts(row, owner)]
    echoed = {one for row in own for one in echoes(row.annotation) | echoes(row.as_written)}
    hidden = [annotation.value for annotation, row in known.items() if row.removed and annotation.kind == "tag"]
    wanted = annotations_in(_without_flat_levels(metadata, hidden, echoed), metadata.orientation)
    wanted += [date for date in date_in(metadata) if date in known or echo(date) in echoed]
    renamed = [row for annotation, row in known.items() if row.written and not row.removed and annotation in wanted]
    echoed |= {one for row in renamed for one in echoes(row.annotation)}
    gone = [known[annotation] for annotation in known.keys() - set(wanted)]
    new = [annotation for annotation in wanted if annotation not in known]
    if not (gone or new):
        return [row for row in stored if not row.removed]
    for row in gone:
        annotations.delete(db, row)
    # What was taken off stays off when it comes back in another form, as with a box that is now read better.
    taken_off = {echo(row.as_written)[:2] for row in gone if row.removed}
    taken_off |= {("tag", level) for level in levels_in(name for name in hidden if not _is_echo(name, echoed))}
    taken_off -= {echo(row.as_written)[:2] for row in stored if not row.removed}
    for annotation in new:
        removed = echo(annotation) in echoed or echo(annotation)[:2] in taken_off
        annotations.insert(db, document, StoredAnnotation(annotation, owner, "file", removed=removed))
    return annotations.of(db, document)


def _is_echo(tag: str, echoed: set[Echo]) -> bool:
    return ("tag", folded_path(tag), None) in echoed


def _without_flat_levels(metadata: Metadata, hidden: list[str], echoed: set[Echo]) -> Metadata:
    """Lightroom and darktable also list each level of a keyword by itself. Those are not tags again."""
    levels = levels_in(name for name in metadata.hierarchies if name not in hidden and not _is_echo(name, echoed))
    return replace(
        metadata,
        keywords=[name for name in metadata.keywords if folded_path(name) not in levels],
        hierarchies=[name for name in metadata.hierarchies if levels_in([name]) or folded_path(name) not in levels],
    )


def follow_sidecar(db: Database, document: int, old: Metadata, new: Metadata) -> list[Annotation]:
    """Remove the users' annotations that another program took out of a sidecar or overruled. Returns them.

    The history has them, so the owner can undo it.
    """
    owner, orientation = db.one(
        "SELECT owner, json_extract(embedded, '$.orientation') FROM documents JOIN descriptions ON document = n "
        "WHERE n = ?",
        document,
    )
    before, after = ({*map(echo, [*annotations_in(each, orientation), *date_in(each)])} for each in (old, new))
    changed = {kind for kind, _, _ in after - before if KINDS[kind].single}
    gone = before - after
    if new.keywords:  # a program that does not know another's list of tags leaves that as it was
        gone |= {("tag", key, None) for key in {*map(folded_path, old.keywords)} - {*map(folded_path, new.keywords)}}
    change, removed = Change(db, owner), []
    for row in annotations.of(db, document):
        overruled = row.annotation.kind in changed and echo(row.annotation) not in after
        if row.origin == "user" and counts(row, owner) and (overruled or echoes(row.annotation) & gone):
            annotations.remove(change, document, row)
            removed.append(row.annotation)
    return removed


def corrected(metadata: Metadata, standing: list[StoredAnnotation], owner: int) -> Metadata:
    """A file's metadata with what people have set and removed."""
    values: dict[str, Any] = {}
    for name, kind in KINDS.items():
        rows = [row for row in standing if row.annotation.kind == name and counts(row, owner)] if kind.field else []
        if rows or name in MIRRORED:
            rows.sort(key=lambda row: row.origin == "user")
            read = [_read(row.annotation) for row in rows]
            values[kind.field] = (read[-1] if read else None) if kind.single else [*filter(None, dict.fromkeys(read))]
    if "captured" in values:
        undated = replace(metadata, captured=None, utc_offset=None, captured_from=CORRECTION, zone_unknown=None)
        metadata = undated.dated(values.pop("captured"), CORRECTION)
    return replace(metadata, **values)


def _read(annotation: Annotation) -> Any:
    if not annotation.value:
        return None
    return annotation.stars if annotation.kind == "rating" else KINDS[annotation.kind].read(annotation.value)


def has_echoed_date(db: Database, document: int) -> bool:
    """Whether its sidecar's date is only there because a correction was written to it."""
    sql = "SELECT 1 FROM annotations WHERE document = ? AND kind = 'captured' AND origin = 'file'"
    return bool(db.value(sql, document))
