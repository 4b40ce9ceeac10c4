import click

from humlens.cli.common import open_library


@click.command("retract")
@click.argument("subject", metavar="SUBJECT")
@click.argument("property")
@click.argument("value", metavar="VALUE")
def command(subject: str, property: str, value: str) -> None:
    """Remove a statement, and all that followed from it."""
    open_library().retract(subject, property, value)
