import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_table


@click.command("history")
@click.argument("document", required=False, metavar="[DOC]")
@click.option("--limit", type=click.IntRange(0), default=50, metavar="N", help="How many steps to list. Default: 50.")
@json_option
def command(document: str | None, limit: int, as_json: bool) -> None:
    """List who changed what, the latest first."""
    steps = open_library().history(document, limit=limit)
    if as_json:
        print_json(steps)
    else:
        print_table(
            (s.change, s.time, s.author, s.document or "", f"{s.action} {s.summary}" + " (undone)" * s.undone)
            for s in steps
        )
