"""Where documents' files are."""

import json
import os
import posixpath
import re
import secrets
from dataclasses import dataclass
from functools import lru_cache

from humlens.catalogue.database import Database
from humlens.devices.addresses import is_url
from humlens.text import fold

BEST_LOCATION = "(SELECT id FROM locations WHERE document = d.n ORDER BY present DESC, id LIMIT 1)"
"""SQL for the first of `locations_of` the row `d` of `documents`."""

NOT_MISSING = (
    "(d.available OR EXISTS (SELECT 1 FROM locations away JOIN sources ON sources.id = away.source "
    "WHERE away.document = d.n AND NOT sources.reachable))"
)
"""SQL that the row `d` of `documents` has a file, or had one on a source that is off line."""

# A Pixel adds words such as `.RAW-01.COVER` to the name of a shot, and Apple Photos a number to its clip and RAW file.
_SHOT = re.compile(r"(.*/|)(?:(PXL_\d{8}_\d{9})(?:\.[A-Z_]+(?:-\d\d)?)+|([0-9A-F]{8}-[0-9A-F-]{27})_[34])")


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


def stem_of(path: str) -> str:
    """What the paths of one shot's files have in common."""
    stem = posixpath.splitext(path)[0]
    shot = _SHOT.fullmatch(stem)
    return shot[1] + (shot[2] or shot[3]) if shot else stem


def path_columns(path: str) -> dict[str, object]:
    """The columns of `locations` that follow from a path below a source."""
    return {
        "path": os.fsencode(path),
        "stem": os.fsencode(stem_of(path)),
        "folded_folder": f"/{fold(posixpath.dirname(path))}/",
    }


def absolute(root: bytes, path: bytes) -> str:
    prefix, separator = _prefix_of(root)
    return prefix + os.fsdecode(path).replace("/", separator)


@lru_cache(256)
def _prefix_of(root: bytes) -> tuple[str, str]:
    """What the paths of a source begin with, and what separates their levels."""
    text = os.fsdecode(root)
    return (f"{text}/", "/") if is_url(text) else (os.path.join(text, ""), os.sep)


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
            source,
            os.fsencode(inside),
        )
    ]


def record(db: Database, document: int, source: int, path: str, **state: object) -> None:
    """Add a location with these values of its columns, or set them on the one that is there."""
    known = db.value(
        "SELECT id FROM locations WHERE source = ? AND path = ? AND document = ?", source, os.fsencode(path), document
    )
    if known:
        db.update("locations", known, stem=path_columns(path)["stem"], **state)
    else:
        db.insert("locations", conflict="ABORT", document=document, source=source, **path_columns(path), **state)


def set_present(db: Database, location: int, present: bool) -> None:
    db.update("locations", location, present=present)


def vacate(db: Database, source: int, path: str, keep: int | None) -> list[int]:
    """Note that no document but one is at a path any longer. Returns those that were."""
    return db.column(
        "UPDATE locations SET present = 0 WHERE source = ? AND path = ? AND present AND document IS NOT ? "
        "RETURNING document",
        source,
        os.fsencode(path),
        keep,
    )


def store_sidecar(db: Database, location: int, metadata: str, original: bytes) -> None:
    """What a sidecar says, outside a scan. The new stamp tells a scan that is running that it is behind."""
    db.update("locations", location, sidecar=metadata, sidecar_original=original, stamp=secrets.token_hex(8))


def delete(db: Database, location: int) -> None:
    db.run("DELETE FROM locations WHERE id = ?", location)


def delete_left(db: Database, document: int, left: list[int]) -> None:
    """Delete locations that a file has left. What a sidecar said there stays, if the file moved on without it."""
    if not left:
        return
    is_left = "id IN (SELECT value FROM json_each(?2))"
    db.run(
        "UPDATE locations SET (sidecar, sidecar_original) = "
        f"(SELECT sidecar, sidecar_original FROM locations WHERE {is_left} AND sidecar NOT NULL) "
        f"WHERE document = ?1 AND present AND sidecar IS NULL AND NOT {is_left}",
        document,
        json.dumps(left),
    )
    db.run(f"DELETE FROM locations WHERE document = ?1 AND {is_left}", document, json.dumps(left))


def claim(db: Database, location: int, source: int, path: str) -> None:
    """Note that a move has found a path free, and is about to copy there."""
    db.insert("moves", conflict="IGNORE", location=location, source=source, path=os.fsencode(path))


def is_claimed(db: Database, location: int, source: int, path: str) -> bool:
    sql = "SELECT 1 FROM moves WHERE location = ? AND source = ? AND path = ?"
    return bool(db.value(sql, location, source, os.fsencode(path)))
