"""The history of annotations and statements, and taking a change back."""

import json
from typing import Any

from humlens.catalogue import annotations, journal, rights
from humlens.catalogue.journal import Change
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError
from humlens.library.tagging import Tagging
from humlens.model.annotations import Step
from humlens.model.documents import Reference

_LARGEST = 2**63 - 1


class Undoing(Tagging):
    def history(self, document: Reference | None = None, *, limit: int | None = 50) -> list[Step]:
        """Who added or removed what, the latest first: the user's own steps, and anyone's on their documents."""
        number = None if document is None else self._lead(document, Right.METADATA)
        return journal.steps(self.db, self.user, number, _LARGEST if limit is None else min(max(limit, 0), _LARGEST))

    def undo(self, change: int | None = None) -> list[Step]:
        """Take back one of the user's changes, by default the latest that stands. Returns the steps that did so.

        That is a change too, and undoing it by its number redoes the first.
        """
        with self.db.write():
            chosen = "undoes IS NULL AND ?2 IS NULL" if change is None else "id = ?2"
            row = self.db.one(
                f"SELECT id, undoes FROM changes WHERE author = ?1 AND NOT undone AND {chosen} ORDER BY id DESC",
                *(self.user.id, change and min(abs(change), _LARGEST)),
            )
            if not row:
                raise NotFoundError(
                    f"You have {'nothing' if change is None else f'no change {change}'} to undo. 'humlens "
                    "history' lists your changes."
                )
            steps = self.db.all("SELECT * FROM history WHERE change = ? AND item NOT NULL ORDER BY id DESC", row["id"])
            numbers = {step["document"] for step in steps} - {None}
            for number in numbers:
                if self.db.value("SELECT active OR owner != ? FROM documents WHERE n = ?", self.user.id, number):
                    rights.require(self.db, self.user, Right.ADD, number)
            with self._changing(numbers, undoes=row["id"]) as undoing:
                for step in steps:
                    self._reverse(undoing, step["document"], step["action"], json.loads(step["item"]))
            self.db.update("changes", row["id"], undone=1)
            self.db.run("UPDATE changes SET undone = 0 WHERE id = ?", row["undoes"])
            return journal.steps(self.db, self.user, None, undoing.steps)

    def _reverse(self, change: Change, document: int | None, action: str, item: dict[str, Any]) -> None:
        from humlens.catalogue import statements

        if document and item["author"] != self.user.id:
            rights.require(self.db, self.user, Right.CHANGE, document)
        if "triple" in item:
            reverse = statements.remove if action == "add" else statements.add
            reverse(change, document, tuple(item["triple"]), item["author"])
            return
        assert document
        stored = annotations.from_row(item)
        if action == "remove" and stored.origin == "user":
            self._put(change, document, stored)
        elif action == "remove":
            annotations.add(change, document, stored)
        else:
            for row in annotations.of(self.db, document):
                if row.columns == stored.columns:
                    annotations.remove(change, document, row)
