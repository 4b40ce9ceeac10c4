"""Who may do what with a document, as one SQL predicate that is applied before anything is counted or ranked."""

from enum import Enum

from humlens.catalogue.accounts import User
from humlens.catalogue.database import Database
from humlens.errors import NotAllowedError


class Right(Enum):
    """Each value completes the sentence "You may not ... this document"."""

    KNOW = "know of"
    CONTENT = "see the content of"
    METADATA = "see the metadata of"
    ADD = "add to the metadata of"
    CHANGE = "change the metadata of"
    OWN = "manage"


def permits(user: User, right: Right) -> str:
    """A condition on the row `d` of `documents`. An owner has every right, and nobody else has any."""
    return f"(d.active AND d.owner = {user.id})"


def listed(user: User, right: Right = Right.KNOW) -> str:
    """Like `permits`, but without the RAW files and clips for which another document stands."""
    return f"(d.lead IS NULL AND {permits(user, right)})"


def has(db: Database, user: User, right: Right, document: int) -> bool:
    return bool(db.value(f"SELECT 1 FROM documents d WHERE d.n = ? AND {permits(user, right)}", document))


def require(db: Database, user: User, right: Right, document: int) -> None:
    if not has(db, user, right, document):
        raise NotAllowedError(f"You may not {right.value} this document. Ask its owner.")
