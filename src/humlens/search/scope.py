"""One user's view of the catalogue, in which a search runs."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import features
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View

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

EACH_OF = "json_each(?) j CROSS JOIN documents d ON d.n = j.value"
"""Tables for the documents in a JSON list of numbers, in its order."""


@dataclass(frozen=True)
class Scope(View):
    """`notes` collects what the user should know about the answer, and `findings` where words were seen."""

    notes: list[str] = field(default_factory=list)
    findings: list[Callable[[int], dict[str, object]]] = field(default_factory=list)

    def found_in(self, document: int) -> dict[str, object]:
        """What a hit says of where it shows the first of the query's words that a part of it shows."""
        return next(filter(None, (finding(document) for finding in self.findings)), {})

    def note(self, text: str) -> None:
        """Tell the user, once."""
        if text not in self.notes:
            self.notes.append(text)

    def numbers(self, where: Sql = EVERYTHING, right: Right = Right.KNOW) -> "np.ndarray":
        """The ascending numbers of the listed documents that meet a condition. Do not change the array."""
        import numpy as np

        query = self.select("group_concat(d.n)", where=where.text, values=where.values, right=right)

        def fetch() -> np.ndarray:  # one string crosses into Python ten times faster than a row for each
            return np.sort(np.fromstring(query.value() or "", np.int64, sep=","))

        return self.db.cached(query.identity, fetch, annotations=where != EVERYTHING)

    def count(self, where: Sql = EVERYTHING, right: Right = Right.KNOW) -> int:
        query = self.select("count(*)", where=where.text, values=where.values, right=right)
        return int(self.db.cached(query.identity, query.value, annotations=where != EVERYTHING))

    def in_order(self, numbers: Iterable[int], order: str) -> list[int]:
        """Some listed documents, sorted by SQL."""
        return self.select("d.n", tables=EACH_OF, then=f"ORDER BY {order}", values=[json.dumps([*numbers])]).column()

    def unanalysed(self, analyser: Analyser, filters: Sql = EVERYTHING, right: Right = Right.CONTENT) -> int:
        """How many documents an analyser has yet to see. Usually nobody has any, which is cheap to know."""
        if not features.any_document_meets(self.db, analyser.pending):
            return 0
        return self.count(joined("AND", (filters, Sql(analyser.pending))), right)
