"""The folders and servers that a user's files lie in."""

import itertools
import json
import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from humlens.catalogue import folder_grants, locations
from humlens.catalogue.database import Database
from humlens.devices.addresses import is_url
from humlens.errors import NotFoundError
from humlens.model.users import User
from humlens.text import fold, readable, suggestion, timestamp


@dataclass(frozen=True)
class Source:
    """`root` is a folder or a URL. `reachable` is what the last scan found, at the time `scanned`.

    `volume` names the disk of a folder, and `inside` is set for uploads that lie in the library's own folder.
    """

    id: int
    owner: int
    name: str
    root: str
    excludes: list[str]
    reachable: bool
    scanned: str | None
    volume: str | None
    inside: str | None
    removed: bool = False

    @property
    def remote(self) -> bool:
        return is_url(self.root)

    def path_of(self, below: str) -> str:
        return locations.absolute(os.fsencode(self.root), os.fsencode(below))


def _source(row: sqlite3.Row) -> Source:
    read = {
        "root": os.fsdecode(row["root"]),
        "excludes": json.loads(row["excludes"]),
        "reachable": bool(row["reachable"]),
        "removed": bool(row["removed"]),
    }
    return Source(**(dict(row) | read))


def source_by_id(db: Database, source: int) -> Source:
    return _source(db.one("SELECT * FROM sources WHERE id = ?", source))


def sources_of(db: Database, user: User | None, *, removed: bool = False) -> list[Source]:
    """One user's sources, or everyone's. With `removed`, those that can be added again."""
    rows = db.all(
        "SELECT s.* FROM sources s JOIN users u ON u.id = s.owner WHERE u.id = coalesce(?, u.id) AND u.kind = 'user' "
        "AND s.removed = ? ORDER BY s.id",
        user and user.id,
        removed,
    )
    return [_source(row) for row in rows]


def find_source(db: Database, user: User, reference: str) -> Source:
    """A user's source by its name, folder or URL."""
    own = sources_of(db, user)
    for source in own:
        if fold(source.name) == fold(reference) or source.root in (
            reference.rstrip("/"),
            os.path.realpath(os.path.expanduser(readable(reference))),
        ):
            return source
    raise NotFoundError(
        f"There is no source '{readable(reference)[:300]}'. {suggestion(reference, (s.name for s in own))}"
    )


def find_folder(db: Database, user: User, reference: str, *, paths: bool) -> tuple[Source, bytes]:
    """A folder, given by its full path or as `SOURCE/below`, in the form that grants hold.

    With `paths`, the reference may also be any path on this machine that leads to the folder. Of a removed source,
    only the folders that have grants are found, so that those can be withdrawn.
    """
    reference = reference if locations.is_path(reference) else readable(reference)
    own = sources_of(db, user) + sources_of(db, user, removed=True)
    wholes = [reference, os.path.realpath(os.path.expanduser(reference))] if paths else [reference]
    name, _, rest = reference.partition("/")
    readings = [(source, locations.below(source.root, whole)) for whole in wholes for source in own]
    for source, path in readings + [(source, rest.strip("/")) for source in own if fold(source.name) == fold(name)]:
        if path is None or {".", ".."} & set(path.split("/")):
            continue
        folder = os.fsencode(f"{path}/" if path else "")
        inside = "SELECT 1 FROM locations WHERE source = ?1 AND substr(path, 1, length(?2)) = ?2"
        granted = "SELECT 1 FROM grants WHERE source = ?1 AND folder = ?2"
        if source.removed:
            if db.value(granted, source.id, folder):
                return source, folder
            continue
        known = db.value(f"{inside} UNION ALL {granted}", source.id, folder)
        whole = source.path_of(path)
        if not path or known or (os.path.isdir(whole) and os.path.realpath(whole) == whole):
            return source, folder
    raise NotFoundError(f"There is no folder '{readable(reference)[:300]}' in your sources.")


