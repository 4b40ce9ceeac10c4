from typing import TYPE_CHECKING

import click

from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_json, say, warn

if TYPE_CHECKING:
    from humlens.library import Library


@click.command("duplicates")
@click.option("--exact", is_flag=True, help="Only files with the very same bytes.")
@click.option(
    "--keep",
    metavar="DOC",
    help="Resolve the group of this file: it gets the annotations and albums of the others, which go to the trash.",
)
@unasked_option
@json_option
def command(exact: bool, keep: str | None, yes: bool, as_json: bool) -> None:
    """List files that are there more than once, exactly or nearly, or keep just one of a group."""
    library = open_library()
    if keep:
        _resolve(library, keep, exact=exact, yes=yes)
        return
    groups = library.duplicates(near=not exact)
    if as_json:
        print_json(groups)
        return
    for group in groups:
        say("Exact copies:" if group.exact else "Near duplicates, the best first:")
        for file in group.files:
            say(f"  {file.id}  {file.path}")
    if not groups:
        warn("No duplicates.")


def _resolve(library: "Library", keep: str, *, exact: bool, yes: bool) -> None:
    id = library.show(keep).id
    groups = [group for group in library.duplicates(near=not exact) if id in [file.id for file in group.files]]
    if not groups:
        warn("It has no duplicates.")
        return
    files = groups[-1].files
    if not yes:
        for file in files:
            warn(f"  {file.path}")
        confirm(f"Keep {keep}, and move the other {counted(len(files) - 1, 'file')} to the trash, with their shares?")
    library.resolve_duplicates([file.id for file in files], keep=keep)
    warn(f"Moved {counted(len(files) - 1, 'duplicate')} to the trash. To undo: humlens undo")
