"""Recognising that a shared or hidden folder has been renamed or moved, before any of its files is read.

A folder has been renamed if it is gone, and at least half of its files, by name and size, lie in one folder that is
new. A share asks for more than a hide, since following it wrongly would expose something.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from humlens.catalogue import folder_grants, sources
from humlens.catalogue.database import Database
from humlens.catalogue.folder_grants import Place, holds
from humlens.index.identity import Found

_BELOW = "source = ?1 AND substr(path, 1, length(?2)) = ?2"


class _File(NamedTuple):
    place: Place
    size: int

    @property
    def mark(self) -> tuple[bytes, int]:
        return self.place[1].rpartition(b"/")[2], self.size


class _Granted(NamedTuple):
    shares: bool
    hides: bool


def follow(db: Database, found: Sequence[Found]) -> None:
    """Move the grants of renamed folders, given the files that a survey has found to be new or changed."""
    arrivals = defaultdict(list)
    for file in found:
        if file.previous is None:
            arrivals[file.source.owner].append(_File(file.location, file.entry.size))
    for owner, files in arrivals.items():
        if _renamed(db, owner, files):
            with db.write():  # another scan may have been quicker
                folder_grants.follow(db, _renamed(db, owner, files))


def _renamed(db: Database, owner: int, arrivals: list[_File]) -> dict[Place, Place]:
    rows = db.all(
        "SELECT source, folder, max(content IS 1 OR coalesce(metadata, 0) > 0), max(content IS 0 OR metadata IS 0) "
        "FROM grants JOIN sources s ON s.id = source WHERE s.owner = ? AND NOT s.removed "
        "GROUP BY source, folder ORDER BY length(folder)",
        owner,
    )
    granted = {(source, folder): _Granted(shares, hides) for source, folder, shares, hides in rows}
    gone = [folder for folder in granted if _is_gone(db, folder, arrivals)]
    hidden = [folder for folder in granted if granted[folder].hides and folder not in gone]
    renamed: dict[Place, Place] = {}
    for old in gone:
        files = _files(db, _BELOW, *old)
        new = _new_place(db, old, files, arrivals)
        if new and granted[old].shares:
            is_put_away = any(holds(folder, new) and not holds(folder, old) for folder in hidden)
            new = None if is_put_away or not _holds_little_else(db, owner, new, files, arrivals) else new
        if not new and not (files and granted[old].shares):
            new = _with_outer_folder(old, renamed)
        if new:
            renamed[old] = new
    return renamed


def _files(db: Database, where: str, *values: object) -> list[_File]:
    rows = db.all(f"SELECT DISTINCT source, path, size FROM locations WHERE {where}", *values)
    return [_File((source, path), size) for source, path, size in rows]


def _is_gone(db: Database, folder: Place, arrivals: Iterable[_File]) -> bool:
    source = sources.source_by_id(db, folder[0])
    if (
        not folder[1]
        or not source.reachable
        or db.value(f"SELECT 1 FROM locations WHERE {_BELOW} AND present", *folder)
    ):
        return False
    if source.remote:
        return not any(holds(folder, file.place) for file in arrivals)
    parent, name = os.path.split(source.path_of(os.fsdecode(folder[1][:-1])))
    try:
        return name not in os.listdir(parent)  # which sees a change of case on any file system
    except OSError:
        return not os.path.isdir(parent)


def _new_place(db: Database, old: Place, files: list[_File], arrivals: list[_File]) -> Place | None:
    inner_paths = defaultdict(list)
    for file in files:
        inner_paths[file.mark].append(file.place[1].removeprefix(old[1]))
    votes = Counter(
        (file.place[0], file.place[1].removesuffix(inner))
        for file in arrivals
        for inner in inner_paths.get(file.mark, ())
        if file.place[1].endswith(b"/" + inner)
    )
    name = old[1].split(b"/")[-2]
    ranks = {place: (count, place[1].split(b"/")[-2] == name) for place, count in votes.items()}
    highest = max(ranks.values(), default=None)
    best = [place for place, rank in ranks.items() if rank == highest]
    if len(best) != 1:  # of two copies, neither is the folder
        return None
    new = best[0]
    came = sum(holds(new, file.place) and file.mark in inner_paths for file in arrivals)
    is_new = not db.value(f"SELECT 1 FROM locations WHERE {_BELOW}", *new)
    listed = f"SELECT count(DISTINCT path) FROM locations JOIN documents d ON d.n = document WHERE {_BELOW} AND active"
    return new if is_new and 2 * came >= db.value(listed, *old) else None  # what is in the trash cannot come along


def _holds_little_else(db: Database, owner: int, new: Place, files: list[_File], arrivals: list[_File]) -> bool:
    """Whether a new folder is mostly made of some files, and has nothing that came from another folder."""
    own = {file.mark for file in files}
    inside = [file.mark for file in arrivals if holds(new, file.place)]
    others = [mark for mark in inside if mark not in own]
    if not others:
        return True
    known = {file.mark for file in _files(db, "source IN (SELECT id FROM sources WHERE owner = ?)", owner)}
    return 2 * len(others) <= len(inside) and known.isdisjoint(others)


def _with_outer_folder(old: Place, renamed: dict[Place, Place]) -> Place | None:
    """Where a folder lies if it has gone along with the deepest renamed one above it."""
    outer = next((folder for folder in reversed(renamed) if holds(folder, old)), None)
    return outer and (renamed[outer][0], renamed[outer][1] + old[1].removeprefix(outer[1]))
