"""A folder of pictures, and its feature matrix."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from humlens.audit.features import Feature
from humlens.cores import usable_cores
from humlens.errors import MediaError, UsageError
from humlens.media.formats import format_of
from humlens.media.pictures import WORKING_PIXELS, read_picture
from humlens.progress import Progress, Watcher

Item = TypeVar("Item")
Value = TypeVar("Value")

LEAST_PICTURES = 8


@dataclass(frozen=True)
class Collection:
    """The pictures that could be read, with a matrix for each feature, and why the others could not."""

    folder: Path
    files: list[str]
    matrices: dict[str, np.ndarray]
    failures: list[str]

    @property
    def classes(self) -> np.ndarray:
        """Each picture's folder, or "" for one that lies at the top."""
        return np.array([file.rpartition("/")[0] for file in self.files])


def pictures_in(folder: Path) -> list[str]:
    """The paths below a folder, in the order of their code points. Hidden files and thumbnails of a NAS are not."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "@"))]
        photos = [name for name in names if (known := format_of(name)) and known.kind == "photo" and name[0] != "."]
        files += [Path(parent, name).relative_to(folder).as_posix() for name in photos]
    _require_enough(folder, len(files))
    return sorted(files)


def _require_enough(folder: Path, count: int) -> None:
    if count < LEAST_PICTURES:
        raise UsageError(f"An audit needs at least {LEAST_PICTURES} readable pictures, and {folder} has {count}.")


def in_threads(work: Callable[[Item], Value], items: Sequence[Item], stage: str, watch: Watcher) -> Iterator[Value]:
    pool = ThreadPoolExecutor(usable_cores())
    try:
        for done, value in enumerate(pool.map(work, items), 1):
            watch(Progress(stage, done, len(items)))
            yield value
    finally:
        pool.shutdown(cancel_futures=True)


def stacked(name: str, rows: Sequence[np.ndarray], files: Sequence[str]) -> np.ndarray:
    for row, file in zip(rows, files, strict=True):
        if len(row) != len(rows[0]):
            raise UsageError(f"{name} gives {len(rows[0])} values for {files[0]} but {len(row)} for {file}.")
    return np.array(rows)


def extracted(folder: Path, files: Sequence[str], features: Sequence[Feature], watch: Watcher) -> Collection:
    def values(position: int) -> list[np.ndarray] | str:
        try:
            picture = read_picture(folder / files[position], pixels=WORKING_PIXELS)
        except (MediaError, OSError) as error:
            return str(error)
        return [f.of(picture, files[position]) if f.table is None else f.checked(f.table[position]) for f in features]

    results = list(in_threads(values, range(len(files)), "Describing", watch))
    read = {file: result for file, result in zip(files, results, strict=True) if not isinstance(result, str)}
    _require_enough(folder, len(read))
    matrices = {f.name: stacked(f.name, [row[i] for row in read.values()], list(read)) for i, f in enumerate(features)}
    return Collection(folder, list(read), matrices, [result for result in results if isinstance(result, str)])
