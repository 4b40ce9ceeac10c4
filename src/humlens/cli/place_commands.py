"""The subcommands of `browse` about places and days."""

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import counted, print_json, print_listing, say
from humlens.errors import UsageError


@click.command()
@click.argument("query", nargs=-1, metavar="[QUERY...]")
@click.option("--area", metavar="S,W,N,E", help="Only between these edges, in degrees.")
@click.option("--zoom", type=int, metavar="N", help="From 0, for continents, to 20. Default: to suit the area.")
@json_option
def places(query: tuple[str, ...], area: str | None, zoom: int | None, as_json: bool) -> None:
    """List the clusters on the map of the world, each with the query for its photos."""
    found = open_library().world_map(" ".join(query), area=area, zoom=zoom)
    rows = ((one.count, one.place or f"{one.latitude},{one.longitude}", one.query) for one in found.clusters)
    print_listing(as_json, found, rows)


@click.command()
@json_option
def trips(as_json: bool) -> None:
    """List the times away from home, each with the query for its photos."""
    found = open_library().trips()
    print_listing(as_json, found, ((trip.name, trip.count, trip.query) for trip in found))


@click.command("on-this-day")
@click.argument("day", required=False)
@json_option
def on_this_day(day: str | None, as_json: bool) -> None:
    """List the earlier years that have photos of today, or of a day such as 2024-12-25."""
    found = open_library().on_this_day(day)
    rows = ((f"{counted(one.years_ago, 'year')} ago", one.place or "", one.count, one.query) for one in found)
    print_listing(as_json, found, rows)


@click.command()
@click.argument("address", required=False)
@click.option("--credit", default="", metavar="TEXT", help="What the server's terms ask to be shown on the map.")
@click.option("--none", is_flag=True, help="Use no tile server, and so ask no other host.")
@json_option
def tiles(address: str | None, credit: str, none: bool, as_json: bool) -> None:
    """Show the tile server of the world map, or name one, such as https://tiles.example/{z}/{x}/{y}.png."""
    if (address and none) or (credit and not address):
        raise UsageError("Give an address, with or without --credit, or else --none.")
    library = open_library()
    if address or none:
        library.use_tile_server(address, credit=credit)
    server = library.tile_server()
    if as_json:
        print_json(server)
    elif server:
        say(f"Tiles come from {server.address or 'a server that an administrator has named'}. {server.credit}".strip())
    else:
        say("No tile server is named, so the map shows outlines and towns.")


COMMANDS = (places, trips, on_this_day, tiles)
