import click

from humlens.cli.arguments import listed, split_tags
from humlens.cli.common import open_library
from humlens.cli.output import warn


@click.command("untag")
@click.argument("words", nargs=-1, required=True, metavar="DOC... TAG...")
def command(words: tuple[str, ...]) -> None:
    """Take tags off documents and their regions."""
    library = open_library()
    documents, tags = split_tags(library, words)
    library.untag(documents, *tags)
    warn(f"Took off {listed(tags)}.")
