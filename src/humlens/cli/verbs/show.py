from typing import Any

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_table


@click.command("show")
@click.argument("document", metavar="DOC")
@click.option("--original", is_flag=True, help="Add every tag that the file and its sidecars hold.")
@json_option
def command(document: str, original: bool, as_json: bool) -> None:
    """Show what is known of a document, given by its id or path."""
    shown = open_library().show(document, original=original)
    if as_json:
        print_json(shown)
        return
    del shown["keywords"], shown["thumbnail"]
    shown["access"] = "content: {content}, metadata: {metadata}".format_map(shown["access"])
    shown |= shown.pop("original", {})
    print_table((name, _text(value)) for name, value in shown.items() if value not in (None, []))


def _text(value: Any) -> str:
    if isinstance(value, dict):
        first, *rest = (part for part in value.values() if part is not None and part is not True)
        return f"{_text(first)} ({_text(rest)})" if rest else _text(first)
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
