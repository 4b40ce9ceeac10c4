"""What the verbs share: options, opening the library, and printing."""

import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from humlens.cli.output import printable
from humlens.cli.progress import progress_bar_on_demand
from humlens.errors import HumlensError
from humlens.media.regions import parse_region

if TYPE_CHECKING:
    from humlens.library import Library

WRONG_USAGE, FAILED, SOME_FILES_FAILED, INTERRUPTED = 2, 3, 4, 130

# Names and tags must not steer the terminal or start a line of their own.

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
    from humlens.library import Library, library_folder
    from humlens.services import new_library

    context = click.get_current_context()
    options: Options = context.obj
    folder = library_folder(options.library)
    had_folder, had_library = folder.exists(), new_library.is_there(folder)
    with progress_bar_on_demand() as watcher:
        library = Library(folder, user=options.user, create=create and options.user is None, watcher=watcher)
    context.with_resource(library)
    if not had_library:
        context.call_on_close(lambda: new_library.discard_if_empty(library.session, with_folder=not had_folder))
    return library


def confirm(question: str) -> None:
    """Go on only after a yes. The end of input is a no."""
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise HumlensError("Nothing was changed. Answer 'y', or pass --yes to skip the question.")
