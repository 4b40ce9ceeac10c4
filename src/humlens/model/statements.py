"""People, statements and the answers to SPARQL queries."""

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Statement:
    """In words that `retract` takes. One that was not stated but follows has the steps to it in `because`."""

    subject: str
    property: str
    value: str
    because: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Person:
    name: str
    kind: str
    documents: int


@dataclass(frozen=True)
class Answer:
    """The result of a query, in one of the standard formats."""

    content: bytes
    media_type: str

    def json(self) -> Any:
        return json.loads(self.content)
