import click

from humlens.cli.common import open_library


@click.command("untag")
@click.argument("document", metavar="DOC")
@click.argument("tags", nargs=-1, required=True, metavar="TAG...")
def command(document: str, tags: tuple[str, ...]) -> None:
    """Take tags off a document and its regions."""
    open_library().untag(document, *tags)
