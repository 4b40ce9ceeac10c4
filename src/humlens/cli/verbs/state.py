import click

from humlens.cli.common import open_library


@click.command("state")
@click.argument("subject", metavar="SUBJECT")
@click.argument("property")
@click.argument("value", metavar="VALUE")
def command(subject: str, property: str, value: str) -> None:
    """State anything about a named thing, a concept or a document.

    Each part is a word or a term as Turtle writes it: state Rex a dog; state Ann birthDate 1970-05-01.
    """
    open_library(create=True).state(subject, property, value)
