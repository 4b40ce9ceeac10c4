"""Users, groups and their tokens."""

from dataclasses import dataclass


@dataclass(frozen=True)
class User:
    id: int
    name: str
    administrator: bool
    seat: int | None = None


@dataclass(frozen=True)
class Group:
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
