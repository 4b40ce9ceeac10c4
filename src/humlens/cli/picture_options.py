"""What the verbs that label the pixels of pictures share: their options, and their loop over pictures."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from humlens.cli.result_files import Report, Writer, write_each

if TYPE_CHECKING:
    import numpy as np
    from PIL.Image import Image

Command = TypeVar("Command", bound=Callable[..., Any])
Work = Callable[["np.ndarray"], tuple[Report, Iterable["Image"]]]
"""From a picture to what is reported of it, and a picture for each file to write."""

pictures_argument = click.argument("pictures", nargs=-1, required=True, type=click.Path(path_type=Path))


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


def savers(images: Iterable["Image"]) -> list[Writer]:
    return [partial(image.save, compress_level=3, quality=90) for image in images]


def label_each(
    pictures: Sequence[Path],
    work: Work,
    endings: dict[str, str],
    *,
    output: Path,
    overwrite: bool,
    tell: Callable[[Report], None] | None,
) -> int:
    """`result_files.write_each` for work from pictures to pictures."""
    from humlens.media.pictures import read_picture

    def on_file(path: Path) -> tuple[Report, list[Writer]]:
        report, images = work(read_picture(path))
        return report, savers(images)

    return write_each(pictures, on_file, endings, output=output, overwrite=overwrite, tell=tell)
