import click

from humlens.cli.common import open_library


@click.command("unrelate")
@click.argument("subject", metavar="NAME")
@click.argument("property")
@click.argument("value", metavar="NAME")
def command(subject: str, property: str, value: str) -> None:
    """Remove a relation between people, and all that followed from it."""
    open_library().unrelate(subject, property, value)
