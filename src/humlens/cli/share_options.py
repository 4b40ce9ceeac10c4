"""What the verbs that share have in common."""

from collections.abc import Callable
from typing import Any

import click

with_option = click.option(
    "--with", "to", required=True, metavar="NAME", help="A user or a group, or for a hide 'everyone'."
)


def selection(command: Callable[..., Any]) -> Callable[..., Any]:
    """The ways to say what is meant."""
    for decorate in (
        click.option("--query", metavar="QUERY", help="Your documents that this finds now."),
        click.option("--collection", metavar="NAME", help="A collection, with what is added to it later."),
        click.option("--folder", metavar="FOLDER", help="A folder or SOURCE/below, with the files that come later."),
        click.argument("documents", nargs=-1, metavar="[DOC...]"),
    ):
        command = decorate(command)
    return command
