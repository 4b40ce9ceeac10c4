import sys

import click

from humlens.cli.common import confirm, json_option, open_library
from humlens.cli.output import print_listing, warn
from humlens.cli.passwords import read_password, stdin_option


@click.group("user")
def command() -> None:
    """The people who use this library."""


@command.command()
@click.argument("name")
@stdin_option
@click.option("--administrator", is_flag=True, help="They may manage users and add any folder of this machine.")
def add(name: str, password_stdin: bool, administrator: bool) -> None:
    """Add a user."""
    open_library(create=True).add_user(name, read_password(password_stdin), administrator=administrator)


@command.command("list")
@click.option("--removed", is_flag=True, help="List those who can be restored.")
@json_option
def list_(removed: bool, as_json: bool) -> None:
    """List the users."""
    users = open_library().users(removed=removed)
    print_listing(
        as_json,
        [{"name": user.name, "administrator": user.administrator} for user in users],
        ((user.name, "administrator" if user.administrator else "") for user in users),
    )


@command.command()
@click.argument("name", required=False)
@stdin_option
def password(name: str | None, password_stdin: bool) -> None:
    """Set a user's password, or your own. Their sessions end."""
    open_library().set_password(read_password(password_stdin), user=name)


@command.command()
@click.argument("name")
@click.option("--rename", "new_name", metavar="NAME", help="A new name.")
@click.option("--administrator/--no-administrator", default=None, help="Make or unmake an administrator.")
def change(name: str, new_name: str | None, administrator: bool | None) -> None:
    """Rename a user, or change their role."""
    open_library().change_user(name, new_name=new_name, administrator=administrator)


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask. Without a terminal it never does.")
def remove(name: str, yes: bool) -> None:
    """Shut a user out, and suspend what they share. Nothing is deleted."""
    if not yes and sys.stdin.isatty():
        confirm(f"Remove {name}? They are signed out, and what they share is suspended.")
    open_library().remove_user(name)
    warn(f"Removed {name}. 'humlens user restore' undoes it.")


@command.command()
@click.argument("name")
def restore(name: str) -> None:
    """Bring a removed user back, with their documents and shares."""
    open_library().restore_user(name)
