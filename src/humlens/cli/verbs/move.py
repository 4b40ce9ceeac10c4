import click

from humlens.cli.common import open_library
from humlens.cli.output import say


@click.command("move")
@click.argument("documents", nargs=-1, required=True, metavar="DOC...")
@click.argument("source")
@click.option("--folder", metavar="FOLDER", help="Where below the source's root. Default: as in the old source.")
def command(documents: tuple[str, ...], source: str, folder: str | None) -> None:
    """Move files, with their sidecars, to another of your sources.

    An original is removed only when its copy has been read back. Nothing is overwritten.
    """
    library = open_library()
    for document in documents:
        say(library.move(document, source, folder=folder))
