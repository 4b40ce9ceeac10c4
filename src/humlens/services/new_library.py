"""Leaving no library behind that a failed command made and nothing was put in."""

from contextlib import suppress
from pathlib import Path

from humlens.catalogue import maintenance
from humlens.catalogue.format import FILE_NAME
from humlens.session import Session


def is_there(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def discard_if_empty(session: Session, *, with_folder: bool) -> None:
    """Closes the session if it does. Of the folder, only what a new library has is removed."""
    db = session.db
    if maintenance.holds_anything(db):
        return
    db.close()
    with suppress(OSError):
        for file in (*db.folder.glob(f"{FILE_NAME}-*"), db.folder / FILE_NAME, db.folder / "creation.lock"):
            file.unlink(missing_ok=True)
        if with_folder:
            db.folder.rmdir()
