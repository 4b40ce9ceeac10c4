"""What the verbs that label the pixels of pictures share: their options, and writing results without harm."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from humlens.cli.common import FAILED, SOME_FILES_FAILED, print_json, warn
from humlens.errors import HumlensError, MediaError

if TYPE_CHECKING:
    import numpy as np
    from PIL.Image import Image

Command = TypeVar("Command", bound=Callable[..., Any])
Report = dict[str, Any]
Work = Callable[["np.ndarray"], tuple[Report, Iterable["Image"]]]
"""From a picture to what is reported of it, and a picture for each file to write."""

pictures_argument = click.argument("pictures", nargs=-1, required=True, type=click.Path(path_type=Path))
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace results that are there.")
folder_option = click.option(
    "--output",
    "-o",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Where to write. Default: the current folder.",
)
method_option = click.option(
    "--method",
    type=click.Choice(["default", "published"]),
    default="default",
    help="'published' is the dissertation's method.",
)


def feature_options(command: Command) -> Command:
    """--patch, --colour and --parts."""
    command = click.option(
        "--parts",
        metavar="A,B",
        callback=lambda context, option, text: text and [part.strip() for part in text.split(",")],
        help="Published method: features from simple, smoothed, grating, enhanced, cov, hsi, lbp, flbp, gmrf, gmrf13 "
        "and glcm. Default: smoothed,enhanced.",
    )(command)
    command = click.option("--colour", type=click.Choice(["cov", "hsi"]), help="Published method: add colour.")(command)
    return click.option(
        "--patch", type=click.IntRange(1, 16), default=4, metavar="N", help="Published method: patch size. Default: 4."
    )(command)


def refuse_to_replace(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists():
            raise HumlensError(f"{path} is there already. Name another --output, or pass --overwrite.")


def label_each(
    pictures: Sequence[Path],
    work: Work,
    endings: dict[str, str],
    *,
    output: Path,
    overwrite: bool,
    tell: Callable[[Report], None] | None,
) -> int:
    """Do the work on each picture, and give the exit status. One that fails is named, and the rest go on.

    `endings` has, for each file to write, its key in the report and what follows the picture's name. Each report goes
    to `tell`, or without it into one JSON list.
    """
    from humlens.media.pictures import read_picture

    targets = [{key: output / (stem + ending) for key, ending in endings.items()} for stem in _stems(pictures)]
    inputs = {picture.resolve() for picture in pictures}
    refuse_to_replace(path for paths in targets for path in paths.values() if not overwrite or path.resolve() in inputs)
    reports = []
    for picture, paths in zip(pictures, targets, strict=True):
        try:
            pixels = read_picture(picture)
        except (MediaError, OSError) as error:
            warn(f"Error: {error}")
            continue
        report, images = work(pixels)
        output.mkdir(parents=True, exist_ok=True)
        for path, image in zip(paths.values(), images, strict=True):
            image.save(path, compress_level=3, quality=90)
        reports.append({"path": str(picture), **report, **{key: str(path) for key, path in paths.items()}})
        del pixels, images
        if tell:
            tell(reports[-1])
    if not tell:
        print_json(reports)
    return 0 if len(reports) == len(pictures) else SOME_FILES_FAILED if reports else FAILED


def _stems(pictures: Sequence[Path]) -> Iterator[str]:
    """Each picture's name without its suffix, numbered where two are the same."""
    seen = Counter[str]()
    for picture in pictures:
        stem = picture.stem
        while seen[stem.casefold()]:
            seen[picture.stem.casefold()] += 1
            stem = f"{picture.stem}-{seen[picture.stem.casefold()]}"
        seen[stem.casefold()] += 1
        yield stem
