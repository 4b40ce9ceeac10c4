import click

from humlens.cli.common import open_library


@click.command("relate")
@click.argument("subject", metavar="NAME")
@click.argument("property")
@click.argument("value", metavar="NAME")
def command(subject: str, property: str, value: str) -> None:
    """State a relation between people, as in: relate Ann isMother Bob."""
    open_library(create=True).relate(subject, property, value)
