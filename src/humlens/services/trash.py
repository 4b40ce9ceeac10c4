"""The trash: a hidden folder in each source, to which files go with their sidecars and companions.

The catalogue first records where each file is to be, as one change. `settle` then moves the files, and goes on from
where it was if it has been cut off.
"""

import os
import posixpath
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from humlens.catalogue import documents, locations, sources, trash
from humlens.catalogue.journal import Change
from humlens.catalogue.locations import Location, locations_of
from humlens.catalogue.rights import Right
from humlens.catalogue.trash import Entry, TrashedFile
from humlens.devices.device import Device
from humlens.devices.local import Folder
from humlens.errors import HumlensError, NotFoundError, UnavailableError
from humlens.model.documents import Reference
from humlens.model.tidying import Trashed
from humlens.services import carry_over, edits, records
from humlens.services.trash_files import FOLDER, Devices, devices_of, settle
from humlens.session import Session
from humlens.text import readable


def put_away(session: Session, references: Sequence[Reference], copies: Sequence[tuple[str, str]] = ()) -> int | None:
    """`copies` are ids with the path of one file each."""
    with moving_files(session) as change:
        wanted = [entry_for(session, reference) for reference in references]
        wanted += [_copy_at(session, session.stack_parent(id, Right.OWN), path) for id, path in copies]
        wanted = _whole_if_no_copy_is_left(session, wanted)
        carry_over.from_sidecars(session, change, wanted)
        put_in(session, change, wanted)
    return change.id


def bring_back(session: Session, references: Sequence[Reference]) -> int | None:
    with moving_files(session) as change:
        take_out(session, change, [entry for reference in references for entry in entries_named(session, reference)])
    return change.id


@contextmanager
def moving_files(session: Session) -> Iterator[Change]:
    """A change that may use the trash."""
    with suppress(UnavailableError):  # what is left of an earlier change is named again below
        settle(session)
    with edits.change(session) as change:
        yield change
    settle(session)


def listing(session: Session) -> list[Trashed]:
    db, listed = session.db, []
    with db.read():
        roots = {source.id: source for source in sources.sources_of(db, session.user)}
        for entry, created in trash.entries(db, session.user.id).items():
            row, files = documents.get(db, entry.document), trash.files_of(db, entry)
            own = [file for file in files if file.document == entry.document and file.source in roots]
            own.sort(key=lambda file: file.path)
            path = roots[own[0].source].path_of(own[0].path) if own else row.name
            size = sum(file.size for file in files)
            listed.append(Trashed(row.id, path, created, entry.path is not None, len(files), size))
    return listed


def entries_named(session: Session, reference: Reference) -> list[Entry]:
    """By a document's id, or by the path that one of its files had."""
    held = trash.entries(session.db, session.user.id)
    candidates = documents.candidates(session, reference, paths=not session.remote)
    named = {documents.stack_parent_of(session.db, number) for number in candidates}
    found = [entry for entry in held if entry.document in named]
    if not found and not session.remote:
        path = os.path.realpath(os.path.expanduser(reference)) if locations.is_path(os.fspath(reference)) else ""
        found = [entry for entry, shown in zip(held, listing(session), strict=True) if shown.path == path]
    if not found:
        raise NotFoundError(f"'{readable(os.fspath(reference))[:300]}' is not in the trash.")
    return found


def _present(session: Session, document: int) -> list[Location]:
    return [location for location in locations_of(session.db, document) if location.present]


def entry_for(session: Session, reference: Reference) -> Entry:
    """An id means the document with all its files, and a path only the copy that lies there."""
    parent = session.stack_parent(reference, Right.OWN)
    if session.remote or not locations.documents_at(session.db, session.user.id, reference):
        return Entry(parent)
    path = os.fspath(reference)
    copies = _present(session, parent)
    named = [each for each in copies if each.path in (path, os.path.realpath(Path(path).expanduser()))]
    if not named and len(copies) > 1:
        raise HumlensError(f"{readable(path)} goes with one of several copies. Name that copy, or the document's id.")
    return Entry(parent, named[0].source, named[0].below) if named else Entry(parent)


def _copy_at(session: Session, document: int, path: str) -> Entry:
    for location in _present(session, document):
        if readable(location.path) == readable(path):
            return Entry(document, location.source, location.below)
    raise NotFoundError(f"That document has no file at {readable(path)[:300]}.")


def _whole_if_no_copy_is_left(session: Session, wanted: list[Entry]) -> list[Entry]:
    def is_whole(document: int) -> bool:
        copies = {Entry(document, each.source, each.below) for each in _present(session, document)}
        return Entry(document) in chosen or copies <= chosen

    chosen = set(wanted)
    return list(dict.fromkeys(Entry(entry.document) if is_whole(entry.document) else entry for entry in wanted))


def put_in(session: Session, change: Change, wanted: Sequence[Entry]) -> None:
    """Record that files go to the trash. Whatever would stop one of them from being moved is refused now."""
    entries = [entry for entry in wanted if not trash.id_of(session.db, entry) and _is_there(session, entry)]
    entries.sort(key=lambda entry: entry.path is None)  # a whole document takes the files that no copy has taken
    taken: set[tuple[int, str]] = set()
    with devices_of(session) as devices:
        for entry in entries:
            if entry.path is not None:
                _require_another_copy(session, devices, entry, leaving=entries)
            files = [file for file in _files(session, devices, entry) if (file.source, file.path) not in taken]
            taken |= {(file.source, file.path) for file in files}
            trash.add(session.db, session.user.id, entry, files)
            if entry.path is None:
                trash.set_listed(session.db, entry.document, listed=False)
    _record(change, entries, "add", "to")


