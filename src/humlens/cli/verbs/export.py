import sys

import click

from humlens.cli.common import open_library
from humlens.cli.output import warn
from humlens.cli.query_words import QueryCommand, say_how_read


@click.command("export", cls=QueryCommand)
@click.argument("query", nargs=-1, metavar="[QUERY...]")
@click.option(
    "--format",
    type=click.Choice(["turtle", "jsonld", "mpeg7", "dig35", "zip"]),
    default="turtle",
    help="Turtle (the default) and JSON-LD lose nothing. 'zip' holds the files themselves.",
)
def command(query: tuple[str, ...], format: str) -> None:
    """Print the metadata of everything, or of the hits of a query, or their files as a zip archive."""
    library = open_library()
    say_how_read(library.reading(" ".join(query)))
    if format == "zip":
        if sys.stdout.isatty():
            raise click.UsageError("This writes an archive. Send it to a file, with >.")
        sys.stdout.buffer.writelines(library.archive(query=" ".join(query) or None))
        return
    exported = library.export(" ".join(query), format=format, to=sys.stdout.buffer)
    for what, count in exported.left_out.items():
        warn(f"Left out: {what} ({count:,})")
