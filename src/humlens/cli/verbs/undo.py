import click

from humlens.cli.common import json_option, open_library
from humlens.cli.undo_output import print_steps


@click.command("undo")
@click.argument("change", type=int, required=False)
@json_option
def command(change: int | None, as_json: bool) -> None:
    """Take back your latest edit, or the one of that number in 'humlens history'."""
    print_steps(open_library().undo(change), as_json)
