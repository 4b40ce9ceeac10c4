"""How long work tells its caller where it is."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`done` of `total` steps of a stage. A stage of unknown length has no total."""

    stage: str
    done: int = 0
    total: int | None = None

    def seconds_left(self, spent: float) -> int | None:
        """If the stage goes on at the pace of the `spent` seconds."""
        return round(spent * (self.total / self.done - 1)) if self.total and self.done else None


Watcher = Callable[[Progress], None]
"""Called on the working thread. It may block to pause the work, or raise to stop it."""


def unwatched(progress: Progress) -> None:
    """The watcher of work that nobody looks at."""
