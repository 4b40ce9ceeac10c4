import click

from humlens.cli.arguments import each_option, listed, split_tags, values_meant
from humlens.cli.common import open_library, region_option
from humlens.cli.output import counted, warn
from humlens.media.regions import Region


@click.command("tag")
@click.argument("words", nargs=-1, required=True, metavar="DOC... TAG...")
@click.option("--context", default="misc", metavar="who|what|where|when|misc", help="What the tags say.")
@region_option
@each_option
def command(words: tuple[str, ...], context: str, region: Region | None, each: bool) -> None:
    """Tag documents or a region of them. A/B/C is a hierarchy.

    The leading words that name documents are documents. Quote a tag of several words.
    """
    library = open_library()
    documents, tags = split_tags(library, words)
    if context == "who":
        tags = values_meant(library, "person", tags, each=each)
    changed = library.tag(documents, *tags, context=context, region=region)
    warn(f"Tagged {counted(len(documents), 'document')}: {listed(tags)}." if changed else "That was so already.")
