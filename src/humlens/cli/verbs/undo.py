import click

from humlens.cli.common import json_option, open_library
from humlens.cli.undo_output import print_outcome


@click.command("undo")
@click.argument("change", type=int, required=False)
@click.option("--only", metavar="DOC", help="Take back just what that change did to this document.")
@json_option
def command(change: int | None, only: str | None, as_json: bool) -> None:
    """Take back your latest edit, or the one of that number in 'humlens history'."""
    library = open_library()
    print_outcome(library, library.undo(change, only=only), as_json)
