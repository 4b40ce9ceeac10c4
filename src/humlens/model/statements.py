"""People, statements and the answers to SPARQL queries."""

import json
from dataclasses import dataclass, field
from typing import Any

from humlens.model.record import Record


@dataclass(frozen=True)
class Statement:
    """In words that `retract` takes. One that was not stated but follows has the steps to it in `because`."""

    subject: str
    property: str
    value: str
    because: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Person:
    """`kind` is `person`, `group` or `organisation`, and `documents` counts those that depict them."""

    name: str
    kind: str
    documents: int


@dataclass(frozen=True)
class Answer:
    """The result of a query, in one of the standard formats. `notes` name the terms in it that do not exist."""

    content: bytes
    media_type: str
    notes: tuple[str, ...] = ()

    def json(self) -> Any:
        return json.loads(self.content)


class Property(Record):
    """`takes` is `name` or `value`. `own` marks one that the user added."""

    name: str
    parents: list[str]
    takes: str
    own: bool
