"""One user's view of the catalogue, in which a search runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from humlens.catalogue.accounts import User
from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right, listed

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Sql:
    """A piece of SQL about the row `d` of `documents`, with the values of its `?`."""

    text: str
    values: tuple[object, ...] = ()


def joined(operator: str, parts: Iterable[Sql]) -> Sql:
    """Conditions joined by AND or OR. An AND of nothing is true, and an OR of nothing false."""
    parts = list(parts) or [Sql("1" if operator == "AND" else "0")]
    if len(parts) == 1:
        return parts[0] if parts[0] == EVERYTHING else Sql(f"({parts[0].text})", parts[0].values)
    text = f" {operator} ".join(part.text for part in parts)
    return Sql(f"({text})", tuple(value for part in parts for value in part.values))


EVERYTHING = Sql("1")


@dataclass(frozen=True)
class Scope:
    """`notes` collects what the user should know about the answer."""

    db: Database
    user: User
    notes: list[str] = field(default_factory=list)

    def numbers(self, where: Sql = EVERYTHING, right: Right = Right.KNOW) -> "np.ndarray":
        """The ascending numbers of the listed documents that meet a condition. Do not change the array."""
        import numpy as np

        sql = f"SELECT group_concat(d.n) FROM documents d WHERE {listed(self.user, right)} AND {where.text}"

        def fetch() -> np.ndarray:  # one string crosses into Python ten times faster than a row for each
            return np.sort(np.fromstring(self.db.value(sql, *where.values) or "", np.int64, sep=","))

        return self.db.cached((sql, where.values), fetch, annotations=where != EVERYTHING)

    def count(self, where: Sql = EVERYTHING, right: Right = Right.KNOW) -> int:
        sql = f"SELECT count(*) FROM documents d WHERE {listed(self.user, right)} AND {where.text}"
        return self.db.cached(
            (sql, where.values), lambda: int(self.db.value(sql, *where.values)), annotations=where != EVERYTHING
        )
