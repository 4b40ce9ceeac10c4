from collections.abc import Sequence

import click

from humlens.cli.arguments import query_option, selection
from humlens.cli.common import open_library
from humlens.cli.output import say


@click.command("move")
@click.argument("documents", nargs=-1, metavar="DOC...")
@click.argument("source")
@click.option("--folder", metavar="FOLDER", help="Where below the source's root. Default: as in the old source.")
@query_option
def command(documents: Sequence[str], source: str, folder: str | None, query: str | None) -> None:
    """Move files, with their sidecars, to another of your sources.

    An original is removed only when its copy has been read back. Nothing is overwritten.
    """
    if not documents and query is None:
        raise click.UsageError("Name documents and then a source, or give --query.")
    library = open_library()
    for document in selection(library, documents, query):
        say(library.move(document, source, folder=folder))
