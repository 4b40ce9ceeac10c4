"""The folders and servers that a user's files lie in."""

import json
import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from humlens.catalogue import locations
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
    }
    return Source(**(dict(row) | read))


def source_by_id(db: Database, source: int) -> Source:
    return _source(db.one("SELECT * FROM sources WHERE id = ?", source))


def sources_of(db: Database, user: User | None) -> list[Source]:
    """One user's sources, or everyone's."""
    rows = db.all(
        "SELECT s.* FROM sources s JOIN users u ON u.id = s.owner WHERE u.id = coalesce(?, u.id) AND u.kind = 'user' "
        "ORDER BY s.id",
        user and user.id,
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

    With `paths`, the reference may also be any path on this machine that leads to the folder.
    """
    reference = reference if locations.is_path(reference) else readable(reference)
    own = sources_of(db, user)
    wholes = [reference, os.path.realpath(os.path.expanduser(reference))] if paths else [reference]
    name, _, rest = reference.partition("/")
    readings = [(source, locations.below(source.root, whole)) for whole in wholes for source in own]
    for source, path in readings + [(source, rest.strip("/")) for source in own if fold(source.name) == fold(name)]:
        if path is None or {".", ".."} & set(path.split("/")):
            continue
        folder = os.fsencode(f"{path}/" if path else "")
        inside = "SELECT 1 FROM locations WHERE source = ?1 AND substr(path, 1, length(?2)) = ?2"
        granted = "SELECT 1 FROM grants WHERE source = ?1 AND folder = ?2"
        known = db.value(f"{inside} UNION ALL {granted}", source.id, folder)
        whole = source.path_of(path)
        if not path or known or (os.path.isdir(whole) and os.path.realpath(whole) == whole):
            return source, folder
    raise NotFoundError(f"There is no folder '{readable(reference)[:300]}' in your sources.")


def holding(sources: Sequence[Source], root: str) -> Source | None:
    """The source that a folder or URL lies in."""
    return next((s for s in sources if not s.inside and locations.below(s.root, root) is not None), None)


def register(db: Database, user: User, root: str, *, name: str | None, excludes: Sequence[str] | None) -> int:
    """The id of the source that holds a folder or URL. Sources never overlap: an outer one takes in those inside it."""
    with db.write():
        own = sources_of(db, user)
        if outer := holding(own, root):
            source = outer.id
            if root != outer.root:
                name, excludes = None, [*outer.excludes, *(excludes or [])]
        else:
            source = db.insert("sources", owner=user.id, name="", root=os.fsencode(root))
            name = name or readable(os.path.basename(root)) or "root"
            for inner in own:
                if not inner.inside and (below := locations.below(root, inner.root)):
                    _absorb(db, inner, source, below)
                    excludes = [*(excludes or []), *(f"{below}/{at}{p}" for p in inner.excludes for at in ("", "*/"))]
        if name:
            _name(db, user, source, name)
        if excludes is not None:
            db.update("sources", source, excludes=json.dumps(list(dict.fromkeys(excludes))))
    return source


def _name(db: Database, user: User, source: int, name: str) -> None:
    taken = {fold(other.name) for other in sources_of(db, user) if other.id != source}
    names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 2)))
    db.update("sources", source, name=next(free for free in names if fold(free) not in taken))


def uploads_of(db: Database, user: User) -> Source:
    """A user's source in the library's own folder, which is made on first use."""
    inside = f"uploads/{user.id}"
    (root := db.folder.resolve() / inside).mkdir(parents=True, exist_ok=True)
    with db.write():
        source = db.value("SELECT id FROM sources WHERE inside = ?", inside)
        if not source:
            source = db.insert("sources", owner=user.id, name="", root=os.fsencode(root), inside=inside)
            _name(db, user, source, "uploads")
    return source_by_id(db, source)


def follow_library(db: Database) -> None:
    """Uploads move with the library's folder."""
    for source, root, inside in db.all("SELECT id, root, inside FROM sources WHERE inside NOT NULL"):
        if root != (now := os.fsencode(db.folder.resolve() / inside)):
            with db.write():
                db.update("sources", source, root=now, volume=None)


def set_root(db: Database, source: int, root: str) -> None:
    db.update("sources", source, root=os.fsencode(root))


def set_volume(db: Database, source: int, volume: str | None) -> None:
    db.update("sources", source, volume=volume)


def record_scan(db: Database, source: int, *, reachable: bool) -> None:
    db.update("sources", source, reachable=reachable, scanned=timestamp())


def _absorb(db: Database, inner: Source, outer: int, below: str) -> None:
    for row in db.all("SELECT id, document, path FROM locations WHERE source = ?", inner.id):
        db.update("locations", row["id"], source=outer, **locations.path_columns(f"{below}/{os.fsdecode(row['path'])}"))
    for grant, folder in db.all("SELECT id, folder FROM grants WHERE source = ?", inner.id):
        db.update("grants", grant, source=outer, folder=os.fsencode(f"{below}/") + folder)
    remove(db, inner)


def remove(db: Database, source: Source) -> None:
    """Drop a source. Its documents leave every search, but come back whole if their files are added again."""
    with db.write():
        db.run("DELETE FROM locations WHERE source = ?", source.id)
        db.run("DELETE FROM failures WHERE source = ?", source.id)
        db.run("DELETE FROM sources WHERE id = ?", source.id)
