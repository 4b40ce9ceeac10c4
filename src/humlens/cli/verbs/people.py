import click

from humlens.cli.common import counted, json_option, open_library, print_json, print_table


@click.command("people")
@json_option
def command(as_json: bool) -> None:
    """List the people, groups and organisations that are depicted or related."""
    people = open_library().people()
    if as_json:
        print_json(people)
    else:
        print_table((person.name, person.kind, counted(person.documents, "document")) for person in people)
