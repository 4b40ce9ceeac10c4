"""What waits to be tidied away."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Trashed:
    """A document in the trash, or with `is_copy` just one of its files. `size` is the bytes of all its `files`."""

    id: str
    path: str
    trashed: str
    is_copy: bool
    files: int
    size: int
