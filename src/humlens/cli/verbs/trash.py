from collections.abc import Sequence

import click

from humlens.cli.arguments import query_option, selection
from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_listing, warn
from humlens.model.tidying import Trashed


@click.command("trash")
@click.argument("documents", nargs=-1, metavar="DOC...")
@query_option
@unasked_option
@click.option("--undo", is_flag=True, help="Put the files of these documents back where they were.")
@click.option("--list", "listing", is_flag=True, help="List what the trash holds.")
@click.option("--empty", is_flag=True, help="Delete what it holds, or these documents, and all that is known of them.")
@json_option
def command(
    documents: Sequence[str], query: str | None, yes: bool, undo: bool, listing: bool, empty: bool, as_json: bool
) -> None:
    """Move files to the trash with their sidecars and companions, give them back, or delete them for good.

    A path means only that copy of a document, if there are several. The trash is emptied only on request.
    """
    is_named = bool(documents) or query is not None
    if undo + listing + empty > 1 or (listing and is_named) or not (is_named or listing or empty):
        raise click.UsageError("Name documents, or pass one of --list and --empty.")
    if query is not None and (undo or empty):
        raise click.UsageError("No query finds what is in the trash. Name it by the id that --list shows.")
    library = open_library()
    documents = selection(library, documents, query)
    if listing:
        held = library.trashed()
        print_listing(as_json, held, ((item.id, item.trashed, item.path, _about(item)) for item in held))
    elif undo:
        library.untrash(*documents)
        warn(f"Put {counted(len(documents), 'item')} back.")
    elif empty:
        count = len(documents or library.trashed())
        if count and not yes:
            confirm(f"Delete {counted(count, 'item')} in the trash, and all that is known of them, for good?")
        warn(f"Deleted {counted(library.empty_trash(*documents), 'item')} for good.")
    else:
        what = documents[0] if len(documents) == 1 else counted(len(documents), "item")
        if not yes:
            confirm(f"Move {what} to the trash?")
        change = library.trash(*documents)
        done = library.changes(limit=1, before=change + 1)[0].summary if change else "That was so already"
        warn(f"{done}. To undo: humlens undo")


def _about(item: Trashed) -> str:
    return counted(item.files, "file") + " of one copy" * item.is_copy
