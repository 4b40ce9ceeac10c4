"""What a file of any format has to say, before it is matched with the library."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from humlens.errors import HumlensError, UsageError
from humlens.ontology.annotations import Annotation
from humlens.ontology.terms import Triple


@dataclass(frozen=True)
class Entry:
    """An annotation and its line. One without an `author` is added only if the document does not say it yet."""

    annotation: Annotation
    line: int
    author: str = ""
    created: str = ""
    origin: str = "user"
    withdrawn: bool = False


@dataclass(frozen=True)
class PastStep:
    """A step of a document's history."""

    created: str
    author: str
    action: str
    summary: str


@dataclass
class Record:
    """One document: what it can be recognised by, and what is said of it. `node` is its IRI in the file.

    `collections` has its position in each, and `key` is the musical key that a person set.
    """

    line: int
    node: str = ""
    id: str = ""
    file_hash: str = ""
    content_hash: str = ""
    path: str = ""
    entries: list[Entry] = field(default_factory=list)
    statements: dict[tuple[str, str], int] = field(default_factory=dict)
    history: list[PastStep] = field(default_factory=list)
    collections: dict[str, int] = field(default_factory=dict)
    key: str | None = None


@dataclass
class ImportBatch:
    """`statements` are about no document, each with its line. `left_out` counts what has no place here."""

    records: list[Record] = field(default_factory=list)
    statements: dict[Triple, int] = field(default_factory=dict)
    searches: dict[str, str] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)


@contextmanager
def at_line(line: int) -> Iterator[None]:
    """Name the line in whatever goes wrong with a value on it."""
    try:
        yield
    except HumlensError as error:
        raise type(error)(f"line {line}: {error}") from None
    except (ValueError, OverflowError) as error:
        raise UsageError(f"line {line}: a number is missing or wrong ({str(error)[:100]})") from None
