import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, say, warn


@click.command("duplicates")
@click.option("--exact", is_flag=True, help="Only files with the very same bytes.")
@json_option
def command(exact: bool, as_json: bool) -> None:
    """List files that are there more than once, exactly or nearly."""
    groups = open_library().duplicates(near=not exact)
    if as_json:
        print_json(groups)
        return
    for group in groups:
        say("Exact copies:" if group.exact else "Near duplicates, the largest first:")
        for file in group.files:
            say(f"  {file.id}  {file.path}")
    if not groups:
        warn("No duplicates.")
