"""How the words of a query were understood."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Phrase:
    """Some words of a query, as they were `typed`, and in `label` what they were taken to mean.

    `topic` is `words` for what goes to the stored text and the picture model. Otherwise it is one of `date`, `time`,
    `place`, `person`, `event`, `kind`, `camera`, `artist`, `title`, `collection`, `rating`, `duration`, `key`, `state`
    and `order`. Hits do not match a phrase that is `excluded`, and an `alternative` may hold in place of the one
    before it. `without` is the query without the phrase. `literal` is the query with the phrase in quotes, which makes
    plain words of it, or None if it is plain already.
    """

    topic: str
    label: str
    typed: str
    excluded: bool
    alternative: bool
    without: str
    literal: str | None

    def __str__(self) -> str:
        return f"{'not ' if self.excluded else ''}{self.label} ({self.topic})"


class Reading(list[Phrase]):
    """The phrases of a query, in the order in which they were typed. `str()` gives them as one line.

    `notes` say which of the places and relatives that they name the library does not know.
    """

    def __init__(self, phrases: Iterable[Phrase] = ()) -> None:
        super().__init__(phrases)
        self.notes: list[str] = []

    @property
    def is_plain(self) -> bool:
        """Whether nothing was read into the words."""
        return all(phrase.literal is None and not phrase.excluded for phrase in self)

    def __str__(self) -> str:
        return "".join(f"{' or ' if one.alternative else ', '}{one}" if i else str(one) for i, one in enumerate(self))
