"""Dropping documents from the catalogue, and taking that back."""

import os

from humlens.catalogue import documents
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError
from humlens.library.base import Base
from humlens.model.documents import Forgotten, Reference
from humlens.text import readable, timestamp


class Forgetting(Base):
    def forget(self, *references: Reference) -> None:
        """Drop documents from every search and count. Their files stay on disk, and no scan brings them back."""
        with self.db.write():
            for number in [self._lead(reference, Right.OWN) for reference in references]:
                self._mark(number, timestamp())

    def remember(self, *references: Reference) -> None:
        """Undo `forget`. The documents return with all their annotations."""
        with self.db.write():
            for number in [self._forgotten_document(reference) for reference in references]:
                self._mark(documents.stack_parent_of(self.db, number), None)

    def forgotten(self) -> list[Forgotten]:
        """The user's forgotten documents, the latest first."""
        rows = self.db.all(
            "SELECT n, id, forgotten FROM documents WHERE owner = ? AND forgotten NOT NULL AND lead IS NULL "
            "ORDER BY forgotten DESC, n",
            self.user.id,
        )
        return [Forgotten(id, at.path, when) for n, id, when in rows for at in locations_of(self.db, n)[:1]]

    def _forgotten_document(self, reference: Reference) -> int:
        for number in documents.candidates(self.db, self.user, reference, paths=not self._remote):
            if self.db.value("SELECT forgotten FROM documents WHERE n = ? AND owner = ?", number, self.user.id):
                return number
        raise NotFoundError(f"'{readable(os.fspath(reference))[:300]}' is not among the forgotten documents.")

    def _mark(self, lead: int, when: str | None) -> None:
        for number in self.db.column(
            "UPDATE documents SET forgotten = ?2 WHERE n = ?1 OR lead = ?1 RETURNING n", lead, when
        ):
            documents.refresh(self.db, number)
