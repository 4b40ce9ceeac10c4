from typing import Any

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_listing, say
from humlens.cli.share_options import selection


@click.group("link")
def command() -> None:
    """Guest links: content without metadata, for people without an account."""


@command.command()
@selection
@click.option("--days", type=float, default=7, metavar="N", help="How long it works. Default: 7.")
@click.option("--name", default="", help="The title that guests see.")
@click.option(
    "--public-url",
    default="http://localhost:8421",
    envvar="HUMLENS_PUBLIC_URL",
    metavar="URL",
    help="The server's address. Default: HUMLENS_PUBLIC_URL, else http://localhost:8421.",
)
def add(documents: tuple[str, ...], public_url: str, **options: Any) -> None:
    """Print a new link. It cannot be shown again."""
    say(public_url.rstrip("/") + open_library().link(*documents, **options))


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your links that have not expired."""
    links = open_library().links()
    print_listing(as_json, links, ((link.id, f"until {link.expires}", link.name) for link in links))


@command.command()
@click.argument("link", metavar="ID|URL")
def revoke(link: str) -> None:
    """End a link now."""
    open_library().revoke(link)
