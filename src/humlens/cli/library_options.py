"""--library and --as after the verb. The help shows them once, before it."""

from dataclasses import replace
from pathlib import Path

import click


def accept_library_options(command: click.Command) -> None:
    """Give them to a verb and to each of its subcommands, unless that has been done."""
    if any("--library" in parameter.opts for parameter in command.params):
        return
    command.params += [_option("--library", "library"), _option("--as", "user")]
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        accept_library_options(subcommand)


def _option(flag: str, field: str) -> click.Option:
    def remember(context: click.Context, option: click.Parameter, text: str | None) -> None:
        if text is None:
            return
        value = Path(text) if field == "library" else text
        if getattr(context.obj, field) not in (None, value):
            raise click.UsageError(f"{flag} is given twice.")
        context.obj = replace(context.obj, **{field: value})

    return click.Option([flag, f"_{field}"], hidden=True, expose_value=False, callback=remember)
