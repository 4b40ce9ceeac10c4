"""The grants on folders, and how they go along when a folder gets another path."""

import os
from collections.abc import Mapping

from humlens.catalogue.database import Database
from humlens.catalogue.locations import path_columns
from humlens.catalogue.share_rules import Grant

Place = tuple[int, bytes]
"""A source, and a folder below its root with a slash at the end. The root itself is empty."""

REACHES = (
    'holder = ?1 OR holder IN (SELECT "group" FROM members WHERE user = ?1) '
    "OR holder IN (SELECT id FROM users WHERE kind = 'everyone')"
)
"""A condition that a grant is for the user `?1`."""


def holds(outer: Place, inner: Place) -> bool:
    """Whether a file or folder lies in a folder, or is that folder."""
    return outer[0] == inner[0] and inner[1].startswith(outer[1])


def folders_of(db: Database, source: int) -> list[bytes]:
    return db.column("SELECT DISTINCT folder FROM grants WHERE source = ?", source)


def copy(db: Database, old: Place, new: Place) -> None:
    """Where the new folder has a grant for the same holder, the lower levels stand."""
    lower = ", ".join(
        f"{aspect} = coalesce(min({aspect}, excluded.{aspect}), {aspect}, excluded.{aspect})"
        for aspect in ("content", "metadata")
    )
    db.run(
        "INSERT INTO grants (owner, holder, content, metadata, source, folder) "
        "SELECT owner, holder, content, metadata, ?, ? FROM grants WHERE source = ? AND folder = ? "
        f"ON CONFLICT (source, folder, holder) DO UPDATE SET {lower}",
        *new,
        *old,
    )


def copy_hides_above(db: Database, old: Place, new: Place) -> None:
    """Hide a folder from whoever the folders above another hide that from, unless it has a grant of its own."""
    rows = db.all(
        "SELECT owner, holder, content, metadata FROM grants WHERE source = ?1 "
        "AND substr(?2, 1, length(folder)) = folder ORDER BY length(folder)",
        *old,
    )
    for aspect in ("content", "metadata"):
        nearest = {(row["owner"], row["holder"]): row[aspect] for row in rows if row[aspect] is not None}
        db.run_many(
            f"INSERT INTO grants (owner, holder, source, folder, {aspect}) VALUES (?, ?, ?, ?, 0) "
            f"ON CONFLICT (source, folder, holder) DO UPDATE SET {aspect} = coalesce({aspect}, 0)",
            [(*who, *new) for who, level in nearest.items() if level == 0],
        )


def delete(db: Database, folder: Place) -> None:
    db.run("DELETE FROM grants WHERE source = ? AND folder = ?", *folder)


def follow(db: Database, renamed: Mapping[Place, Place]) -> None:
    """Move the grants on some folders, and the locations below them, to the folders' new places."""
    for old, new in renamed.items():
        copy(db, old, new)
    for old in sorted(renamed, key=lambda place: -len(place[1])):
        source, folder = renamed[old]
        below = db.all("SELECT id, path FROM locations WHERE source = ?1 AND substr(path, 1, length(?2)) = ?2", *old)
        for location, path in below:
            db.update("locations", location, source=source, **path_columns(os.fsdecode(folder + path[len(old[1]) :])))
        if source == old[0]:  # the trash itself stays in its source
            redirect_trash(db, old, renamed[old])
    db.derive()  # with the old grants still there, to tell which hides the documents must take along
    for old in renamed:
        delete(db, old)


def redirect_trash(db: Database, old: Place, new: Place) -> None:
    """What was trashed from a folder returns to where that folder is now, and so under its shares and hides."""
    below = "source = ?1 AND substr(path, 1, length(?2)) = ?2"
    for table in ("trash", "trashed_files"):
        for row, path in db.all(f"SELECT id, path FROM {table} WHERE {below}", *old):
            db.update(table, row, source=new[0], path=new[1] + path.removeprefix(old[1]))


def above(db: Database, folder: Place) -> frozenset[Grant]:
    """The grants that a new file in a folder would fall under."""
    rows = db.all(
        "SELECT folder, holder, content, metadata FROM grants "
        "WHERE source = ?1 AND substr(?2, 1, length(folder)) = folder",
        *folder,
    )
    return frozenset(Grant(path.count(b"/"), *rest) for path, *rest in rows)
