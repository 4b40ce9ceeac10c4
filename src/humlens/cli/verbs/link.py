from typing import Any

import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import counted, print_listing, say, warn
from humlens.cli.passwords import read_password, stdin_option
from humlens.cli.query_words import say_how_read
from humlens.cli.share_options import selection
from humlens.model.shares import Link
from humlens.web.reach import is_local


@click.group("link")
def command() -> None:
    """Guest links: a gallery for people without an account."""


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
@click.option("--originals", is_flag=True, help="Give the files as they are, with positions and other metadata.")
@click.option("--password", is_flag=True, help="Ask for a password that guests must give.")
@stdin_option
def add(documents: tuple[str, ...], public_url: str, password: bool, password_stdin: bool, **options: Any) -> None:
    """Print a new link. It cannot be shown again.

    A link to a folder, a collection or a query leaves out what is hidden from anyone.
    """
    library = open_library()
    chosen = read_password(password_stdin) if password or password_stdin else None
    say_how_read(library.reading(options["query"] or ""))
    say(public_url.rstrip("/") + library.link(*documents, password=chosen, **options))
    for link in library.links()[-1:]:
        warn(f"It covers {_coverage(link)}.")
    if is_local(public_url):
        warn("This address works only on this machine. Pass --public-url with the one by which others reach it.")


def _coverage(link: Link) -> str:
    parts = [counted(link.documents, "document") if link.documents else "nothing"]
    parts += [f"without {link.left_out:,} hidden"] * bool(link.left_out)
    parts += ["as originals"] * link.originals + ["behind a password"] * link.password
    return f"{link.covers}: {', '.join(parts)}"


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List your links that have not expired."""
    links = open_library().links()
    print_listing(as_json, links, ((link.id, f"until {link.expires}", link.name, _coverage(link)) for link in links))


@command.command()
@click.argument("link", metavar="ID|URL")
def revoke(link: str) -> None:
    """End a link now."""
    open_library().revoke(link)
