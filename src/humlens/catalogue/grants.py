"""What owners have shared, and with whom. `audiences` turns it into rights."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.locations import NOT_MISSING, absolute
from humlens.catalogue.rights import LEVELS
from humlens.errors import UsageError
from humlens.model.shares import Share
from humlens.model.users import User
from humlens.text import readable, suggestion

Target = dict[str, object]
"""The columns of `grants` that name one document, collection or folder."""


def levels(**words: str | None) -> dict[str, int]:
    """Rights as they are stored. Hiding the content hides the metadata too, unless that is stated."""
    if words.get("content") == "hide":
        words["metadata"] = words.get("metadata") or "hide"
    for aspect, word in words.items():
        if word is not None and word not in LEVELS[aspect]:
            raise UsageError(
                f"The right on {aspect} cannot be '{readable(word)[:50]}'. {suggestion('', LEVELS[aspect])}"
            )
    return {aspect: LEVELS[aspect].index(word) for aspect, word in words.items() if word is not None}


def grant(db: Database, owner: User, holder: int, targets: Sequence[Target], rights: Mapping[str, object]) -> None:
    """Set some rights, and leave the others as they are."""
    if not targets:
        return
    columns = ["owner", "holder", *rights, *targets[0]]
    db.run_many(
        f"INSERT INTO grants ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
        f"ON CONFLICT ({', '.join(targets[0])}, holder) DO UPDATE SET "
        + ", ".join(f"{aspect} = excluded.{aspect}" for aspect in rights),
        ((owner.id, holder, *rights.values(), *target.values()) for target in targets),
    )


def exists(db: Database, holder: int, target: Target) -> bool:
    where = " AND ".join(f"{column} = ?" for column in target)
    return bool(db.value(f"SELECT 1 FROM grants WHERE holder = ? AND {where}", holder, *target.values()))


def withdraw(db: Database, holder: int, targets: Sequence[Target]) -> None:
    for target in targets:
        where = " AND ".join(f"{column} = ?" for column in target)
        db.run(f"DELETE FROM grants WHERE holder = ? AND {where}", holder, *target.values())


def keep_private(db: Database, document: int) -> None:
    """Of the grants that a split-off copy has inherited, only `hide` holds: nobody has chosen to share the copy."""
    db.run("DELETE FROM grants WHERE document = ? AND content IS NOT 0 AND metadata IS NOT 0", document)
    db.run(
        "UPDATE grants SET content = iif(content = 0, 0, NULL), metadata = iif(metadata = 0, 0, NULL) "
        "WHERE document = ?",
        document,
    )


def rows_of(db: Database, owner: User, where: str, *values: object) -> list[sqlite3.Row]:
    """Some of an owner's grants `g`, with their holders `u` and what `described` needs."""
    return db.all(
        "SELECT g.id AS grant, d.id, d.name AS file, c.name AS collection, s.name AS source, s.root, g.folder, u.name, "
        f"g.content, g.metadata, g.query, g.open, d.active AND {NOT_MISSING} AS present "
        "FROM grants g JOIN users u ON u.id = g.holder "
        "LEFT JOIN documents d ON d.n = g.document LEFT JOIN collections c ON c.id = g.collection "
        f"LEFT JOIN sources s ON s.id = g.source WHERE g.owner = ? AND {where} ORDER BY u.folded, g.id",
        owner.id,
        *values,
    )


def described(row: sqlite3.Row) -> tuple[str, str, str]:
    """The kind of what a grant is about, the way to name it in a call, and its name for people."""
    if row["id"]:
        return "document", row["id"], row["file"]
    if row["collection"]:
        return "collection", row["collection"], row["collection"]
    name = f"{row['source']}/{row['folder'].decode(errors='replace')}".rstrip("/")
    return "folder", absolute(row["root"], row["folder"]).rstrip("/") or "/", name


def size_of(db: Database, row: sqlite3.Row) -> int:
    """How many of its owner's documents a grant covers. A folder that is gone from its disk covers none."""
    if row["id"]:
        return int(row["present"])
    if row["collection"]:
        joined = "collection_items x ON x.collection = g.collection"
    else:
        joined = (
            "sources s ON s.id = g.source CROSS JOIN locations x ON x.source = g.source "
            "AND substr(x.path, 1, length(g.folder)) = g.folder AND (x.present OR NOT s.reachable)"
        )
    size: int = db.value(
        f"SELECT count(DISTINCT d.n) FROM grants g CROSS JOIN {joined} CROSS JOIN documents d ON d.n = x.document "
        f"WHERE g.id = ? AND d.active AND {NOT_MISSING} AND d.owner = g.owner AND d.stack_parent IS NULL",
        row["grant"],
    )
    return size


def shares_of(db: Database, owner: User, document: int | None) -> list[Share]:
    """An owner's shares, or those that bear on one document. Not guest links, and of removed users only hides."""
    where = (
        "u.kind != 'guest' AND (u.kind != 'removed' OR g.content = 0 OR g.metadata = 0) AND d.active IS NOT 0 "
        "AND (?2 IS NULL OR g.id IN (SELECT id FROM covered WHERE document = ?2))"
    )
    shares = []
    for row in rows_of(db, owner, where, document):
        content, metadata = (None if row[aspect] is None else words[row[aspect]] for aspect, words in LEVELS.items())
        shares.append(Share(*described(row), row["name"], content, metadata, size_of(db, row), bool(row["open"])))
    return shares


def names_of(db: Database, holders: Iterable[int]) -> list[str]:
    """Users by their names, and then guest links in words. Removed users and expired links see nothing."""
    rows = db.all(
        "SELECT u.name, t.name FROM users u LEFT JOIN tokens t ON t.guest = u.id "
        f"WHERE u.id IN {JSON_LIST} AND (u.kind = 'user' OR t.expires > strftime('%Y-%m-%dT%H:%M:%SZ')) "
        "ORDER BY t.id, u.folded",
        json.dumps([*holders]),
    )
    return [user if link is None else f"the guest link '{link}'" if link else "a guest link" for user, link in rows]
