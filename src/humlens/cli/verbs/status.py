import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import counted, print_json, print_table, say


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Show counts, how far analysis has come, and failed files."""
    status = open_library().status()
    if as_json:
        print_json(status)
        return
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in status.kinds.items())
    say(counted(status.documents, "document") + (f": {kinds}" if kinds else ". Start with 'humlens add FOLDER'."))
    if status.offline:
        say(f"{status.offline:,} off line")
    print_table(
        (f"  {name}", f"{part.done:,} of {part.total:,}") for name, part in status.analysis.items() if part.total
    )
    if not status.model:
        say("The model for words and meaning is missing. 'humlens model' fetches it (1.5 GB).")
    for failure in status.failures:
        say(f"Failed: {failure.path}: {failure.reason}")
