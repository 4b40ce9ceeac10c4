import sys
from typing import Any

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_listing, print_table
from humlens.errors import UsageError
from humlens.text import clock


@click.command("show")
@click.argument("document", metavar="DOC")
@click.option("--original", is_flag=True, help="Add every tag that the file and its sidecars hold.")
@click.option("--text", is_flag=True, help="Print the lines that are written in a photo instead.")
@click.option("--moments", is_flag=True, help="List the moments of a video instead.")
@click.option("--frame", type=float, metavar="SECONDS", help="Write the frame of a video's moment instead, as a JPEG.")
@json_option
def command(document: str, original: bool, text: bool, moments: bool, frame: float | None, as_json: bool) -> None:
    """Show what is known of a document, given by its id or path."""
    if original + text + moments + (frame is not None) > 1:
        raise UsageError("Choose one of --original, --text, --moments and --frame.")
    if text:
        lines = open_library().text(document)
        print_listing(as_json, lines, ([line.text] for line in lines))
    elif moments:
        spans = open_library().moments(document)
        print_listing(as_json, spans, ((clock(span.start, 1), clock(span.end, 1)) for span in spans))
    elif frame is not None:
        if sys.stdout.isatty():
            raise UsageError("This writes a JPEG's bytes. Send them to a file, with >.")
        sys.stdout.buffer.write(open_library().thumbnail(document, at=frame))
    else:
        _describe(document, original, as_json)


def _describe(document: str, original: bool, as_json: bool) -> None:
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
