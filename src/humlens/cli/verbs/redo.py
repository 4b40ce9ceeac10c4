import click

from humlens.cli.common import json_option, open_library
from humlens.cli.undo_output import print_outcome


@click.command("redo")
@json_option
def command(as_json: bool) -> None:
    """Make the edit that you last undid again."""
    library = open_library()
    print_outcome(library, library.redo(), as_json)
