import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import counted, print_listing


@click.command("people")
@json_option
def command(as_json: bool) -> None:
    """List the people, groups and organisations that are depicted or related."""
    people = open_library().people()
    print_listing(
        as_json, people, ((person.name, person.kind, counted(person.documents, "document")) for person in people)
    )
