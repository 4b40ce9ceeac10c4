import click

from humlens.cli.common import open_library, region_option
from humlens.media.regions import Region


@click.command("tag")
@click.argument("document", metavar="DOC")
@click.argument("tags", nargs=-1, required=True, metavar="TAG...")
@click.option("--context", default="misc", metavar="who|what|where|when|misc", help="What the tags say.")
@region_option
def command(document: str, tags: tuple[str, ...], context: str, region: Region | None) -> None:
    """Tag a document or a region of it. A/B/C is a hierarchy."""
    open_library().tag(document, *tags, context=context, region=region)
