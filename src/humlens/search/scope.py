"""One user's view of the catalogue, in which a search runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import features
from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right, listed
from humlens.model.users import User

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

    def note(self, text: str) -> None:
        """Tell the user, once."""
        if text not in self.notes:
            self.notes.append(text)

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

    def unanalysed(self, analyser: Analyser, filters: Sql = EVERYTHING) -> int:
        """How many documents an analyser has yet to see. Usually nobody has any, which is cheap to know."""
        lacking = f"{analyser.applies} AND {features.lacking(analyser.name, analyser.version)}"
        anyones = (
            f"SELECT count(*) FROM (SELECT 1 FROM documents d WHERE d.active AND d.lead IS NULL AND {lacking} LIMIT 1)"
        )
        if not self.db.cached(anyones, lambda: self.db.value(anyones), annotations=False):
            return 0
        return self.count(joined("AND", (filters, Sql(lacking))), Right.CONTENT)
