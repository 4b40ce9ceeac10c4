"""Who may do what with a document, as one SQL predicate that is applied before anything is counted or ranked."""

from enum import Enum

from humlens.catalogue.database import Database
from humlens.errors import NotAllowedError
from humlens.model.users import User


class Right(Enum):
    """Each value completes the sentence "You may not ... this document"."""

    KNOW = "know of"
    CONTENT = "see the content of"
    METADATA = "see the metadata of"
    ADD = "add to the metadata of"
    CHANGE = "change the metadata of"
    OWN = "manage"


LEVELS = {"content": ("hide", "view"), "metadata": ("hide", "see", "add", "change")}
"""What can be granted. The catalogue stores a level's position, and each includes those before it."""

_BITS = {Right.CONTENT: 0b01, Right.METADATA: 0b10, Right.KNOW: 0b11}
_NEEDS = {
    Right.KNOW: "1",
    Right.CONTENT: "content",
    Right.METADATA: "metadata",
    Right.ADD: "metadata >= 2",
    Right.CHANGE: "metadata >= 3",
}


def permits(user: User, right: Right) -> str:
    """A condition on the row `d` of `documents`. An owner has every right, and others what its audience gives them."""
    if right is Right.OWN:
        return f"(d.active AND d.owner = {user.id})"
    if user.seat is not None and right in _BITS:
        return f"(d.seats & {_BITS[right] << 2 * user.seat} != 0)"
    audiences = f"SELECT audience FROM access WHERE user = {user.id} AND {_NEEDS[right]}"
    return f"(d.active AND (d.owner = {user.id} OR (d.audience AND d.audience IN ({audiences}))))"


def default_order(db: Database, user: User) -> str:
    """SQL that orders by date and album. Documents whose metadata is hidden follow their kind, by name."""
    if not db.value("SELECT 1 FROM access WHERE user = ? AND NOT metadata", user.id):
        return "d.place, d.id"
    by_name = "iif(d.kind = 'audio', '2', '0~') || d.name_key"
    return f"iif({permits(user, Right.METADATA)}, d.place, {by_name}), d.id"


def listed(user: User, right: Right = Right.KNOW) -> str:
    """Like `permits`, but without the RAW files and clips for which another document stands."""
    return f"(d.lead IS NULL AND {permits(user, right)})"


def has(db: Database, user: User, right: Right, document: int) -> bool:
    return bool(db.value(f"SELECT 1 FROM documents d WHERE d.n = ? AND {permits(user, right)}", document))


def require(db: Database, user: User, right: Right, document: int) -> None:
    if not has(db, user, right, document):
        raise NotAllowedError(f"You may not {right.value} this document. Ask its owner.")


def rights_on(db: Database, user: User, document: int) -> dict[str, str]:
    """A user's level for content and for metadata, in words."""
    rights = (Right.CONTENT, Right.METADATA, Right.ADD, Right.CHANGE)
    content, *metadata = db.one(
        f"SELECT {', '.join(permits(user, right) for right in rights)} FROM documents d WHERE d.n = ?", document
    )
    return {"content": LEVELS["content"][content], "metadata": LEVELS["metadata"][sum(metadata)]}
