"""What the verbs share: options, opening the library, and printing."""

import dataclasses
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from humlens.errors import HumlensError
from humlens.json_output import to_json
from humlens.media.regions import parse_region

if TYPE_CHECKING:
    from humlens.library import Library

WRONG_USAGE, FAILED, SOME_FILES_FAILED, INTERRUPTED = 2, 3, 4, 130

# Names and tags must not steer the terminal or start a line of their own.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], 0xFFFD) | dict.fromkeys(b"\t\n\r", 0x20)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
unasked_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
region_option = click.option(
    "--region",
    metavar="X,Y,W,H",
    callback=lambda context, option, text: None if text is None else parse_region(text),
    help="A part of the picture, in pixels as displayed.",
)


@dataclasses.dataclass(frozen=True)
class Options:
    """What stands before the verb."""

    library: Path | None
    user: str | None


def open_library(*, create: bool = False) -> "Library":
    """The library that the command line names. It closes when the verb ends. Only verbs that add something `create`."""
    from humlens.library import Library

    context = click.get_current_context()
    options: Options = context.obj
    return context.with_resource(Library(options.library, user=options.user, create=create and options.user is None))


def printable(value: object) -> str:
    return str(value).translate(_CONTROLS)


def say(line: object = "") -> None:
    """One line of results."""
    print(printable(line))


def warn(line: object) -> None:
    """One line that is not a result."""
    print(printable(line), file=sys.stderr)


def print_json(value: object) -> None:
    print(to_json(value, indent=2 if sys.stdout.isatty() else None))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_listing(as_json: bool, value: object, rows: Iterable[Sequence[object]]) -> None:
    if as_json:
        print_json(value)
    else:
        print_table(rows)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def confirm(question: str) -> None:
    """Go on only after a yes. The end of input is a no."""
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise HumlensError("Nothing was changed. Answer 'y', or pass --yes to skip the question.")