def take_out(session: Session, change: Change, wanted: Sequence[Entry]) -> None:
    """Record that files come back. None ever replaces another."""
    entries = [entry for entry in dict.fromkeys(wanted) if trash.id_of(session.db, entry)]
    with devices_of(session) as devices:
        for entry in entries:
            for file in trash.files_of(session.db, entry):
                device = devices.of(file.source)
                if file.state == trash.TRASHED and device.find(file.path) and device.find(file.path_in_trash):
                    taken = readable(devices.source(file.source).path_of(file.path))
                    raise HumlensError(f"There is another file at {taken} now, so nothing came back. Move it first.")
            trash.send_back(session.db, entry)
            if entry.path is None:
                trash.set_listed(session.db, entry.document, listed=True)
    _record(change, entries, "remove", "from")


def _record(change: Change, entries: list[Entry], action: str, direction: str) -> None:
    if entries:
        name, path = documents.get(change.db, entries[0].document).name, entries[0].path
        one = name if path is None else f"the copy {readable(posixpath.basename(path))}"
        what = one if len(entries) == 1 else f"{len(entries):,} items"
        item = {"documents": [entry.document for entry in entries], "entries": [vars(entry) for entry in entries]}
        change.record(trash.STEP, None, action, f"{what} {direction} the trash", item)


def _is_there(session: Session, entry: Entry) -> bool:
    copies = [(each.source, each.below) for each in _present(session, entry.document)]
    return documents.get(session.db, entry.document).active if entry.path is None else entry.place in copies


def require_file(session: Session, entry: Entry) -> None:
    """Refuse to go on unless a copy is on its device just as the last scan saw it."""
    location = next(each for each in _present(session, entry.document) if (each.source, each.below) == entry.place)
    with devices_of(session) as devices:
        found = devices.of(location.source).find(location.below)
    if not found or found.size != location.size:
        raise UnavailableError(f"{readable(location.path)} has changed since the last scan. Scan, and try again.")


def _require_another_copy(session: Session, devices: Devices, entry: Entry, leaving: list[Entry]) -> None:
    """The last scan is not enough: the other copy may be gone since, or be this very file under another mount."""
    own = devices.of(entry.source or 0)
    for other in _present(session, entry.document):
        if Entry(entry.document, other.source, other.below) not in leaving:
            device = devices.of(other.source)
            found = device.find(other.below)
            if found and found.size == other.size and not _is_one_file(own, entry.path or "", device, other.below):
                return
    raise UnavailableError(f"{readable(entry.path or '')} may be the last copy, so it stays. Scan, and try again.")


def _is_one_file(device: Device, path: str, other_device: Device, other_path: str) -> bool:
    if not (isinstance(device, Folder) and isinstance(other_device, Folder)):
        return False
    one, other = device.root / path, other_device.root / other_path
    return one.name == other.name and one.parent.samefile(other.parent)


def _files(session: Session, devices: Devices, entry: Entry) -> Iterator[TrashedFile]:
    companions = session.select("d.n", where="d.stack_parent = ?", values=[entry.document], companions=True).column()
    stem = entry.source, posixpath.splitext(entry.path or "")[0]
    seen = set()
    for document in (entry.document, *companions):
        copies = locations_of(session.db, document)
        if entry.path is not None:  # a companion goes along only if another copy of it stays
            beside = [each for each in copies if (each.source, posixpath.splitext(each.below)[0]) == stem]
            copies = beside if len(_present(session, document)) > 1 else []
        for location in copies:
            if entry.path is not None and document == entry.document and location.below != entry.path:
                continue
            for file in _with_sidecars(session, devices, document, location):
                if (file.source, file.path) not in seen:
                    seen.add((file.source, file.path))
                    yield file


def _with_sidecars(session: Session, devices: Devices, document: int, location: Location) -> Iterator[TrashedFile]:
    if not location.present:
        if not devices.source(location.source).reachable:
            raise UnavailableError(f"{readable(location.path)} is off line. Connect its device, and scan.")
        return
    folder = posixpath.dirname(location.below)
    media, sizes = devices.listing(location.source, folder)
    found = media.get(location.below)
    if not found or (found.size, found.modified) != (location.size, location.modified):
        raise UnavailableError(f"{readable(location.path)} has changed since the last scan. Scan, and try again.")
    device = devices.of(location.source)
    if isinstance(device, Folder) and not all(os.access(one, os.W_OK) for one in (device.root, device.root / folder)):
        raise UnavailableError(f"{readable(location.path)} lies in a read-only folder, so nothing was changed.")
    others = {path for other in media.values() if other is not found for path in other.sidecars}
    paths = [location.below, *(sidecar for sidecar in found.sidecars if sidecar not in others)]
    leaving = devices.leaving[location.source]
    leaving.add(location.below)
    if found.record and not records.is_still_needed(found.record, media.values(), leaving):
        paths += [found.record] if records.is_exported(session.db, device, found.record) else []
    token = secrets.token_hex(8)
    for path in paths:
        in_trash = posixpath.join(FOLDER, token, posixpath.basename(path))
        yield TrashedFile(location.source, path, in_trash, sizes.get(path, 0), document if path == found.path else None)
