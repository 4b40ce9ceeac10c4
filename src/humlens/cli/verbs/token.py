import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_listing, say


@click.group("token", invoke_without_command=True)
@click.option("--name", default="", help="What it is for, to tell it from others.")
@click.option("--days", type=float, metavar="N", help="How long it works. Default: until it is revoked.")
@click.pass_context
def command(context: click.Context, name: str, days: float | None) -> None:
    """Print a new API token for the acting user."""
    if not context.invoked_subcommand:
        say(open_library().token(name=name, days=days))


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your tokens and sessions."""
    tokens = open_library().tokens()
    print_listing(
        as_json, tokens, ((t.id, t.purpose, t.created, f"until {t.expires or 'revoked'}", t.name) for t in tokens)
    )


@command.command()
@click.argument("token", metavar="ID|TOKEN")
def revoke(token: str) -> None:
    """End a token or session, and the sessions that it opened."""
    open_library().revoke(token)
