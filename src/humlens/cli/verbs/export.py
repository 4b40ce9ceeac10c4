import sys

import click

from humlens.cli.common import open_library
from humlens.cli.output import warn


@click.command("export")
@click.argument("query", nargs=-1, metavar="[QUERY...]")
@click.option(
    "--format",
    type=click.Choice(["turtle", "jsonld", "mpeg7", "dig35"]),
    default="turtle",
    help="Turtle (the default) and JSON-LD lose nothing.",
)
def command(query: tuple[str, ...], format: str) -> None:
    """Print the metadata of everything, or of the hits of a query."""
    exported = open_library().export(" ".join(query), format=format, to=sys.stdout.buffer)
    for what, count in exported.left_out.items():
        warn(f"Left out: {what} ({count:,})")
