"""Which labelled recordings are left out together in cross-validation."""

from dataclasses import dataclass
from pathlib import Path

FOLDS = 3


@dataclass(frozen=True)
class Recording:
    path: Path
    fold: int


def labelled(folder: Path) -> list[Recording]:
    """A set's recordings. Those whose names agree up to the first underscore are one singer's, and share a fold."""
    paths = sorted(folder.glob("*.flac"))
    groups = sorted({path.stem.split("_")[0] for path in paths})
    return [Recording(path, groups.index(path.stem.split("_")[0]) % FOLDS) for path in paths]
