"""Everything that one search asks."""

from dataclasses import dataclass

from humlens.errors import UsageError
from humlens.search.examples import Example
from humlens.text import suggestion

LEARNERS = ("radial", "polynomial", "linear", "probabilistic")
"""The kernels of the support vector machine, the default first, and the binary independence model."""

_MOST_HITS = 2**31


@dataclass(frozen=True)
class Feedback:
    """Judged examples. With `propose`, the hits are those that are most worth judging next."""

    yes: tuple[Example, ...] = ()
    no: tuple[Example, ...] = ()
    learner: str = LEARNERS[0]
    propose: bool = False

    def __post_init__(self) -> None:
        if self.learner not in LEARNERS:
            raise UsageError(f"There is no learner '{self.learner}'. {suggestion(self.learner, LEARNERS)}")


@dataclass(frozen=True)
class Request:
    query: str = ""
    example: Example | None = None
    by: str | None = None
    limit: int | None = 50
    offset: int = 0
    feedback: Feedback | None = None

    def __post_init__(self) -> None:
        if (self.limit or 0) < 0 or self.offset < 0:
            raise UsageError("The limit and the offset cannot be negative.")
        if self.by and not (self.example or self.feedback):
            raise UsageError("A space to search by needs an example to compare with.")
        if self.example and self.example.icons and self.by != "sketch":
            raise UsageError("Colour icons are compared in the space 'sketch' only.")

    @property
    def page(self) -> slice:
        """The ranks that are wanted."""
        start = min(self.offset, _MOST_HITS)
        return slice(start, _MOST_HITS if self.limit is None else min(start + self.limit, _MOST_HITS))
