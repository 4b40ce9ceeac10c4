"""Users, groups and their tokens."""

from dataclasses import dataclass

SESSION_DAYS = 90


@dataclass(frozen=True)
class User:
    """Someone who can sign in. `bit_slot` is internal."""

    id: int
    name: str
    administrator: bool
    bit_slot: int | None = None


@dataclass(frozen=True)
class Group:
    """A group, with the names of its members."""

    name: str
    members: list[str]


@dataclass(frozen=True)
class Token:
    """`purpose` is `api`, `session`, `serve` or `link`. `current` marks the one that is asking."""

    id: str
    purpose: str
    name: str
    created: str
    expires: str | None
    current: bool
