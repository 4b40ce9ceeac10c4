"""What the verbs that write files of results share: their options, and writing without harm."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from humlens.cli.common import FAILED, SOME_FILES_FAILED
from humlens.cli.output import print_json, warn
from humlens.errors import HumlensError, MediaError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Report = dict[str, Any]
Writer = Callable[[Path], object]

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


def refuse_to_replace(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists():
            raise HumlensError(f"{path} is there already. Name another --output, or pass --overwrite.")


def save_figure(figure: "Figure", path: Path) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a title in a script that the font lacks
        figure.savefig(path, pil_kwargs={"compress_level": 3})


def write_each(
    files: Sequence[Path],
    work: Callable[[Path], tuple[Report, Iterable[Writer]]],
    endings: dict[str, str],
    *,
    output: Path,
    overwrite: bool,
    tell: Callable[[Report], None] | None,
) -> int:
    """Do the work on each file, and give the exit status. One that cannot be read is named, and the rest go on.

    `endings` has, for each result to write, its key in the report and what follows the file's name. `work` gives a
    writer for each. Each report goes to `tell`, or without it into one JSON list.
    """
    targets = [{key: output / (stem + ending) for key, ending in endings.items()} for stem in _stems(files)]
    inputs = {file.resolve() for file in files}
    refuse_to_replace(path for paths in targets for path in paths.values() if not overwrite or path.resolve() in inputs)
    reports = []
    for file, paths in zip(files, targets, strict=True):
        try:
            report, writers = work(file)
        except (MediaError, OSError) as error:
            warn(f"Error: {error}")
            continue
        if paths:
            output.mkdir(parents=True, exist_ok=True)
        for path, write in zip(paths.values(), writers, strict=True):
            write(path)
        reports.append({"path": str(file), **report, **{key: str(path) for key, path in paths.items()}})
        del writers
        if tell:
            tell(reports[-1])
    if not tell:
        print_json(reports)
    return 0 if len(reports) == len(files) else SOME_FILES_FAILED if reports else FAILED


def _stems(files: Sequence[Path]) -> Iterator[str]:
    """Each file's name without its suffix, numbered where two are the same."""
    seen = Counter[str]()
    for file in files:
        stem = file.stem
        while seen[stem.casefold()]:
            seen[file.stem.casefold()] += 1
            stem = f"{file.stem}-{seen[file.stem.casefold()]}"
        seen[stem.casefold()] += 1
        yield stem
