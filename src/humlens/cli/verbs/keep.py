import re
from collections.abc import Sequence

import click

from humlens.cli.arguments import query_option, selection
from humlens.cli.common import json_option, open_library
from humlens.cli.output import counted, print_json, say

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


def _bytes(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([kmgt]?)b?", text.strip().lower())):
        raise click.BadParameter("Write a size such as 500MB or 1.5TB.")
    return round(float(found[1]) * _UNITS[found[2]])


@click.command("keep")
@click.argument("documents", nargs=-1, metavar="[DOC...]")
@click.option("--undo", is_flag=True, help="Drop the copies, if the originals can be read.")
@click.option("--force", is_flag=True, help="With --undo: even if a copy may be the last.")
@click.option("--limit", callback=_bytes, metavar="SIZE", help="How much may be kept, such as 50GB. Default: 20GB.")
@click.option("--for", "user", metavar="USER", help="With --limit: whose limit to set.")
@query_option
@json_option
def command(
    documents: Sequence[str],
    undo: bool,
    force: bool,
    limit: int | None,
    user: str | None,
    query: str | None,
    as_json: bool,
) -> None:
    """Keep documents always on line, as verified copies in the library."""
    from rich.filesize import decimal

    if (user and limit is None) or (force and not undo):
        raise click.UsageError("--for goes with --limit, and --force with --undo.")
    library = open_library()
    documents = selection(library, documents, query)
    if limit is not None:
        library.limit_kept(limit, user=user)
    if undo:
        library.release(*documents, force=force)
    else:
        library.keep(*documents)
    kept = library.kept()
    if as_json:
        print_json(kept)
    elif not user:
        say(f"{counted(kept.copies, 'file')} kept: {decimal(kept.size)} of {decimal(kept.limit)}.")
