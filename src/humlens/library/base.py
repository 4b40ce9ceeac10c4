"""What every part of `Library` stands on: the catalogue, and the acting user."""

import copy
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

import platformdirs

from humlens.catalogue import documents, rights, sources
from humlens.catalogue.accounts import find_user
from humlens.catalogue.database import Database
from humlens.catalogue.rights import Right
from humlens.errors import HumlensError, NotAllowedError
from humlens.model.documents import Reference
from humlens.model.users import User
from humlens.search.scope import Scope


def default_folder() -> Path:
    return Path(os.environ.get("HUMLENS_LIBRARY") or platformdirs.user_data_dir("humlens"))


class Base:
    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, user: str | None = None, create: bool = True
    ) -> None:
        """Open the library in `folder`, else in `HUMLENS_LIBRARY`, else in the user's data folder.

        It acts with exactly the rights of `user`. Without one it acts as the library's owner, and scans for everyone.
        Without `create`, a folder that holds no library is an error.
        """
        self.folder = Path(folder or default_folder()).expanduser().absolute()
        self.db = Database(self.folder, create=create)
        self.user = find_user(self.db, user)
        with suppress(HumlensError):  # a library that cannot be written can still be searched
            sources.follow_library(self.db)
        self._remote = False
        self._for_everyone = user is None
        self._token: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the catalogue. Leaving a `with` block does this."""
        self.db.close()

    def for_visitor(self, user: User, token: int | None = None) -> Self:
        """The same library, as a user who is not at this machine: a document's name is never taken for a path."""
        visitor = copy.copy(self)
        visitor.user, visitor._remote, visitor._for_everyone, visitor._token = user, True, False, token
        return visitor

    def _scope(self) -> Scope:
        return Scope(self.db, self.user)

    def _document(self, reference: Reference, right: Right = Right.KNOW) -> int:
        """The number of a document on which the user has a right."""
        document = documents.resolve(self.db, self.user, reference, paths=not self._remote)
        rights.require(self.db, self.user, right, document)
        return document

    def _lead(self, reference: Reference, right: Right = Right.KNOW) -> int:
        """Like `_document`, but a RAW file or a Live Photo's clip means the photo that stands for it."""
        return documents.stack_parent_of(self.db, self._document(reference, right))

    def _require_administrator(self, action: str) -> None:
        if not self.user.administrator:
            raise NotAllowedError(f"Only an administrator may {action}.")
