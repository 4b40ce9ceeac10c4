"""Saying what an undo or a redo did."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from humlens.cli.output import print_json, say

if TYPE_CHECKING:
    from humlens.library import Library
    from humlens.model.annotations import ChangeSummary, Step


def print_outcome(library: "Library", steps: "Sequence[Step]", as_json: bool) -> None:
    if as_json:
        print_json(steps)
    elif steps:
        say(f"{in_words(library.changes(limit=1, before=steps[0].change + 1)[0])}.")
    else:
        say("Nothing was left to do: all of that has been changed again since.")


def in_words(edit: "ChangeSummary") -> str:
    return edit.summary + (f" ({edit.documents:,} documents)" if edit.documents > 1 else "")
