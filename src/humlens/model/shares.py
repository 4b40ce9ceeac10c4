"""Shares and guest links."""

from dataclasses import dataclass, field

from humlens.model.hits import Hit
from humlens.model.users import Token


@dataclass(frozen=True)
class Share:
    """`kind` is `document`, `collection` or `folder`, and `target` its id, name or path. `to` is a user or group.

    `*` stands for everyone. A right that is None is left to other shares. `documents` is how many it covers now.
    To a collection that is `open`, they may add documents of their own. What the user has added to another's
    collection is of the kind `contribution`, and is taken back with `uncollect`.
    """

    kind: str
    target: str
    name: str
    to: str
    content: str | None
    metadata: str | None
    documents: int
    open: bool


@dataclass(frozen=True)
class ShareOutcome:
    """Of the `documents` that a share covers now, how many the user, or anyone in the group, knows of.

    `exposed` names the users and guest links that get to see something of them which they did not see before.
    """

    documents: int
    known: int
    exposed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Link(Token):
    """A guest link. `kind` is `documents`, `query`, `collection` or `folder`, and `covers` says which, in words.

    Its guests get so many `documents` now. Those that are `left_out` are hidden from someone.
    """

    kind: str
    covers: str
    documents: int
    left_out: int
    originals: bool
    password: bool


@dataclass(frozen=True)
class Visit:
    """What a guest link opens."""

    name: str
    expires: str
    total: int
    documents: list[Hit]
