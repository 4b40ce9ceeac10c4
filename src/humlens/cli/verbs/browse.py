import sys
from collections.abc import Iterable
from typing import Any

import click

from humlens.cli.common import json_option, open_library, region_option
from humlens.cli.feedback_options import learner_option, no_option, yes_option
from humlens.cli.output import print_listing
from humlens.cli.place_commands import COMMANDS
from humlens.errors import UsageError


@click.group("browse")
def command() -> None:
    """Overviews: months, folders, albums, artists, facets, places, trips and the similarity map."""


for _subcommand in COMMANDS:
    command.add_command(_subcommand)


def _write(chunks: Iterable[bytes]) -> None:
    if sys.stdout.isatty():
        raise UsageError("This writes a file's bytes. Send them to a file or a player, with > or |.")
    sys.stdout.buffer.writelines(chunks)


@command.command()
@json_option
def months(as_json: bool) -> None:
    """Count the photos and videos of each month."""
    found = open_library().timeline()
    print_listing(as_json, found, (("undated" if month.undated else month.month, month.count) for month in found))


@command.command()
@click.argument("path", default="")
@json_option
def folders(path: str, as_json: bool) -> None:
    """List the sources and shared folders, or the folders inside one, as in Pictures/2020."""
    found = open_library().folders(path)
    print_listing(as_json, found, ((folder.path, folder.count) for folder in found.folders + found.shared))


@command.command()
@click.argument("artist", required=False)
@json_option
def albums(artist: str | None, as_json: bool) -> None:
    """List the music albums, or those on which an artist appears."""
    found = open_library().albums(artist)
    print_listing(as_json, found, ((album.id, album.artist or "", album.title, album.year or "") for album in found))


@command.command()
@click.argument("document", metavar="DOC")
@json_option
def album(document: str, as_json: bool) -> None:
    """List the album that a recording is on, in disc and track order."""
    _, tracks = open_library().album(document)
    print_listing(as_json, tracks, ((track.id, track.path) for track in tracks))


@command.command()
@json_option
def artists(as_json: bool) -> None:
    """List the artists, and count their tracks."""
    found = open_library().artists()
    print_listing(as_json, found, ((artist.name, artist.tracks) for artist in found))


@command.command()
@click.argument("query", nargs=-1, metavar="[QUERY...]")
@click.option("--like", multiple=True, metavar="DOC|FILE", help="An example, as for find. May be repeated.")
@region_option
@click.option("--by", metavar="SPACE", help="How to compare with the example.")
@yes_option
@no_option
@learner_option
@click.option("--limit", type=click.IntRange(0), default=10, metavar="N", help="Of each field. Default: 10. All: 0.")
@json_option
def facets(query: tuple[str, ...], limit: int, as_json: bool, **search: Any) -> None:
    """Count the kinds, years, tags and so on among a search's confident hits."""
    found = open_library().facets(" ".join(query), limit=limit or None, **search)
    print_listing(as_json, found, ((value.term, value.count) for facet in found for value in facet.values))


@command.command()
@click.argument("text", default="")
@json_option
def complete(text: str, as_json: bool) -> None:
    """List ways to finish one term of a query."""
    found = open_library().complete(text)
    print_listing(as_json, found, ((offer.term, offer.help or offer.count or "") for offer in found))


@command.command("map")
@click.option("--by", metavar="SPACE", help="As for find. Default: meaning, once it is there.")
@json_option
def map_(by: str | None, as_json: bool) -> None:
    """List the cells of the self-organising map, each with the query for its photos."""
    found = open_library().map(by)
    print_listing(as_json, found, ((cell.query, cell.count, cell.cover) for cell in found.cells))


@command.command()
@click.argument("document", metavar="DOC")
@click.option("--megapixels", type=float, default=4, metavar="N", help="The largest size. Default: 4.")
def preview(document: str, megapixels: float) -> None:
    """Write a photo of any format to standard output, as a JPEG."""
    _write([open_library().preview(document, megapixels=megapixels)])


@command.command()
@click.argument("document", metavar="DOC")
@click.option("--start", type=float, default=0, metavar="SECONDS", help="Where to begin.")
def stream(document: str, start: float) -> None:
    """Write a recording as MP3, or a video as MP4, to standard output."""
    _write(open_library().stream(document, start=start)[1])
