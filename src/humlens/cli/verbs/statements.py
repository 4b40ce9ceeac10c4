import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_listing


@click.command("statements")
@click.argument("about", required=False, metavar="[NAME|DOC]")
@click.option("--inferred", is_flag=True, help="Add what follows, with the reason.")
@json_option
def command(about: str | None, inferred: bool, as_json: bool) -> None:
    """List your relations and other statements."""
    listed = open_library().statements(about, inferred=inferred)
    print_listing(
        as_json, listed, ((s.subject, s.property, s.value, "".join(s.because[-1:]).partition(", ")[2]) for s in listed)
    )
