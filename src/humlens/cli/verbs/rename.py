import click

from humlens.cli.arguments import selection
from humlens.cli.common import open_library
from humlens.cli.output import warn
from humlens.cli.undo_output import in_words


@click.command("rename")
@click.argument("kind", type=click.Choice(["tag", "person", "event"]))
@click.argument("old")
@click.argument("new")
@click.option("--query", metavar="QUERY", help="Only in its confident hits, as when two people have one name.")
def command(kind: str, old: str, new: str, query: str | None) -> None:
    """Rename a tag, a person or an event. Onto a name that exists, it merges.

    OLD may be any level of a tag. A path as NEW, such as Trips/Rome, also moves the tag.
    """
    library = open_library()
    change = library.rename(kind, old, new, only=None if query is None else selection(library, (), query))
    if not change:
        warn("That was so already.")
    elif query is None:
        warn(f"Renamed the {kind} '{old}' to '{new}'.")
    else:
        warn(f"{in_words(library.changes(limit=1, before=change + 1)[0])}.")
