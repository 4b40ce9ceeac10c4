import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_table, warn
from humlens.cli.undo_output import in_words


@click.command("history")
@click.argument("document", required=False, metavar="[DOC]")
@click.option("--limit", type=click.IntRange(0), default=50, metavar="N", help="How many to list. Default: 50.")
@click.option("--before", type=click.IntRange(1), metavar="CHANGE", help="Go on below the edit of this number.")
@json_option
def command(document: str | None, limit: int, before: int | None, as_json: bool) -> None:
    """List who changed what, the latest first. The number of an edit is what 'undo' takes.

    With --json it lists the single steps of each edit.
    """
    library = open_library()
    if as_json:
        print_json(library.history(document, limit=limit, before=before))
        return
    edits = library.changes(document, limit=limit + 1, before=before)
    print_table(
        (edit.change, edit.time, edit.author, edit.document or "", in_words(edit) + " (undone)" * edit.undone)
        for edit in edits[:limit]
    )
    if 0 < limit < len(edits):
        warn(f"There are more. Add: --before {edits[limit - 1].change}")
