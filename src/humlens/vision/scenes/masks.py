"""Training examples in a folder: `images/`, `labels/` with a PNG of class numbers for each, and `classes.txt`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from humlens.errors import MediaError, UsageError
from humlens.media.formats import format_of
from humlens.media.pictures import read_picture

from .training import UNLABELLED

_UNLABELLED_NAMES = ("void", "unlabelled", "unlabeled", "ignore")
_LARGEST_BYTES = 1 << 20
_LINE = re.compile(r"(?:(\d{1,5})[\s,;:=]+)?(\S.*)")


def read_classes(file: Path) -> dict[int, str]:
    """Each line is a number and a name, or just a name, and then the lines count from 0."""
    if file.stat().st_size > _LARGEST_BYTES:
        raise UsageError(f"{file} is larger than 1 MB, which no list of classes is.")
    try:
        lines = [line.strip() for line in file.read_text("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8. Save it as that.") from None
    found = [match for line in lines if not line.startswith("#") and (match := _LINE.fullmatch(line))]
    if len({bool(match[1]) for match in found}) > 1:
        odd = next(match[0] for match in found if not match[1])
        raise UsageError(f"In {file}, '{odd}' has no number and other lines do. Number all lines or none.")
    classes = {int(match[1] or position): match[2] for position, match in enumerate(found)}
    if len(classes) < len(found):
        raise UsageError(f"In {file}, one number stands for two classes.")
    return classes


def read_examples(folder: Path) -> tuple[list[str], list[tuple[Path, Path]], np.ndarray]:
    """The classes that occur, each picture with its mask, and the position among them of each number in the masks."""
    if not all((folder / part).exists() for part in ("images", "labels", "classes.txt")):
        raise UsageError(f"{folder} needs images/, labels/ with a PNG of the same name for each, and classes.txt.")
    named = read_classes(folder / "classes.txt")
    pictures = [path for path in sorted((folder / "images").glob("[!.]*")) if format_of(path)]
    pairs, used = [(path, folder / "labels" / f"{path.stem}.png") for path in pictures], set()
    for _, mask in pairs:
        numbers = set(np.unique(_numbers(mask)).tolist())
        if unknown := numbers - named.keys() - {UNLABELLED}:
            raise UsageError(f"{mask} holds the number {min(unknown)}, which classes.txt does not name.")
        used |= numbers
    wanted = {n: name for n, name in named.items() if n in used and name.lower() not in _UNLABELLED_NAMES}
    classes, lookup = list(dict.fromkeys(wanted.values())), np.full(1 << 16, UNLABELLED)
    lookup[list(wanted)] = [classes.index(name) for name in wanted.values()]
    return classes, pairs, lookup


def load_examples(pairs: list[tuple[Path, Path]], lookup: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for path, mask in pairs:
        picture, numbers = read_picture(path), _numbers(mask)
        if numbers.shape != picture.shape[:2]:
            raise UsageError(f"{mask} does not have the size of {path.name} as that is displayed.")
        yield picture, lookup[numbers]


def _numbers(mask: Path) -> np.ndarray:
    try:
        with Image.open(mask, formats=["PNG"]) as image:
            numbers = np.asarray(image).astype(np.uint16)
    except OSError as error:
        raise MediaError(f"The mask {mask} is missing or is no PNG.") from error
    if numbers.ndim == 3 and (numbers[..., :3] != numbers[..., :1]).any():
        raise UsageError(f"{mask} is in colour. A mask is grey or has a palette, and its values are class numbers.")
    return numbers[..., 0] if numbers.ndim == 3 else numbers
