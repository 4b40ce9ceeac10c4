import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, say


@click.group("rule")
def command() -> None:
    """Rules of inference, such as 'hl:Dog(?x) ^ hl:ownedBy(?x, ?y) -> my:Pet(?x)'."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your rules."""
    rules = open_library().rules()
    if as_json:
        print_json(rules)
        return
    for rule in rules:
        say(rule)


@command.command()
@click.argument("rule")
def add(rule: str) -> None:
    """Add a rule. One with nothing after its arrow forbids its conditions."""
    open_library(create=True).add_rule(rule)


@command.command()
@click.argument("rule")
def remove(rule: str) -> None:
    """Remove a rule, and all that followed from it."""
    open_library().remove_rule(rule)
