"""Deleting for good: the files in the trash, and all that the library knows of them or of what it has lost."""

from collections.abc import Sequence
from contextlib import suppress

from humlens.catalogue import documents, purge, trash
from humlens.catalogue.format import FILE_NAME
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.model.documents import Reference
from humlens.search.ordinary import missing
from humlens.services import file_changes, trash_files
from humlens.services.trash import entries_named
from humlens.session import Session
from humlens.storage.cache import clear_files
from humlens.storage.files import KEPT_FOLDER


def empty_trash(session: Session, references: Sequence[Reference]) -> int:
    """Files go first, so that one which cannot be deleted is still listed."""
    db = session.db
    trash_files.settle(session)
    with file_changes.taking_turns(session), trash_files.devices_of(session) as devices:
        named = [entry for reference in references for entry in entries_named(session, reference)]
        entries = list(dict.fromkeys(named or trash.entries(db, session.user.id)))
        whole = [entry.document for entry in entries if entry.path is None]
        entries += [one for one in trash.entries(db, session.user.id) if one.document in whole and one not in entries]
        files = [(devices.of(file.source), file) for entry in entries for file in trash.files_of(db, entry)]
        for device, file in files:
            with suppress(FileNotFoundError):
                device.remove(file.path_in_trash)
            trash_files.tidy_folder(device, file)
        with db.write():
            for entry in entries:
                trash.delete(db, entry)
            purge.drop_from_trash_steps(db, set(entries).__contains__)
            _purge(session, whole, keep_hash=False)
    if entries or purge.purged_ids(db):
        _leave_no_trace(session)
    return len(entries)


def purge_documents(session: Session, references: Sequence[Reference]) -> int:
    """A forgotten document's file is not touched, and scans go on passing over it."""
    with session.db.write():
        lost = set(missing(session.scope()))
        numbers = list(dict.fromkeys(_purgeable(session, reference, lost) for reference in references))
        _purge(session, [number for number in numbers if number not in lost], keep_hash=True)
        _purge(session, [number for number in numbers if number in lost], keep_hash=False)
    _leave_no_trace(session)
    return len(numbers)


def _purgeable(session: Session, reference: Reference, lost: set[int]) -> int:
    try:
        number = documents.resolve_forgotten(session, reference, paths=not session.remote)
    except NotFoundError:
        number = session.stack_parent(reference, Right.OWN)
        if number not in lost:
            name = documents.get(session.db, number).name
            raise UsageError(f"{name} is neither forgotten nor missing. Forget it, or move it to the trash.") from None
    if any(entry.document == number for entry in trash.entries(session.db, session.user.id)):
        raise UsageError(f"The trash holds a file of {documents.get(session.db, number).name}. Empty it first.")
    return number


def _purge(session: Session, parents: list[int], *, keep_hash: bool) -> None:
    numbers = [member for parent in parents for member in documents.with_companions(session.db, parent)]
    if numbers:
        purge.purge(session.db, numbers, keep_hash=keep_hash)


def _leave_no_trace(session: Session) -> None:
    """It covers all that was ever purged, and so finishes what a kill has cut short."""
    db = session.db
    ids = set(purge.purged_ids(db))
    for copy in (db.folder / KEPT_FOLDER).glob("*"):
        if copy.name.partition("-")[0] in ids:
            copy.unlink()
    for set_aside in db.folder.glob(f"{FILE_NAME}.format-?"):
        if purge.holds_any(set_aside, list(ids)):
            set_aside.unlink()
    clear_files(db)
    purge.scrub(db)
