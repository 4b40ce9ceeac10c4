"""Where documents' files are."""

import os
import posixpath
from dataclasses import dataclass

from humlens.catalogue.database import Database
from humlens.devices.addresses import is_url
from humlens.text import fold


@dataclass(frozen=True)
class Location:
    """`path` is absolute or a URL, and `below` its part below the source's root.

    `present` says whether the last scan found the file there.
    """

    id: int
    source: int
    source_name: str
    path: str
    below: str
    present: bool
    size: int
    modified: int


def path_columns(path: str) -> dict[str, object]:
    """The columns of `locations` that follow from a path below a source."""
    return {
        "path": os.fsencode(path),
        "stem": os.fsencode(posixpath.splitext(path)[0]),
        "folder_key": f"/{fold(posixpath.dirname(path))}/",
    }


def absolute(root: bytes, path: bytes) -> str:
    if is_url(os.fsdecode(root)):
        return os.fsdecode(b"/".join((root, path)))
    return os.path.join(os.fsdecode(root), os.fsdecode(path).replace("/", os.sep))


def is_path(text: str) -> bool:
    """Whether a file could have this name."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False


def below(root: str, path: str) -> str | None:
    """The part of a path or URL that lies below a root, with forward slashes. None if it lies elsewhere."""
    root, path = (text.replace(os.sep, "/").rstrip("/") + "/" for text in (root, path))
    return path[len(root) : -1] if path.startswith(root) else None


def locations_of(db: Database, document: int) -> list[Location]:
    """The best first: one that is present, and of those the one known longest."""
    rows = db.all(
        "SELECT l.id, l.source, s.name, s.root, l.path, l.present, l.size, l.modified "
        "FROM locations l JOIN sources s ON s.id = l.source WHERE l.document = ? ORDER BY l.present DESC, l.id",
        document,
    )
    return [
        Location(id, source, name, absolute(root, path), os.fsdecode(path), bool(present), size, modified)
        for id, source, name, root, path, present, size, modified in rows
    ]


def documents_at(db: Database, owner: int, path: str | os.PathLike[str]) -> list[int]:
    """The documents that are or were at a path in one user's sources, the current one first."""
    if not is_path(whole := os.fspath(path)):
        return []
    whole = whole if is_url(whole) else os.path.realpath(os.path.expanduser(whole))
    return [
        document
        for source, root in db.all("SELECT id, root FROM sources WHERE owner = ?", owner)
        if (inside := below(os.fsdecode(root), whole))
        for document in db.column(
            "SELECT document FROM locations WHERE source = ? AND path = ? ORDER BY present DESC, id DESC",
            *(source, os.fsencode(inside)),
        )
    ]
