"""The records of kept copies. `storage/kept_copies.py` handles their files."""

from dataclasses import dataclass

from humlens.catalogue.database import Database


@dataclass(frozen=True)
class KeptCopy:
    """`name` is that of its file in the folder `kept`."""

    document: int
    name: str
    size: int
    file_hash: bytes


def copy_of(db: Database, document: int) -> KeptCopy | None:
    row = db.one("SELECT document, name, size, file_hash FROM kept WHERE document = ?", document)
    return KeptCopy(*row) if row else None


def all_copies(db: Database) -> list[KeptCopy]:
    return [KeptCopy(*row) for row in db.all("SELECT document, name, size, file_hash FROM kept")]


def record(db: Database, copy: KeptCopy) -> None:
    db.insert("kept", conflict="REPLACE", **vars(copy))


def remove(db: Database, document: int) -> None:
    db.run("DELETE FROM kept WHERE document = ?", document)


def usage(db: Database, owner: int) -> tuple[int, int, int]:
    """A user's number of copies, their bytes, and the limit. Each user has their own, so it tells nothing of others."""
    count, size = db.one(
        "SELECT count(*), total(k.size) FROM kept k JOIN documents d ON d.n = k.document WHERE d.owner = ?", owner
    )
    return count, int(size), db.value("SELECT keep_limit FROM users WHERE id = ?", owner)


def set_limit(db: Database, owner: int, size: int) -> None:
    db.update("users", owner, keep_limit=size)


def outdated(db: Database, owners: set[int]) -> list[int]:
    """The kept documents whose files have been retagged or edited since."""
    rows = db.all(
        "SELECT d.n, d.owner FROM kept k CROSS JOIN documents d ON d.n = k.document "
        "WHERE d.active AND d.file_hash != k.file_hash"
    )
    return [document for document, owner in rows if owner in owners]
