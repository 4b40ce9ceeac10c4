"""What every call on a library stands on: the catalogue, the acting user, and how they came in."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from humlens import analysers
from humlens.catalogue import derived, documents, sources
from humlens.catalogue.accounts import find_user
from humlens.catalogue.database import Database
from humlens.catalogue.migrations import migrate
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import HumlensError, NotAllowedError
from humlens.model.documents import Reference, Selection, each_of
from humlens.model.users import User
from humlens.progress import Watcher
from humlens.search.scope import Scope


@dataclass(frozen=True)
class Session(View):
    """A `remote` user is not at this machine, so their words are never read as paths. They may have come by a `token`.

    Whoever opens a library without naming a user scans `for_everyone`.
    """

    remote: bool = False
    for_everyone: bool = False
    token: int | None = None

    @classmethod
    def open(cls, folder: Path, user: str | None, *, create: bool, watcher: Watcher) -> Self:
        db = Database(folder, lambda: derived.registry(analysers.derivations()), create=create)
        try:
            migrate(db, watcher)
            with suppress(HumlensError):  # a library that cannot be written can still be searched
                sources.follow_library(db)
            return cls(db, find_user(db, user), for_everyone=user is None)
        except BaseException:
            db.close()
            raise

    def for_visitor(self, user: User, token: int | None = None) -> Self:
        return replace(self, user=user, remote=True, for_everyone=False, token=token)

    def scope(self) -> Scope:
        """For one search."""
        return Scope(self.db, self.user)

    def document(self, reference: Reference, right: Right = Right.KNOW) -> int:
        """The number of a document on which the user has a right."""
        number = documents.resolve(self, reference, paths=not self.remote)
        if right is not Right.KNOW:
            self.require(right, number)
        return number

    def stack_parent(self, reference: Reference, right: Right = Right.KNOW) -> int:
        """Like `document`, but a RAW file or a Live Photo's clip means the photo that stands for it."""
        return documents.stack_parent_of(self.db, self.document(reference, right))

    def stack_parents(self, selection: Selection, right: Right = Right.KNOW) -> list[int]:
        """Each once, in order."""
        return list(dict.fromkeys(self.documents_with_parents(selection, right).values()))

    def documents_with_parents(self, selection: Selection, right: Right = Right.KNOW) -> dict[int, int]:
        """`document` and `stack_parent` of each, in order. Ids are looked up all at once."""
        references = list(each_of(selection))
        rows = self.select(
            "d.id, d.n, coalesce(d.stack_parent, d.n)",
            tables="json_each(?) j CROSS JOIN documents d ON d.id = j.value",
            values=[json.dumps([each for each in references if isinstance(each, str) and each.isalnum()])],
            right=right,
            companions=True,
        )
        by_id = {id: (number, parent) for id, number, parent in rows}
        return dict(by_id.get(each) or self._with_parent(each, right) for each in references)

    def _with_parent(self, reference: Reference, right: Right) -> tuple[int, int]:
        number = self.document(reference, right)
        return number, documents.stack_parent_of(self.db, number)

    def require_administrator(self, action: str) -> None:
        if not self.user.administrator:
            raise NotAllowedError(f"Only an administrator may {action}.")
