"""The spellings of tags and places, folded level by level for searching. `A/B/C` is a hierarchy."""

import re
from collections.abc import Iterable

from humlens.catalogue.database import Database
from humlens.text import fold, split_levels

_INNER_SLASH = "\u2215"  # stands for a slash within a level


def folded_path(name: str) -> str:
    """The folded levels of a tag between slashes, so that `instr` finds any run of whole levels."""
    return f"/{'/'.join(fold(level).replace('/', _INNER_SLASH) for level in split_levels(name))}/"


def pattern_for(typed: str) -> re.Pattern[str]:
    """Finds a run of whole levels in a `folded_path`. A slash that was typed may also be part of a name."""
    inside = re.escape(folded_path(typed)[1:-1]).replace("/", f"[/{_INNER_SLASH}]")
    return re.compile(f"/{inside}/")


def first_levels(typed: str) -> list[str]:
    """What the first level of a run that `pattern_for` finds can be, folded."""
    levels = [fold(level) for level in split_levels(typed)]
    return ["/".join(levels[:count]) for count in range(1, len(levels) + 1)]


def levels_in(names: Iterable[str]) -> set[str]:
    """Each level of those tags that have several, folded as it is in a list of plain keywords."""
    nested = [levels for name in names if len(levels := split_levels(name)) > 1]
    return {folded_path(level) for levels in nested for level in levels}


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
    for level in set(map(fold, split_levels(name))):
        db.insert("term_levels", level=level, term=number)
