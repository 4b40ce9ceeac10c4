"""Resolving a group of duplicates: one stays, with what was said of all, and the others go to the trash."""

from dataclasses import replace

from humlens.catalogue import annotations, carried_hides, collections, documents, face_verdicts, faces
from humlens.catalogue.contributions import is_open
from humlens.catalogue.journal import Change
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.catalogue.trash import Entry
from humlens.errors import UsageError
from humlens.model.documents import Reference, Selection
from humlens.ontology.annotations import KINDS
from humlens.search.duplicates import BEST_FIRST
from humlens.services import carry_over, edits, trash
from humlens.session import Session


def resolve(session: Session, group: Selection, keep: Reference | None) -> int | None:
    with trash.moving_files(session) as change:
        numbers = session.scope().in_order(session.stack_parents(group, Right.OWN), BEST_FIRST)
        if not numbers:
            raise UsageError("Name the duplicates.")
        kept = numbers[0] if keep is None else session.stack_parent(keep, Right.OWN)
        if kept not in numbers:
            raise UsageError("The one to keep must be among the duplicates.")
        copies = [Entry(kept, each.source, each.below) for each in locations_of(session.db, kept) if each.present]
        if not copies:
            raise UsageError(f"{documents.get(session.db, kept).name} is off line, so it cannot be the one that stays.")
        others = [number for number in numbers if number != kept]
        _refuse_to_lose_companions(session, others, kept)
        _merge_hides(session, change, others, kept)
        for other in others:
            _merge_annotations(session, change, other, kept)
            carry_over.details(session, change, other, kept)
            face_verdicts.carry_over(change, other, kept)
            _merge_collections(session, change, other, kept)
        named = trash.entry_for(session, keep) if keep else None
        staying = named if named in copies else copies[0]
        trash.require_file(session, staying)
        leaving = [Entry(other) for other in others] or [one for one in copies if one != staying]
        carry_over.from_sidecars(session, change, leaving)
        trash.put_in(session, change, leaving)
    return change.id


def _refuse_to_lose_companions(session: Session, others: list[int], kept: int) -> None:
    """A RAW file or a clip is no duplicate of anything in the group, though its photo is."""
    accompanied = [number for number in (kept, *others) if len(documents.with_companions(session.db, number)) > 1]
    if accompanied and kept not in accompanied:
        name = documents.get(session.db, accompanied[0]).name
        raise UsageError(f"{name} has a RAW file or a clip, which would go with it. Keep that one, or trash it first.")


def _merge_hides(session: Session, change: Change, others: list[int], kept: int) -> None:
    """Its own count too if it joins a collection, since a share of that would outrank the hides of its folders."""
    held = set(collections.names_holding(session, kept))
    joins = any(set(collections.names_holding(session, other)) - held for other in others)
    standing = carried_hides.standing(session.db, [*others, kept] if joins else others)
    carried_hides.put(change, {kept: set().union(*standing.values())})


def _merge_annotations(session: Session, change: Change, other: int, kept: int) -> None:
    """Where only one value can stand, the kept document's does."""
    for row in annotations.of(session.db, other):
        standing = [each.annotation for each in annotations.of(session.db, kept)]
        kind = KINDS[row.annotation.kind]
        if any(annotations.alike(row.annotation, one) or faces.name_one_face(row.annotation, one) for one in standing):
            continue
        if kind.single and row.author == session.user.id and any(one.kind == row.annotation.kind for one in standing):
            continue
        edits.put(session, change, kept, replace(row, origin="user"))


def _merge_collections(session: Session, change: Change, other: int, kept: int) -> None:
    for name in collections.names_holding(session, other):
        collection, _ = collections.lookup(session, name, to_read=True)
        items = collections.items_of(session.db, collection)
        may_add = collections.own_id(session.db, session.user.id, name) or is_open(
            session.db, collection, change.author
        )
        if kept not in items and may_add:
            collections.rearrange(change, collection, [], [(kept, items.index(other))])
