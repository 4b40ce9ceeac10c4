"""Taking a change back. Each kind of step has an inverse, and the inverses make a change of their own.

An inverse leaves alone whatever has been changed again since: a newer value stands.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from humlens import services
from humlens.catalogue import (
    annotations,
    carried_hides,
    collections,
    documents,
    entities,
    face_verdicts,
    journal,
    scalars,
    series,
    statements,
    trash,
)
from humlens.catalogue.journal import LARGEST, Change, RecordedStep
from humlens.catalogue.rights import Right
from humlens.errors import HumlensError, NotFoundError, UsageError
from humlens.model.annotations import Step
from humlens.ontology.terms import HL
from humlens.services import edits
from humlens.session import Session


def undo(session: Session, change: int | None, document: int | None = None) -> list[Step]:
    """With a `document`, only what the change did to that one."""
    if change is None and document:
        raise UsageError("Say which change to undo for that document. 'humlens history DOC' lists them.")
    with _then_moving_files(session):
        if change is None:
            return _take_back_latest(session, journal.latest_edit(session), "undo")
        if not (0 < change <= LARGEST and journal.is_standing(session.db, session.user.id, change)):
            raise NotFoundError(f"You have no change {change} to undo. 'humlens history' lists your changes.")
        undoing = _take_back(session, change, document)
        if undoing is None:
            raise HumlensError("All of that has been changed again since, and the newer values stand.")
        return journal.history(session, LARGEST, change=undoing)


def redo(session: Session) -> list[Step]:
    with _then_moving_files(session):
        return _take_back_latest(session, journal.latest_undo(session), "redo")


@contextmanager
def _then_moving_files(session: Session) -> Iterator[None]:
    waiting = trash.on_their_way(session.db, session.user.id)
    with session.db.write():
        yield
    if trash.on_their_way(session.db, session.user.id) not in ([], waiting):
        services.trash_files.settle(session)


def _take_back_latest(session: Session, change: int | None, verb: str) -> list[Step]:
    """One that nothing is left of counts as taken back, or it would stand before all earlier ones for ever."""
    if change is None:
        raise NotFoundError(f"You have nothing to {verb}. 'humlens history' lists your changes.")
    undoing = _take_back(session, change)
    return [] if undoing is None else journal.history(session, LARGEST, change=undoing)


def _take_back(session: Session, change: int, document: int | None = None) -> int | None:
    """Taking back a part of a change is an edit of its own, and the change still stands."""
    whole = _permitted(session, journal.reversible_steps(session.db, change))
    steps = [step for step in whole if step.document == document] if document else whole
    is_whole = len(steps) == len(whole)
    with edits.checked_change(session, _may_clash(steps), undoes=change if is_whole else None) as undoing:
        for step in steps:
            INVERSES[step.kind](session, undoing, step)
        statements.tidy_names(undoing, _names_in(steps))
    if is_whole:
        journal.mark_undone(session.db, change)
    return undoing.id


def _permitted(session: Session, steps: list[RecordedStep]) -> list[RecordedStep]:
    """What was done to a document that is no longer open to the user stays, and does not hold up the rest."""
    numbers = {step.document for step in steps if step.document}
    closed = {number for number in numbers if not (_owns(session, number) or session.has(Right.ADD, number))}
    if closed and all(step.document in closed for step in steps):
        session.require(Right.ADD, closed.pop())
    return [step for step in steps if step.document not in closed]


def _owns(session: Session, document: int) -> bool:
    return documents.get(session.db, document).owner == session.user.id


def _may_clash(steps: list[RecordedStep]) -> set[int]:
    """The documents that get something back. Taking away never contradicts the ontology."""
    return {step.document for step in steps if step.document and step.action != "add"}


def _names_in(steps: list[RecordedStep]) -> dict[str, str]:
    """How the individuals that some statements mention were spelled."""
    stated = [step.item for step in steps if step.kind == statements.STEP]
    mentioned = {term for item in stated if item["triple"][1] != HL.name for term in item["triple"]}
    names = {item["triple"][0]: item["triple"][2] for item in stated if item["triple"][1] == HL.name}
    names |= {node: name for item in stated for node, name in item.get("names", {}).items()}
    return {node: name for node, name in names.items() if node in mentioned}


def _require(session: Session, right: Right, document: int) -> None:
    """An owner may also undo what they did to a document that has since been forgotten."""
    if not _owns(session, document):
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
    outside = [each for each in step.item["documents"] if not trash.id_of(session.db, trash.Entry(each))]
    documents.set_forgotten(change, outside, forgotten=step.action == "add")


def _trash(session: Session, change: Change, step: RecordedStep) -> None:
    reverse = services.trash.take_out if step.action == "add" else services.trash.put_in
    reverse(session, change, [trash.Entry(**entry) for entry in step.item["entries"]])


def _series(session: Session, change: Change, step: RecordedStep) -> None:
    moves = step.item["moves"]
    choices = {number: before for number, before, after in moves if series.choice_of(session.db, number) == after}
    series.choose(change, choices, "remove" if step.action == "add" else "add")


def _hides(session: Session, change: Change, step: RecordedStep) -> None:
    carried_hides.take_back(change, step.item["moves"], "remove" if step.action == "add" else "add")


def _entity(session: Session, change: Change, step: RecordedStep) -> None:
    if entities.state_of(session.db, step.item["entity"]) == step.item["after"]:
        entities.set_state(change, step.item["entity"], step.item["before"], forget=step.item["new_alias"])


def _face(session: Session, change: Change, step: RecordedStep) -> None:
    assert step.document
    face_verdicts.take_back(change, step.document, step.item)


INVERSES: dict[str, Callable[[Session, Change, RecordedStep], None]] = {
    annotations.STEP: _annotation,
    statements.STEP: _statement,
    scalars.STEP: _scalar,
    carried_hides.STEP: _hides,
    collections.STEP: _collection,
    collections.ITEMS_STEP: _items,
    documents.FORGETTING_STEP: _forgetting,
    entities.STEP: _entity,
    face_verdicts.STEP: _face,
    trash.STEP: _trash,
    series.STEP: _series,
}
