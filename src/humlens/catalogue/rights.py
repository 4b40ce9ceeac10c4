"""Who may do what with a document, as one SQL predicate that is applied before anything is counted or ranked."""

from enum import Enum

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
    if user.bit_slot is not None and right in _BITS:
        return f"(d.permission_bits & {_BITS[right] << 2 * user.bit_slot} != 0)"
    audiences = f"SELECT audience FROM access WHERE user = {user.id} AND {_NEEDS[right]}"
    return f"(d.active AND (d.owner = {user.id} OR (d.audience AND d.audience IN ({audiences}))))"
