import click

from humlens.cli.arguments import each_option, listed, query_option, split_tags, values_meant, without_commas
from humlens.cli.common import open_library, region_option
from humlens.cli.output import counted, warn
from humlens.media.regions import Region


@click.command("tag")
@click.argument("words", nargs=-1, required=True, metavar="DOC... TAG...")
@click.option("--context", default="misc", metavar="who|what|where|when|misc", help="What the tags say.")
@region_option
@each_option
@query_option
def command(words: tuple[str, ...], context: str, region: Region | None, each: bool, query: str | None) -> None:
    """Tag documents or a region of them. A/B/C is a hierarchy.

    The leading words that name documents are documents. Quote a tag of several words. A comma and a space
    separate tags, unless you pass --each. Write \\/ for a slash within a name.
    """
    library = open_library()
    documents, tags = split_tags(library, words, query)
    if context == "who":
        tags = values_meant(library, "person", tags, each=each)
    elif context != "where" and not each:
        tags = without_commas(tags)
    changed = library.tag(documents, *tags, context=context, region=region)
    warn(f"Tagged {counted(len(documents), 'document')}: {listed(tags)}." if changed else "That was so already.")
