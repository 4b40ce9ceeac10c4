"""What owners have shared, and with whom. `audiences` turns it into rights."""

from collections.abc import Sequence

from humlens.catalogue.database import Database
from humlens.catalogue.locations import absolute
from humlens.catalogue.rights import LEVELS
from humlens.errors import UsageError
from humlens.model.shares import Share
from humlens.model.users import User
from humlens.text import readable, suggestion

Target = dict[str, object]
"""The columns of `grants` that name one document, collection or folder."""


def levels(**words: str | None) -> dict[str, int]:
    """Rights as they are stored."""
    for aspect, word in words.items():
        if word is not None and word not in LEVELS[aspect]:
            raise UsageError(
                f"The right on {aspect} cannot be '{readable(word)[:50]}'. {suggestion('', LEVELS[aspect])}"
            )
    return {aspect: LEVELS[aspect].index(word) for aspect, word in words.items() if word is not None}


def grant(db: Database, owner: User, holder: int, targets: Sequence[Target], rights: dict[str, int]) -> None:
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


def shares_of(db: Database, owner: User, document: int | None) -> list[Share]:
    """An owner's shares, or those that bear on one document. Guest links are not among them."""
    rows = db.all(
        "SELECT d.id, d.name AS file, c.name AS collection, s.name AS source, s.root, g.folder, u.name, g.content, "
        "g.metadata FROM grants g JOIN users u ON u.id = g.holder LEFT JOIN documents d ON d.n = g.document "
        "LEFT JOIN collections c ON c.id = g.collection LEFT JOIN sources s ON s.id = g.source "
        "WHERE g.owner = ?1 AND u.kind IN ('user', 'group') AND d.active IS NOT 0 "
        "AND (?2 IS NULL OR g.id IN (SELECT id FROM covered WHERE document = ?2)) ORDER BY u.folded, g.id",
        owner.id,
        document,
    )
    shares = []
    for row in rows:
        content, metadata = (None if row[aspect] is None else words[row[aspect]] for aspect, words in LEVELS.items())
        if row["id"]:
            kind, target, name = "document", row["id"], row["file"]
        elif row["collection"]:
            kind, target, name = "collection", row["collection"], row["collection"]
        else:
            kind, target = "folder", absolute(row["root"], row["folder"]).rstrip("/") or "/"
            name = f"{row['source']}/{row['folder'].decode(errors='replace')}".rstrip("/")
        shares.append(Share(kind, target, name, row["name"], content, metadata))
    return shares
