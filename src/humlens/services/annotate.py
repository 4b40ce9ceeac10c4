"""Adding and removing annotations, and setting a recording's key."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from humlens.analysers import key
from humlens.catalogue import annotations, documents, entities, file_annotations, scalars
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.capture_times import zone_at
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path, pattern_for
from humlens.errors import NotFoundError, UsageError
from humlens.media.metadata import Metadata
from humlens.model.annotations import DocumentAnnotation, Geotagged, Suggestion
from humlens.model.documents import Reference, Selection, each_of
from humlens.ontology.annotations import KINDS, Annotation, as_text, last_level
from humlens.ontology.positions import Position
from humlens.services import details, edits
from humlens.session import Session
from humlens.text import fold, readable, suggestion

if TYPE_CHECKING:
    from humlens.media.gpx import Track

_OnDocument = tuple[int, StoredAnnotation]


def annotate(
    session: Session,
    document: Selection,
    kind: str,
    *values: str | float | os.PathLike[str],
    context: str = "",
    position: Position | None = None,
    role: str = "",
    event: str = "",
    type: str = "",
    scale: tuple[float, float] | None = None,
) -> int | None:
    if len(values) > 1 and kind in KINDS and KINDS[kind].single:
        raise UsageError(f"A document has one {kind}, and {len(values)} were given.")
    if kind == "zone" or (kind == "captured" and values and details.is_shift(str(values[0]))):
        return _correct_dates(session, document, kind, values)
    if kind == "thumbnail":
        values = tuple(documents.get(session.db, session.stack_parent(str(value))).id for value in values)
    if kind == "gps":
        values = tuple(details.position_of(str(value)) for value in values)
    added = [Annotation(kind, str(value), context, position, role, event, type, scale).checked() for value in values]
    with session.db.write():
        parents = session.documents_with_parents(document, Right.ADD)
        with edits.checked_change(session, edits.representatives(session, [*parents.values()]), added) as change:
            for number, parent in parents.items():
                fractions = position and _in_fractions(session, number, position)
                for annotation in added:
                    _say(session, change, parent, replace(annotation, position=fractions) if position else annotation)
        return change.id


def _say(session: Session, change: Change, document: int, annotation: Annotation) -> None:
    """An event in which someone takes part is depicted too."""
    if not annotation.value:
        _clear(session, change, document, annotation.kind)
        return
    edits.put(session, change, document, StoredAnnotation(annotation, session.user.id))
    if annotation.event:
        name = fold(last_level("event", annotation.event))
        events = [row.annotation for row in annotations.of(session.db, document) if row.annotation.kind == "event"]
        if all(fold(event.levels[-1]) != name for event in events):
            _say(session, change, document, Annotation("event", annotation.event).checked())


def _clear(session: Session, change: Change, document: int, kind: str) -> None:
    """Leave a document without a detail. An empty value overrules what the file says."""
    session.require(Right.CHANGE, document)
    rows = [row for row in annotations.of(session.db, document) if row.annotation.kind == kind]
    for row in rows:
        if row.annotation.value:
            edits.take(session, change, document, row)
    if kind not in file_annotations.MIRRORED and (rows or _has_detail(session, document, kind)):
        edits.put(session, change, document, StoredAnnotation(Annotation(kind, ""), session.user.id))


def _has_detail(session: Session, document: int, kind: str) -> bool:
    return getattr(documents.metadata_of(session.db, document), KINDS[kind].field) not in (None, [])


def _correct_dates(session: Session, document: Selection, kind: str, values: Sequence[object]) -> int | None:
    if len(values) != 1:
        raise UsageError("Give one time zone, such as +02:00 or Europe/Brussels.")
    correct = (details.in_zone if kind == "zone" else details.shift)(str(values[0]))
    with edits.change(session) as change:
        numbers = session.stack_parents(document, Right.CHANGE)
        old = {number: documents.metadata_of(session.db, number) for number in numbers}
        dates = {number: date for number in numbers if (date := correct(old[number]))}
        if numbers and not dates:
            raise UsageError("None of those documents has a date and time to correct. Give them one first.")
        for number, date in dates.items():
            if date != f"{old[number].captured}{old[number].utc_offset or ''}":
                _say(session, change, number, Annotation("captured", date).checked())
    return change.id


def geotag(session: Session, document: Selection, track: "Track", zone: str | None) -> Geotagged:
    """A document keeps a position that it has. Its own zone counts, else the given one, else the track's."""
    fallback = details.zone_named(zone) if zone else None
    placed = skipped = 0
    with edits.change(session) as change:
        for number in session.stack_parents(document, Right.CHANGE):
            metadata = documents.metadata_of(session.db, number)
            where = None if metadata.gps else _position_on(track, metadata, fallback)
            if where:
                _say(session, change, number, Annotation("gps", as_text(where)))
            placed, skipped = placed + bool(where), skipped + (not where)
    return Geotagged(change.id, placed, skipped)


def _position_on(track: "Track", metadata: Metadata, zone: tzinfo | None) -> list[float] | None:
    if "T" not in (metadata.captured or ""):
        return None
    moment = datetime.fromisoformat(f"{metadata.captured}{metadata.utc_offset or ''}")
    zone = moment.tzinfo or zone or zone_at(*track.positions[0])
    return track.at(moment.replace(tzinfo=zone).timestamp())


