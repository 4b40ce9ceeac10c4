"""Everything Humlens raises on purpose. A message says what failed, on which file, and what to do."""

import math
from collections.abc import Sequence


class HumlensError(Exception):
    """The root of all errors of Humlens."""


class UsageError(HumlensError, ValueError):
    """A query or an argument is wrong."""


class NotFoundError(HumlensError):
    """The thing does not exist, or the acting user may not know of it."""


class NotAllowedError(HumlensError):
    """The acting user knows of the thing but lacks the right."""


class ContradictionError(HumlensError):
    """A statement breaks the ontology. `causes` are the new triples that do."""

    def __init__(self, message: str, causes: Sequence[tuple[str, str, str]] = ()) -> None:
        super().__init__(message)
        self.causes = causes


class UnavailableError(HumlensError):
    """A file, a device or the model cannot be reached now. Trying later may work."""


class MediaError(HumlensError):
    """A file cannot be decoded, or lies past a limit. Trying again is useless until it changes."""


class NoPictureError(MediaError):
    """A video file holds only sound, so there is nothing to look at."""


class LockedOutError(NotAllowedError):
    """Too many sign-ins have failed. Another may be tried after `seconds`."""

    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many failed sign-ins. Try again in {math.ceil(seconds / 60)} min.")
        self.seconds = seconds
