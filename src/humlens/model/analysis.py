"""What an analyser gives, and how it declares a value that can be searched."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from humlens.errors import UsageError
from humlens.media.metadata import Metadata
from humlens.media.regions import Region


@dataclass(frozen=True)
class Segment:
    """A part of a document: a `box` in fractions of the upright picture, a `span` in seconds, or both.

    `number` tells it from the analyser's other segments of that document. `vector` is 8-bit codes to search by, and
    `data` is anything else that the analyser wants to keep. A `picture` is a JPEG of it, which is stored apart.
    """

    number: int
    box: Region | None = None
    span: tuple[float, float] | None = None
    vector: bytes | None = None
    data: bytes | None = None
    picture: bytes | None = None


@dataclass(frozen=True)
class Analysis:
    """What an analyser found in one document: bytes about the whole of it, and its segments."""

    data: bytes | None = None
    segments: tuple[Segment, ...] = ()


def parse_number(text: str) -> float:
    if not re.fullmatch(r"-?(\d{1,9}(\.\d+)?|\.\d+)", text):
        raise UsageError(f"'{text}' is not a number. Write 4, 4.., ..2 or 2..4.")
    return float(text)


@dataclass(frozen=True)
class Scalar:
    """One number for each document. Declaring it gives a query field, a sort key, a facet and a key in every hit.

    Attributes:
        name: What all those are called: lower-case letters only.
        title: The facet's heading.
        help: One line that says what the field matches.
        example: A value to show in the manual, such as `120..128`.
        step: How precise the value is. The facet rounds values to whole steps, and so does `name:120`.
        is_metadata: Whether the right to see the metadata shows it. By default that takes the right to the content.
        detected: Reads the value from the analyser's stored bytes. The default fits an analyser that returns a number.
        tagged: Reads it from a file's tags. That wins over the detected value.
        parse: Reads a value as people type it. A value that a user sets wins over both others.
        format: The inverse of `parse`.
        matches: For values that have names and no order: all that a query's text means. There are then no ranges.
        details: What a hit says of the value, if not just the number under `name`.
    """

    name: str
    title: str
    help: str
    example: str = "1..2"
    step: float = 1
    is_metadata: bool = False
    detected: Callable[[bytes], float | None] = float
    tagged: Callable[[Metadata], float | None] | None = None
    parse: Callable[[str], float] = parse_number
    format: Callable[[float], str] = "{:.10g}".format
    matches: Callable[[str], Sequence[float]] | None = None
    details: Callable[[float], dict[str, object]] | None = None

    def shown(self, value: float) -> dict[str, object]:
        """The keys that a hit gains."""
        return self.details(value) if self.details else {self.name: value}
