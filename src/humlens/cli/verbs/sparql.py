import sys

import click

from humlens import limits
from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_table, say, warn


@click.command("sparql")
@click.argument("query")
@click.option(
    "--format",
    type=click.Choice(["json", "xml", "csv", "tsv", "turtle", "ntriples", "rdfxml", "jsonld"]),
    help="A standard format. Default: a table, or Turtle for CONSTRUCT and DESCRIBE.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, 86400),
    default=limits.SPARQL_SECONDS,
    metavar="N",
    help=f"The time limit. Default: {limits.SPARQL_SECONDS}.",
)
@json_option
def command(query: str, format: str | None, seconds: float, as_json: bool) -> None:
    """Run a SPARQL query over the library and all that follows from it. '-' reads it from standard input."""
    if query == "-":
        query = sys.stdin.buffer.read(4 * limits.SPARQL_CHARACTERS + 4).decode(errors="replace")
    format = "json" if as_json else format
    answer = open_library().sparql(query, formats=[format] if format else [], seconds=seconds)
    for note in answer.notes:
        warn(note)
    if format or "results" not in answer.media_type:
        sys.stdout.buffer.write(answer.content + b"\n" * (not answer.content.endswith(b"\n")))
    elif "boolean" in (results := answer.json()):
        say("yes" if results["boolean"] else "no")
    else:
        names = results["head"]["vars"]
        rows = ([row[name]["value"] if name in row else "" for name in names] for row in results["results"]["bindings"])
        print_table([names, *rows])
