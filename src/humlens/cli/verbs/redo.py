import click

from humlens.cli.common import json_option, open_library
from humlens.cli.undo_output import print_steps


@click.command("redo")
@json_option
def command(as_json: bool) -> None:
    """Make the edit that you last undid again."""
    print_steps(open_library().redo(), as_json)
