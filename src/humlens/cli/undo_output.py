"""Saying what an undo or a redo did."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from humlens.cli.output import counted, print_json, say

if TYPE_CHECKING:
    from humlens.model.annotations import Step

_SHOWN = 10
_DONE = {"add": "Added", "remove": "Removed", "change": "Changed"}


def print_steps(steps: "Sequence[Step]", as_json: bool) -> None:
    if as_json:
        print_json(steps)
        return
    if not steps:
        say("Nothing was left to do: all of that has been changed again since.")
    lines = Counter(f"{_DONE[step.action]} {step.summary}" for step in reversed(steps))
    for line, count in list(lines.items())[:_SHOWN]:
        say(f"{line} ({count:,} documents)." if count > 1 else f"{line}.")
    if len(lines) > _SHOWN:
        say(f"... and {counted(len(lines) - _SHOWN, 'more step')}.")
