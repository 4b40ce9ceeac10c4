"""The catalogue as one user may see it. Every query over documents goes through `View.select`."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from humlens.catalogue.database import Database
from humlens.catalogue.rights import LEVELS, Right, permits
from humlens.errors import NotAllowedError
from humlens.model.users import User


@dataclass(frozen=True)
class Query:
    """A SELECT that has not run yet. Its `text` can also stand inside another."""

    db: Database
    text: str
    values: tuple[object, ...]

    def __iter__(self) -> Iterator[sqlite3.Row]:
        return self.db.run(self.text, *self.values)

    def all(self) -> list[sqlite3.Row]:
        return self.db.all(self.text, *self.values)

    def one(self) -> Any:
        """The first row, or None."""
        return self.db.one(self.text, *self.values)

    def value(self) -> Any:
        """The first column of the first row, or None."""
        return self.db.value(self.text, *self.values)

    def column(self) -> list[Any]:
        return self.db.column(self.text, *self.values)

    @property
    def identity(self) -> tuple[str, tuple[object, ...]]:
        """What to cache its result under. The text names the user."""
        return self.text, self.values


@dataclass(frozen=True)
class View:
    db: Database
    user: User

    def select(
        self,
        columns: str,
        *,
        tables: str = "documents d",
        where: str = "1",
        then: str = "",
        values: Sequence[object] = (),
        right: Right = Right.KNOW,
        companions: bool = False,
    ) -> Query:
        """Rows about the documents on which the user has a right. `tables` must call the table of documents `d`.

        `then` follows the condition, as GROUP BY or ORDER BY do, and `values` fill every `?` in the order of the SQL.
        RAW files and clips for which a photo stands are left out, unless `companions` is set.
        """
        listed = "" if companions else "d.stack_parent IS NULL AND "
        text = f"SELECT {columns} FROM {tables} WHERE {listed}{self.may(right)} AND ({where}) {then}"
        return Query(self.db, text, tuple(values))

    def may(self, right: Right) -> str:
        """A condition on `d`, for a column or term of a `select` that needs more than its rows do."""
        return permits(self.user, right)

    def has(self, right: Right, document: int) -> bool:
        return bool(self.select("1", where="d.n = ?", values=[document], right=right, companions=True).value())

    def require(self, right: Right, document: int) -> None:
        if not self.has(right, document):
            raise NotAllowedError(f"You may not {right.value} this document. Ask its owner.")

    def knows_id(self, id: str) -> str:
        """A condition that the SQL value `id` names a document that the user knows of."""
        return f"EXISTS ({self.select('1', where=f'd.id = {id}', companions=True).text})"

    def levels_on(self, document: int) -> tuple[str, str]:
        """The user's level for content and for metadata, in words."""
        rights = ", ".join(map(self.may, (Right.CONTENT, Right.METADATA, Right.ADD, Right.CHANGE)))
        row = self.select(rights, where="d.n = ?", values=[document], companions=True).one()
        content, *metadata = row or (0, 0)
        return LEVELS["content"][content], LEVELS["metadata"][sum(metadata)]

    def default_order(self) -> str:
        """SQL that orders by date and album. Documents whose metadata is hidden follow their kind, by name."""
        if not self.db.value("SELECT 1 FROM access WHERE user = ? AND NOT metadata", self.user.id):
            return "d.ordering, d.id"
        by_name = "iif(d.kind = 'audio', '2', '0~') || d.folded_name"
        return f"iif({self.may(Right.METADATA)}, d.ordering, {by_name}), d.id"
