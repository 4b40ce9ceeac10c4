from collections.abc import Sequence

import click

from humlens.cli.arguments import query_option, selection
from humlens.cli.common import open_library
from humlens.cli.output import warn


@click.command("stack")
@click.argument("documents", nargs=-1, metavar="DOC...")
@query_option
@click.option("--undo", is_flag=True, help="Take the stacks of these documents apart.")
@click.option("--out", is_flag=True, help="Take only these documents out of their stacks.")
def command(documents: Sequence[str], query: str | None, undo: bool, out: bool) -> None:
    """Put documents under one hit, that of the first. 'find stack:ID' lists a stack."""
    if not documents and query is None:
        raise click.UsageError("Name documents, or give --query.")
    library = open_library()
    documents = selection(library, documents, query)
    change = library.unstack(*documents, whole=undo) if undo or out else library.stack(*documents)
    warn(f"{library.changes(limit=1, before=change + 1)[0].summary}." if change else "That was so already.")