def holding(sources: Sequence[Source], root: str) -> Source | None:
    """The source that a folder or URL lies in."""
    return next((s for s in sources if not s.inside and locations.below(s.root, root) is not None), None)


def register(db: Database, user: User, root: str, *, name: str | None, excludes: Sequence[str] | None) -> int:
    """The id of the source that holds a folder or URL. Sources never overlap: an outer one takes in those inside it.

    What was said of the folder while it was a source, or a part of one, holds again.
    """
    with db.write():
        outer = holding(sources_of(db, user), root)
        source = outer or _begin(db, user, root)
        if root != source.root:
            name, excludes = None, [*source.excludes, *(excludes or [])]
        if name:
            _name(db, user, source.id, name)
        if excludes is not None:
            _set_excludes(db, source.id, excludes)
        if not outer:
            for inner in sources_of(db, user) + sources_of(db, user, removed=True):
                if not inner.inside and (below := locations.below(root, inner.root)):
                    _absorb(db, inner, source.id, below)
            _restore_locations(db, source.id)
    return source.id


def _begin(db: Database, user: User, root: str) -> Source:
    """A removed source at this root, or else a new one."""
    deepest_first = sorted(sources_of(db, user, removed=True), key=lambda source: -len(source.root))
    former = holding(deepest_first, root)
    if former and former.root == root:
        db.update("sources", former.id, removed=False)
        _name(db, user, former.id, former.name)
        return source_by_id(db, former.id)
    source = db.insert("sources", owner=user.id, name="", root=os.fsencode(root))
    _name(db, user, source, readable(os.path.basename(root)) or "root")
    if former:
        _split_off(db, former, source, str(locations.below(former.root, root)))
    return source_by_id(db, source)


def _set_excludes(db: Database, source: int, excludes: Sequence[str]) -> None:
    db.update("sources", source, excludes=json.dumps(list(dict.fromkeys(excludes))))


def _name(db: Database, user: User, source: int, name: str) -> None:
    taken = {fold(other.name) for other in sources_of(db, user) if other.id != source}
    names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 2)))
    db.update("sources", source, name=next(free for free in names if fold(free) not in taken))


def private_uploads_place(db: Database, user: User) -> str:
    """Where in the library's folder a user's uploads go. If they have shared that as a whole, another place is used."""
    places = (f"uploads/{user.id}" + f"-{number}" * (number > 1) for number in itertools.count(1))
    shared = db.column(
        "SELECT inside FROM sources s JOIN grants g ON g.source = s.id "
        "WHERE s.owner = ? AND NOT length(g.folder) AND (g.content OR g.metadata)",
        user.id,
    )
    return next(place for place in places if place not in shared)


def uploads_of(db: Database, user: User) -> Source:
    """A user's private source in the library's own folder, which is made on first use."""
    inside = private_uploads_place(db, user)
    (root := db.folder.resolve() / inside).mkdir(parents=True, exist_ok=True)
    with db.write():
        source = db.value("SELECT id FROM sources WHERE inside = ?", inside)
        if not source:
            source = db.insert("sources", owner=user.id, name="", root=os.fsencode(root), inside=inside)
            _name(db, user, source, "uploads")
        elif source_by_id(db, source).removed:
            restore(db, user, source_by_id(db, source))
    return source_by_id(db, source)


def follow_library(db: Database) -> None:
    """Uploads move with the library's folder."""
    for source, root, inside in db.all("SELECT id, root, inside FROM sources WHERE inside NOT NULL"):
        if root != (now := os.fsencode(db.folder.resolve() / inside)):
            with db.write():
                db.update("sources", source, root=now, volume=None)


def set_root(db: Database, source: int, root: str) -> None:
    """A removed source that had this root becomes a part of this one."""
    moving = source_by_id(db, source)
    sql = "SELECT * FROM sources WHERE owner = ? AND root = ? AND removed AND id != ?"
    if row := db.one(sql, moving.owner, os.fsencode(root), source):
        _absorb(db, _source(row), source, "")
        if not moving.removed:
            _restore_locations(db, source)
    db.update("sources", source, root=os.fsencode(root))


