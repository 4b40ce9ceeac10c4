import click

from humlens.cli.common import open_library, say


@click.command("token")
def command() -> None:
    """Print a new API token for the acting user."""
    say(open_library().token())
