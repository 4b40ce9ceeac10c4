"""What is computed for each document. Every module here that defines `ANALYSER` is run by the next scan.

Such a module must be light to import: its function imports what it needs.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from humlens.catalogue.database import Database
from humlens.discovery import collect

if TYPE_CHECKING:
    from humlens.media.subject import Subject


@dataclass(frozen=True)
class Analyser:
    """A function from decoded media to the bytes that are stored, or to None if there is nothing to find.

    `analyse` runs in a worker process. Raising `version` makes the next scan run it again on every document.
    `derive` runs in the transaction that stores the bytes, to keep rows of other tables in step with them; it
    gets None when they are withdrawn. `configure` gives the function to use in place of `analyse` on one owner's
    documents, by their id.
    """

    name: str
    version: int
    kinds: frozenset[str]
    analyse: "Callable[[Subject], bytes | None]"
    deep: bool = False
    needs_model: bool = False
    derive: Callable[[Database, int, bytes | None], None] | None = None
    configure: "Callable[[Database, int], Callable[[Subject], bytes | None]] | None" = None

    def for_owner(self, db: Database, owner: int) -> "Analyser":
        return replace(self, analyse=self.configure(db, owner)) if self.configure else self

    @property
    def applies(self) -> str:
        """A condition on the row `d` of `documents`."""
        return f"d.kind IN ({', '.join(map(repr, sorted(self.kinds)))})"


@cache
def all_analysers() -> tuple[Analyser, ...]:
    return tuple(collect(__name__, "ANALYSER"))
