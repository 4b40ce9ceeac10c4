"""What every call on a library stands on: the catalogue, the acting user, and how they came in."""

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
        return list(dict.fromkeys(self.stack_parent(reference, right) for reference in each_of(selection)))

    def require_administrator(self, action: str) -> None:
        if not self.user.administrator:
            raise NotAllowedError(f"Only an administrator may {action}.")
