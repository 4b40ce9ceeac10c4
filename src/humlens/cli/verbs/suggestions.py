import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_listing


@click.command("suggestions")
@click.argument("document", metavar="DOC")
@click.option("--accept", multiple=True, metavar="CONCEPT", help="Make it a tag.")
@click.option("--reject", multiple=True, metavar="CONCEPT", help="Never suggest it for this document again.")
@json_option
def command(document: str, accept: tuple[str, ...], reject: tuple[str, ...], as_json: bool) -> None:
    """List the concepts that the model sees in a picture, or accept or reject some."""
    library = open_library()
    if accept or reject:
        library.review(document, accept=accept, reject=reject)
    found = library.suggestions(document)
    print_listing(as_json, found, ((each.name, f"{each.confidence:.0%}") for each in found))
