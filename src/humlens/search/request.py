"""Everything that one search asks."""

from dataclasses import dataclass

from humlens.errors import UsageError
from humlens.search.examples import Example

_MOST_HITS = 2**31


@dataclass(frozen=True)
class Request:
    query: str = ""
    example: Example | None = None
    by: str | None = None
    limit: int | None = 50
    offset: int = 0

    def __post_init__(self) -> None:
        if (self.limit or 0) < 0 or self.offset < 0:
            raise UsageError("The limit and the offset cannot be negative.")
        if self.by and not self.example:
            raise UsageError("A space to search by needs an example to compare with.")

    @property
    def page(self) -> slice:
        """The ranks that are wanted."""
        start = min(self.offset, _MOST_HITS)
        return slice(start, _MOST_HITS if self.limit is None else min(start + self.limit, _MOST_HITS))
