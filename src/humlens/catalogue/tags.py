"""Tags: the annotations that have a name, typed by users or found in files. `A/B/C` is a hierarchy."""

from dataclasses import dataclass

from humlens.catalogue.database import Database
from humlens.media.regions import Region
from humlens.ontology.positions import Position
from humlens.text import fold


@dataclass(frozen=True)
class Tag:
    """`region` is in fractions of the upright picture, and `origin` is `user` or `file`."""

    id: int
    name: str
    context: str
    region: Region | None
    author: str
    origin: str


def folded_path(name: str) -> str:
    """The folded levels of a tag between slashes, so that `instr` finds any run of whole levels."""
    levels = [level for part in name.split("/") if (level := fold(part))]
    return f"/{'/'.join(levels)}/"


def tags_of(db: Database, document: int) -> list[Tag]:
    rows = db.all(
        "SELECT t.id, t.value, t.context, t.position, u.name, t.origin FROM tags t JOIN users u ON u.id = t.author "
        "WHERE t.document = ? AND NOT t.removed ORDER BY t.id",
        document,
    )
    return [
        Tag(id, name, context, Position.from_json(position).bounds if position else None, author, origin)
        for id, name, context, position, author, origin in rows
    ]


def term(db: Database, name: str) -> int:
    """The number of one spelling of a tag."""
    number: int | None = db.value("SELECT id FROM terms WHERE path = ?", name)
    if not number:
        number = db.insert("terms", path=name, key=folded_path(name))
        _list_levels(db, number, name)
    return number


def rebuild(db: Database) -> None:
    """Fold every tag again."""
    db.run("DELETE FROM term_levels")
    for number, name in db.all("SELECT id, path FROM terms"):
        db.update("terms", number, key=folded_path(name))
        _list_levels(db, number, name)


def _list_levels(db: Database, number: int, name: str) -> None:
    for level in set(folded_path(name).strip("/").split("/")):
        db.insert("term_levels", level=level, term=number)
