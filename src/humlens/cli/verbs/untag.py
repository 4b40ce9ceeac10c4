import click

from humlens.cli.arguments import listed, query_option, split_tags
from humlens.cli.common import open_library
from humlens.cli.output import warn


@click.command("untag")
@click.argument("words", nargs=-1, required=True, metavar="DOC... TAG...")
@query_option
def command(words: tuple[str, ...], query: str | None) -> None:
    """Take tags off documents and their regions."""
    library = open_library()
    documents, tags = split_tags(library, words, query)
    library.untag(documents, *tags)
    warn(f"Took off {listed(tags)}.")
