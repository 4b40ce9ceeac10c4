"""A query on the command line: its leading minuses, and how it was read."""

import re
from typing import TYPE_CHECKING

import click

from humlens.cli.output import warn

if TYPE_CHECKING:
    from humlens.model.reading import Reading

_MINUS = "\u2212"


class QueryCommand(click.Command):
    """A verb among whose words `-horses` is part of the query, and not the options -h, -o, -r and so on."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [one for one in self.params if isinstance(one, click.Option) and not one.is_flag]
        with_values = {flag for option in options for flag in option.opts}

        def is_excluded_term(word: str, previous: str) -> bool:
            is_option = re.fullmatch(r"-0?(n\d*|h)?", word) or word.startswith("--") or previous in with_values
            return word.startswith("-") and not is_option

        marked = [
            _MINUS + word[1:] if is_excluded_term(word, previous) else word
            for previous, word in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, marked)


def say_how_read(reading: "Reading") -> None:
    if not reading.is_plain:
        warn(f"Read as: {reading}. Put words in double quotes to keep them as they are.")
    for note in reading.notes:
        warn(note)
