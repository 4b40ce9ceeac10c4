from collections.abc import Sequence

import click

from humlens.cli.arguments import query_option, selection
from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_json, print_table, warn


@click.command("forget")
@click.argument("documents", nargs=-1, metavar="DOC...")
@unasked_option
@click.option("--undo", is_flag=True, help="Bring forgotten documents back, with their annotations.")
@click.option("--list", "listing", is_flag=True, help="List the forgotten documents.")
@click.option("--purge", is_flag=True, help="Delete all that is known of forgotten or missing documents, for good.")
@query_option
@json_option
def command(
    documents: Sequence[str], yes: bool, undo: bool, listing: bool, purge: bool, query: str | None, as_json: bool
) -> None:
    """Drop documents from the catalogue, never from disk."""
    if listing == bool(documents or query is not None) or undo + purge + listing > 1:
        raise click.UsageError("Name documents, or pass --list.")
    library = open_library()
    documents = selection(library, documents, query)
    if listing and as_json:
        print_json(library.forgotten())
    elif listing:
        print_table((item.id, item.forgotten, item.path) for item in library.forgotten())
    elif undo:
        library.remember(*documents)
    elif purge:
        if not yes:
            confirm(f"Delete all that is known of {counted(len(documents), 'document')}? This cannot be undone.")
        warn(f"Purged {counted(library.purge(*documents), 'document')}.")
    else:
        shown = [library.show(document) for document in documents]
        what = shown[0]["path"] if len(shown) == 1 else counted(len(shown), "document")
        if not yes:
            confirm(f"Forget {what}? Nothing is deleted from disk.")
        library.forget(*documents)
        back = f"forget --undo {' '.join(item['id'] for item in shown)}" if len(shown) <= 10 else "undo"
        warn(f"Forgot {what}. To undo: humlens {back}")
