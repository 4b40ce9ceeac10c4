import re
from typing import Any

import click

from humlens.cli.arguments import each_option, listed, query_option, split_annotation, values_meant
from humlens.cli.common import open_library, region_option
from humlens.cli.output import counted, warn
from humlens.errors import UsageError
from humlens.media.regions import Region
from humlens.ontology.annotations import KINDS
from humlens.ontology.positions import Position


class _TakingNegatives(click.Command):
    """`-1h` and `-33.9,18.4` are values, not options. A space before them tells the parser so."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {word}" if _NEGATIVE.match(word) else word for word in args])


def _numbers(text: str | None, joint: str = ",") -> Any:
    try:
        return text if text is None else tuple(map(float, text.replace(joint, " ").split()))
    except ValueError:
        raise UsageError(f"'{text}' is not numbers with '{joint}' between them.") from None


_HELP = {name: kind.help for name, kind in KINDS.items()} | {
    "captured": f"{KINDS['captured'].help}, or a shift: +1h, -2d30min",
    "zone": "the time zone of that time, such as +02:00 or Europe/Lisbon",
    "gps": f"{KINDS['gps'].help}, a town, or a GPX file",
}
_NEGATIVE = re.compile(r"-\.?\d")


@click.command(
    "annotate",
    epilog="\b\nKinds:\n" + "\n".join(f"  {name:14}{help}" for name, help in _HELP.items()),
    cls=_TakingNegatives,
)
@click.argument("words", nargs=-1, required=True, metavar="DOC... KIND VALUE...")
@each_option
@query_option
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
@click.option("--zone", metavar="ZONE", help="With a GPX file: the zone of the camera's clock. Default: the track's.")
@click.option("--context", default="", metavar="who|what|where|when|misc", help="What a tag says.")
def command(
    words: tuple[str, ...],
    each: bool,
    query: str | None,
    zone: str | None,
    region: Region | None,
    point: str | None,
    splines: tuple[str, ...],
    at: str | None,
    scale: str | None,
    **details: str,
) -> None:
    """Say who or what a document depicts, rate it, comment on it, or set its rights and metadata.

    The words of a caption, title or comment need no quotes. Quote a new name of several words.
    An empty value ('') leaves a document without that detail.
    """
    position = Position(region, _numbers(point), [*map(_numbers, splines)] or None, at)
    where = position if position.to_json() else None
    library = open_library()
    documents, kind, rest = split_annotation(library, words, query)
    if not (kind and rest):
        raise UsageError("Put a kind and a value after the documents.")
    if kind == "gps" and rest[0].lower().endswith(".gpx"):
        placed = library.geotag(documents, rest[0], zone=zone)
        warn(f"Placed {counted(placed.placed, 'document')}. {placed.skipped:,} had a position or lay off the track.")
        return
    values = values_meant(library, "person" if details["context"] == "who" else kind, rest, each=each)
    changed = library.annotate(documents, kind, *values, position=where, scale=_numbers(scale, ".."), **details)
    done = f"Gave {counted(len(documents), 'document')} the {kind} {listed(values)}."
    if changed and kind in ("captured", "zone", "gps"):
        (edit,) = library.changes(limit=1, before=changed + 1)
        done = f"{edit.summary}, for {counted(edit.documents, 'document')}."
    warn(done if changed else "That was so already.")
