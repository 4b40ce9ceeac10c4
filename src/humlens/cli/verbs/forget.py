import click

from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_json, print_table, warn


@click.command("forget")
@click.argument("documents", nargs=-1, metavar="DOC...")
@unasked_option
@click.option("--undo", is_flag=True, help="Bring forgotten documents back, with their annotations.")
@click.option("--list", "listing", is_flag=True, help="List the forgotten documents.")
@json_option
def command(documents: tuple[str, ...], yes: bool, undo: bool, listing: bool, as_json: bool) -> None:
    """Drop documents from the catalogue, never from disk."""
    if listing == bool(documents):
        raise click.UsageError("Name documents, or pass --list.")
    library = open_library()
    if listing and as_json:
        print_json(library.forgotten())
    elif listing:
        print_table((item.id, item.forgotten, item.path) for item in library.forgotten())
    elif undo:
        library.remember(*documents)
    else:
        shown = [library.show(document) for document in documents]
        what = shown[0]["path"] if len(shown) == 1 else counted(len(shown), "document")
        if not yes:
            confirm(f"Forget {what}? Nothing is deleted from disk.")
        library.forget(*documents)
        warn(f"Forgot {what}. To undo: humlens forget --undo {' '.join(item['id'] for item in shown)}")