def listing(session: Session, document: Reference) -> list[DocumentAnnotation]:
    with session.db.read():
        number = session.stack_parent(document, Right.METADATA)
        metadata = documents.metadata_of(session.db, session.document(document))
        rows = annotations.without_repeats(annotations.shown_to(session, number))
        may_add, may_change = session.has(Right.ADD, number), session.has(Right.CHANGE, number)
    listed = []
    for row in rows:
        position = row.annotation.position
        fields = dict(vars(row.annotation))
        fields["position"] = position and position.in_pixels(metadata.width or 0, metadata.height or 0)
        listed.append(
            DocumentAnnotation(
                id=row.id,
                **fields,
                author=row.author_name,
                credit=row.credit,
                origin=row.origin,
                created=row.created,
                removable=may_change or (may_add and row.author == session.user.id),
            )
        )
    return listed


def unannotate(
    session: Session, document: Selection, kind: str | None = None, *values: str, ids: Sequence[int] = ()
) -> int | None:
    if kind not in KINDS and not (ids and kind is None):
        raise UsageError(f"Say which kind of annotation to remove, or give its id. {suggestion(kind or '', KINDS)}")
    with edits.change(session) as change:
        numbers = session.stack_parents(document, Right.ADD)
        rows = [(number, row) for number in numbers for row in edits.removable(session, number)]
        rows = [(number, row) for number, row in rows if _is_of_kind(row, kind)]
        if kind and KINDS[kind].field and not (ids or values) and kind not in file_annotations.MIRRORED:
            corrected = {number for number, _ in rows}
            for number in (each for each in numbers if each not in corrected):
                _clear(session, change, number, kind)
            if change.id and not rows:
                return change.id
        named: list[int | str | None] = [*ids, *values]
        doomed: dict[int, tuple[int, StoredAnnotation]] = {}
        for wanted in named or [None]:
            found = {row.id: (number, row) for number, row in _meant(rows, kind, wanted)}
            if not found:
                raise _missing(kind, wanted, [row for _, row in rows])
            doomed |= found
        for number, row in doomed.values():
            edits.take(session, change, number, row)
    return change.id


def _meant(rows: list[_OnDocument], kind: str | None, wanted: int | str | None) -> list[_OnDocument]:
    """Where the tag rose and the person Rose both occur, a tag means the tag. An id means its repeats too."""
    found = [(number, row) for number, row in rows if _is_meant(row, wanted)]
    if isinstance(wanted, int) and found:
        document, named = found[0]
        beside = [row for number, row in rows if number == document]
        return [(document, row) for row in beside if len(annotations.without_repeats([named, row])) == 1]
    plain = [(number, row) for number, row in found if entities.kind_of(row.annotation) == "tag"]
    return plain if kind == "tag" and wanted and plain else found


def review(
    session: Session, document: Selection, *, accept: Sequence[str] = (), reject: Sequence[str] = ()
) -> int | None:
    from humlens.knowledge.suggestions import open_for

    with session.db.write():
        numbers = session.stack_parents(document, Right.ADD)
        for number in numbers:
            session.require(Right.CONTENT, number)
        offered = [(number, each) for number in numbers for each in open_for(session, number)]
        verdicts = []
        for name in (*accept, *reject):
            found = [(number, each) for number, each in offered if fold(name) in (fold(each.name), fold(each.concept))]
            if not found:
                hint = suggestion(name, {each.name for _, each in offered})
                raise NotFoundError(f"'{readable(name)[:100]}' is not suggested. {hint}")
            verdicts += [(number, _verdict(each, accepted=name in accept)) for number, each in found]
        with edits.checked_change(session, [number for number, _ in verdicts]) as change:
            for number, annotation in verdicts:
                edits.put(session, change, number, StoredAnnotation(annotation, session.user.id))
        return change.id


def _is_meant(row: StoredAnnotation, wanted: int | str | None) -> bool:
    if not isinstance(wanted, str):
        return wanted in (None, row.id)
    if row.annotation.context:
        return bool(re.search(f"{pattern_for(wanted).pattern}$", folded_path(row.annotation.path)))
    return fold(row.annotation.value) == fold(wanted)


def choose_key(session: Session, document: Selection, choice: scalars.Choice | None) -> int | None:
    with edits.change(session) as change:
        for reference in each_of(document):
            row = documents.get(session.db, session.document(reference, Right.CHANGE))
            if row.kind not in key.ANALYSER.kinds:
                raise UsageError(f"{row.name} is a {row.kind}. Only a recording has a key.")
            scalars.choose(change, row.number, key.SCALAR.name, choice)
    return change.id


def _in_fractions(session: Session, number: int, position: Position) -> Position:
    metadata = documents.metadata_of(session.db, number)
    return position.in_fractions(metadata.width, metadata.height)


def _is_of_kind(row: StoredAnnotation, kind: str | None) -> bool:
    return kind in (None, row.annotation.kind) or (kind == "tag" and bool(row.annotation.context))


def _missing(kind: str | None, wanted: int | str | None, rows: list[StoredAnnotation]) -> NotFoundError:
    hint = suggestion(wanted, {row.annotation.value[:60] for row in rows}) if isinstance(wanted, str) else ""
    what = "" if wanted is None else f" '{readable(str(wanted))[:200]}'"
    return NotFoundError(f"The document has no {kind or 'annotation'}{what}. {hint}".strip())


def _verdict(suggested: Suggestion, *, accepted: bool) -> Annotation:
    return Annotation("tag", suggested.name, "what") if accepted else Annotation("rejection", suggested.concept)
