import click

from humlens.cli.arguments import is_document
from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_listing, warn


@click.group("collection")
def command() -> None:
    """Albums, playlists, favourites and saved searches.

    'humlens find in:NAME' lists what one holds.
    """


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the collections and saved searches."""
    collections = open_library().collections()
    print_listing(
        as_json,
        collections,
        ((c.name, f"search: {c.query}" if c.size is None else counted(c.size, "item")) for c in collections),
    )


@command.command()
@click.argument("name")
@click.argument("documents", nargs=-1, metavar="[DOC...]")
@click.option("--at", type=int, metavar="N", help="The position, counted from 1. Default: the end.")
def add(name: str, documents: tuple[str, ...], at: int | None) -> None:
    """Put documents in a collection, or move them within it."""
    library = open_library(create=not documents)
    if is_document(library, name):
        raise click.UsageError(f"'{name}' is a document. Put the collection's name first.")
    library.collect(name, *documents, position=at)


@command.command()
@click.argument("name")
@click.argument("documents", nargs=-1, required=True, metavar="DOC...")
def remove(name: str, documents: tuple[str, ...]) -> None:
    """Take documents out of a collection."""
    open_library().uncollect(name, *documents)


@command.command()
@click.argument("name")
@click.argument("query", nargs=-1, required=True, metavar="QUERY...")
def save(name: str, query: tuple[str, ...]) -> None:
    """Save a search under a name."""
    open_library(create=True).save_search(name, " ".join(query))
    warn(f"Saved the search '{' '.join(query)}' as '{name}'.")


@command.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename a collection or saved search."""
    open_library().rename_collection(name, new_name)


@command.command()
@click.argument("name")
@unasked_option
def delete(name: str, yes: bool) -> None:
    """Delete a collection or saved search. Its documents stay."""
    if not yes:
        confirm(f"Delete the collection '{name}'? 'humlens undo' brings it back.")
    open_library().delete_collection(name)
