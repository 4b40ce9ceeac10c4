"""Documents, and what is shown of one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Reference = str | os.PathLike[str]
"""A document's id, or the path of one of its files. Only a string can be an id."""


Selection = Reference | Sequence[Reference]
"""One document or several."""


@dataclass(frozen=True)
class Forgotten:
    id: str
    path: str
    forgotten: str


@dataclass(frozen=True)
class Content:
    """A document's file on this machine, and the name and type to give it."""

    path: Path
    name: str
    mime: str
