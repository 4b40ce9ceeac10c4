import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, say, warn


@click.command("why")
@click.argument("document", metavar="DOC")
@click.argument("query", nargs=-1, required=True, metavar="QUERY...")
@json_option
def command(document: str, query: tuple[str, ...], as_json: bool) -> None:
    """Say why a document meets a query."""
    reasons = open_library().why(document, " ".join(query))
    if as_json:
        print_json(reasons)
        return
    for reason in reasons:
        say(reason.term)
        for step in reason.steps:
            say(f"  {step}")
    if not reasons:
        warn("The document meets no term of the query.")
