from typing import Any

import click

from humlens.cli.arguments import each_option, listed, split_annotation, values_meant
from humlens.cli.common import open_library, region_option
from humlens.cli.output import counted, warn
from humlens.errors import UsageError
from humlens.media.regions import Region
from humlens.ontology.annotations import KINDS
from humlens.ontology.positions import Position


def _numbers(text: str | None, joint: str = ",") -> Any:
    try:
        return text if text is None else tuple(map(float, text.replace(joint, " ").split()))
    except ValueError:
        raise UsageError(f"'{text}' is not numbers with '{joint}' between them.") from None


@click.command("annotate", epilog="\b\nKinds:\n" + "\n".join(f"  {name:14}{kind.help}" for name, kind in KINDS.items()))
@click.argument("words", nargs=-1, required=True, metavar="DOC... KIND VALUE...")
@each_option
@region_option
@click.option("--point", metavar="X,Y", help="A point of the picture, in pixels as displayed.")
@click.option(
    "--spline",
    "splines",
    multiple=True,
    metavar="X,Y,...",
    help="A closed Bézier curve: each point on it, followed by two control points.",
)
@click.option("--at", metavar="TEXT", help="The position in words, such as 'second from the left'.")
@click.option("--role", default="", help="The role of who or what is depicted.")
@click.option("--event", default="", metavar="NAME", help="The event in which they take part.")
@click.option("--scale", metavar="MIN..MAX", help="Of a rating. Default: 0..5.")
@click.option(
    "--type",
    default="",
    help="Of a claimer: person, group or organisation. Of terms: restriction, obligation or mechanism.",
)
@click.option("--context", default="", metavar="who|what|where|when|misc", help="What a tag says.")
def command(
    words: tuple[str, ...],
    each: bool,
    region: Region | None,
    point: str | None,
    splines: tuple[str, ...],
    at: str | None,
    scale: str | None,
    **details: str,
) -> None:
    """Say who or what a document depicts, rate it, comment on it, or set its rights and metadata.

    The words of a caption, title or comment need no quotes. Quote a new name of several words.
    Put -- before a value that begins with a minus sign.
    """
    position = Position(region, _numbers(point), [*map(_numbers, splines)] or None, at)
    where = position if position.to_json() else None
    library = open_library()
    documents, kind, rest = split_annotation(library, words)
    if not (kind and rest):
        raise UsageError("Put a kind and a value after the documents.")
    values = values_meant(library, "person" if details["context"] == "who" else kind, rest, each=each)
    changed = library.annotate(documents, kind, *values, position=where, scale=_numbers(scale, ".."), **details)
    done = f"Gave {counted(len(documents), 'document')} the {kind} {listed(values)}."
    warn(done if changed else "That was so already.")