def set_volume(db: Database, source: int, volume: str | None) -> None:
    db.update("sources", source, volume=volume)


def record_scan(db: Database, source: int, *, reachable: bool) -> None:
    db.update("sources", source, reachable=reachable, scanned=timestamp())


def _absorb(db: Database, inner: Source, outer: int, below: str) -> None:
    """Make one source a folder of another."""
    prefix = f"{below}/" if below else ""
    folder = os.fsencode(prefix)
    for row in db.all("SELECT id, document, path FROM locations WHERE source = ?", inner.id):
        db.update("locations", row["id"], source=outer, **locations.path_columns(prefix + os.fsdecode(row["path"])))
    _move_former(db, (inner.id, b""), (outer, folder))
    for file, path in db.all("SELECT id, path_in_trash FROM trashed_files WHERE source = ?", inner.id):
        db.update("trashed_files", file, path_in_trash=folder + path)
    folder_grants.redirect_trash(db, (inner.id, b""), (outer, folder))
    for granted in folder_grants.folders_of(db, inner.id):
        folder_grants.copy(db, (inner.id, granted), (outer, folder + granted))
    inherited = [f"{prefix}{at}{pattern}" for pattern in inner.excludes for at in ("", "*/")]
    _set_excludes(db, outer, [*source_by_id(db, outer).excludes, *inherited])
    db.run("DELETE FROM failures WHERE source = ?", inner.id)
    db.run("DELETE FROM sources WHERE id = ?", inner.id)


def _split_off(db: Database, removed: Source, source: int, below: str) -> None:
    """Give a new source what was said of its folder in a removed one. Of the folders above it, only hides count."""
    folder = os.fsencode(f"{below}/")
    _move_former(db, (removed.id, folder), (source, b""))
    for granted in folder_grants.folders_of(db, removed.id):
        if granted.startswith(folder):
            folder_grants.copy(db, (removed.id, granted), (source, granted.removeprefix(folder)))
            folder_grants.delete(db, (removed.id, granted))
    folder_grants.copy_hides_above(db, (removed.id, folder), (source, b""))
    names = [pattern for pattern in removed.excludes if "/" not in pattern.rstrip("/") or pattern.startswith("*")]
    paths = [locations.below(below, pattern.strip("/")) for pattern in removed.excludes]
    _set_excludes(db, source, [*names, *(f"/{path}" for path in paths if path)])


def _move_former(db: Database, old: folder_grants.Place, new: folder_grants.Place) -> None:
    below = "source = ?1 AND substr(path, 1, length(?2)) = ?2"
    for row, path in db.all(f"SELECT rowid, path FROM former_locations WHERE {below}", *old):
        moved = new[1] + path.removeprefix(old[1])
        db.run("UPDATE OR REPLACE former_locations SET source = ?, path = ? WHERE rowid = ?", new[0], moved, row)


def _restore_locations(db: Database, source: int) -> None:
    """They are off line until a scan has read their files again."""
    for document, path, size, modified in db.all(
        "DELETE FROM former_locations WHERE source = ? RETURNING document, path, size, modified", source
    ):
        locations.record(db, document, source, os.fsdecode(path), size=size, modified=modified, stamp="", present=0)


def restore(db: Database, user: User, source: Source) -> None:
    """Undo `remove`."""
    if not source.inside:
        register(db, user, source.root, name=None, excludes=None)
        return
    db.update("sources", source.id, removed=False)
    _name(db, user, source.id, source.name)
    _restore_locations(db, source.id)


def remove(db: Database, source: Source) -> None:
    """A source's documents leave every search. They come back whole, with its shares, when it is added again."""
    with db.write():
        db.run(
            "INSERT INTO former_locations SELECT document, source, path, size, modified FROM locations "
            "WHERE source = ?",
            source.id,
        )
        db.run("DELETE FROM locations WHERE source = ?", source.id)
        db.run("DELETE FROM failures WHERE source = ?", source.id)
        db.update("sources", source.id, removed=True)
