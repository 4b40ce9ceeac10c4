"""Files that could not be read or analysed, and when they get another try."""

from humlens.catalogue.database import Database


def stamps(db: Database, source: int) -> dict[bytes, str]:
    """The stamp that each failed file of a source had, by its path."""
    return dict(db.run("SELECT path, stamp FROM failures WHERE source = ?", source).fetchall())


def record(db: Database, source: int, path: bytes, stamp: str, reason: str) -> None:
    """With an empty stamp, the next scan tries again."""
    db.insert("failures", conflict="REPLACE", source=source, path=path, stamp=stamp, reason=reason)


def clear(db: Database, source: int, path: bytes) -> None:
    db.run("DELETE FROM failures WHERE source = ? AND path = ?", source, path)


def retry(db: Database, source: int) -> None:
    db.run("DELETE FROM failures WHERE source = ?", source)
    db.run(
        "DELETE FROM features WHERE error NOT NULL AND document IN (SELECT document FROM locations WHERE source = ?)",
        source,
    )


def retry_after_upgrade(db: Database, installation: str) -> None:
    """Give everything another try if other software scanned last. A file stays listed until its source is scanned."""
    if db.value("SELECT installation FROM library") == installation:
        return
    with db.write():
        db.run("UPDATE failures SET stamp = ''")
        db.run("DELETE FROM features WHERE error NOT NULL")
        db.run("UPDATE library SET installation = ?", installation)
