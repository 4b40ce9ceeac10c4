import click

from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import print_listing


@click.group("group")
def command() -> None:
    """Groups of users, to share with at once."""


@command.command()
@click.argument("group")
@click.argument("users", nargs=-1, metavar="[USER...]")
def add(group: str, users: tuple[str, ...]) -> None:
    """Put users in a group, which is created if need be."""
    open_library(create=True).add_to_group(group, *users)


@command.command()
@click.argument("group")
@click.argument("users", nargs=-1, required=True, metavar="USER...")
def remove(group: str, users: tuple[str, ...]) -> None:
    """Take users out of a group."""
    open_library().remove_from_group(group, *users)


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the groups and their members."""
    groups = open_library().groups()
    print_listing(as_json, groups, ((group.name, ", ".join(group.members)) for group in groups))


@command.command()
@click.argument("group")
@unasked_option
def delete(group: str, yes: bool) -> None:
    """Delete a group and its shares. What was hidden from it stays hidden."""
    if not yes:
        confirm(f"Delete the group '{group}' and its shares? This cannot be undone.")
    open_library().delete_group(group)
