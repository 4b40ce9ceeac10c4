"""Shares and guest links."""

from dataclasses import dataclass

from humlens.model.hits import Hit


@dataclass(frozen=True)
class Share:
    """`kind` is `document`, `collection` or `folder`, and `target` its id, name or path. `to` is a user or group.

    A right that is None is left to other shares.
    """

    kind: str
    target: str
    name: str
    to: str
    content: str | None
    metadata: str | None


@dataclass(frozen=True)
class ShareOutcome:
    """Of the `documents` that a share covers now, how many the user, or anyone in the group, knows of."""

    documents: int
    known: int


@dataclass(frozen=True)
class Visit:
    """What a guest link opens."""

    name: str
    expires: str
    total: int
    documents: list[Hit]
