"""The spellings of tags and places, folded level by level for searching. `A/B/C` is a hierarchy."""

from humlens.catalogue.database import Database
from humlens.text import fold


def folded_path(name: str) -> str:
    """The folded levels of a tag between slashes, so that `instr` finds any run of whole levels."""
    levels = [level for part in name.split("/") if (level := fold(part))]
    return f"/{'/'.join(levels)}/"


def term(db: Database, name: str) -> int:
    """The number of one spelling of a tag."""
    number: int | None = db.value("SELECT id FROM terms WHERE path = ?", name)
    if not number:
        number = db.insert("terms", path=name, folded=folded_path(name))
        _list_levels(db, number, name)
    return number


def refold(db: Database) -> None:
    """Fold every tag again."""
    db.run("DELETE FROM term_levels")
    for number, name in db.all("SELECT id, path FROM terms"):
        db.update("terms", number, folded=folded_path(name))
        _list_levels(db, number, name)


def _list_levels(db: Database, number: int, name: str) -> None:
    for level in set(folded_path(name).strip("/").split("/")):
        db.insert("term_levels", level=level, term=number)
