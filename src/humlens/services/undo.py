"""Taking a change back. Each kind of step has an inverse, and the inverses make a change of their own.

An inverse leaves alone whatever has been changed again since: a newer value stands.
"""

from collections.abc import Callable

from humlens.catalogue import annotations, collections, documents, entities, journal, scalars, statements
from humlens.catalogue.journal import Change, RecordedStep
from humlens.catalogue.rights import Right
from humlens.errors import HumlensError, NotFoundError
from humlens.model.annotations import Step
from humlens.services import edits
from humlens.session import Session

LARGEST = 2**63 - 1


def undo(session: Session, change: int | None) -> list[Step]:
    with session.db.write():
        if change is None:
            return _take_back_latest(session, journal.latest_edit(session.db, session.user.id), "undo")
        if not (0 < change <= LARGEST and journal.is_standing(session.db, session.user.id, change)):
            raise NotFoundError(f"You have no change {change} to undo. 'humlens history' lists your changes.")
        undoing = _take_back(session, change)
        if undoing is None:
            raise HumlensError("All of that has been changed again since, and the newer values stand.")
        return journal.history(session, LARGEST, change=undoing)


def redo(session: Session) -> list[Step]:
    with session.db.write():
        return _take_back_latest(session, journal.latest_undo(session.db, session.user.id), "redo")


def _take_back_latest(session: Session, change: int | None, verb: str) -> list[Step]:
    """One that nothing is left of counts as taken back, or it would stand before all earlier ones for ever."""
    if change is None:
        raise NotFoundError(f"You have nothing to {verb}. 'humlens history' lists your changes.")
    undoing = _take_back(session, change)
    return [] if undoing is None else journal.history(session, LARGEST, change=undoing)


def _take_back(session: Session, change: int) -> int | None:
    steps = journal.reversible_steps(session.db, change)
    numbers = {step.document for step in steps if step.document}
    for number in numbers:
        _require(session, Right.ADD, number)
    with edits.checked_change(session, numbers, undoes=change) as undoing:
        for step in steps:
            INVERSES[step.kind](session, undoing, step)
    journal.mark_undone(session.db, change)
    return undoing.id


def _require(session: Session, right: Right, document: int) -> None:
    """An owner may also undo what they did to a document that has since been forgotten."""
    if documents.get(session.db, document).owner != session.user.id:
        session.require(right, document)


def _annotation(session: Session, change: Change, step: RecordedStep) -> None:
    assert step.document
    stored = annotations.from_step(step.item)
    if stored.author != session.user.id:
        _require(session, Right.CHANGE, step.document)
    standing = annotations.of(session.db, step.document)
    if step.action == "add":
        for row in standing:
            if row.columns == stored.columns:
                annotations.remove(change, step.document, row)
    elif stored.origin == "file":
        annotations.add(change, step.document, stored)
    elif not any(annotations.replaces(stored, row) for row in standing):
        edits.put(session, change, step.document, stored)


def _statement(session: Session, change: Change, step: RecordedStep) -> None:
    if step.document and step.item["author"] != session.user.id:
        _require(session, Right.CHANGE, step.document)
    reverse = statements.remove if step.action == "add" else statements.add
    reverse(change, step.document, tuple(step.item["triple"]), step.item["author"])


def _scalar(session: Session, change: Change, step: RecordedStep) -> None:
    assert step.document
    _require(session, Right.CHANGE, step.document)
    before, after = (step.item[state] and scalars.Choice(**step.item[state]) for state in ("before", "after"))
    if scalars.choice_of(session.db, step.document, step.item["name"]) == after:
        scalars.choose(change, step.document, step.item["name"], before)


def _collection(session: Session, change: Change, step: RecordedStep) -> None:
    """A collection that has been filled since it was made stays."""
    collection, before = step.item["collection"], step.item["before"]
    if collections.state_of(session.db, collection) != step.item["after"]:
        return
    if before or collections.items_of(session.db, collection) == step.item.get("items", []):
        collections.set_state(change, collection, before, step.item.get("contents"))


def _items(session: Session, change: Change, step: RecordedStep) -> None:
    collection = step.item["collection"]
    if collections.state_of(session.db, collection) is None:
        return
    before, after = (
        {documents.stack_parent_of(session.db, number): index for number, index in step.item[state]}
        for state in ("before", "after")
    )
    held = set(collections.items_of(session.db, collection))
    placed = [(number, index) for number, index in before.items() if (number in held) == (number in after)]
    collections.rearrange(change, collection, [number for number in after if number not in before], placed)


def _forgetting(session: Session, change: Change, step: RecordedStep) -> None:
    documents.set_forgotten(change, step.item["documents"], forgotten=step.action == "add")


def _entity(session: Session, change: Change, step: RecordedStep) -> None:
    if entities.state_of(session.db, step.item["entity"]) == step.item["after"]:
        entities.set_state(change, step.item["entity"], step.item["before"])


INVERSES: dict[str, Callable[[Session, Change, RecordedStep], None]] = {
    annotations.STEP: _annotation,
    statements.STEP: _statement,
    scalars.STEP: _scalar,
    collections.STEP: _collection,
    collections.ITEMS_STEP: _items,
    documents.FORGETTING_STEP: _forgetting,
    entities.STEP: _entity,
}
