"""`Library`, the one door to everything. Each other module here holds its methods on one topic."""

import os
from pathlib import Path
from typing import Self

import platformdirs

from humlens.library.accounts import Accounts
from humlens.library.documents import Documents
from humlens.library.edits import Edits
from humlens.library.faces import Faces
from humlens.library.files import Files
from humlens.library.ontology import Ontology
from humlens.library.places import Places
from humlens.library.search import Search
from humlens.library.sharing import Sharing
from humlens.library.sources import Sources
from humlens.library.tidying import Tidying
from humlens.library.upkeep import Upkeep
from humlens.model.users import User
from humlens.progress import Watcher, unwatched
from humlens.session import Session


def library_folder(folder: str | os.PathLike[str] | None) -> Path:
    chosen = folder or os.environ.get("HUMLENS_LIBRARY") or platformdirs.user_data_dir("humlens")
    return Path(chosen).expanduser().absolute()


class Library(Sources, Search, Places, Documents, Edits, Tidying, Faces, Ontology, Files, Sharing, Accounts, Upkeep):
    """A library in a folder. Every call acts as one user.

    A document is named by its id or by the path of one of its files. Threads may share one `Library`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        user: str | None = None,
        create: bool = True,
        watcher: Watcher = unwatched,
    ) -> None:
        """Open a library, and upgrade it if an earlier Humlens made it.

        Args:
            folder: Where it lies. The default is `HUMLENS_LIBRARY`, or else the user's data folder.
            user: Act with exactly this user's rights. Without one it acts as the owner, and scans for everyone.
            create: Whether to start a library where there is none. Otherwise that is an error.
            watcher: Is told how far an upgrade has come.
        """
        self.session = Session.open(library_folder(folder), user, create=create, watcher=watcher)

    @property
    def folder(self) -> Path:
        """Where the library lies."""
        return self.session.db.folder

    @property
    def user(self) -> User:
        """The acting user."""
        return self.session.user

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the catalogue. Leaving a `with` block does this."""
        self.session.db.close()

    def for_visitor(self, user: User, token: int | None = None) -> Self:
        """Act as a user who is not at this machine: a document's name is never taken for a path.

        Args:
            user: One of `users`.
            token: The number of the token by which they came, if any.

        Returns:
            The same library, acting as that user.
        """
        return self._acting_as(self.session.for_visitor(user, token))
