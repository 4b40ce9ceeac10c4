import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_table, say, warn
from humlens.model.shares import Share


@click.command("shares")
@click.argument("document", required=False, metavar="[DOC]")
@json_option
def command(document: str | None, as_json: bool) -> None:
    """List what you have shared, or the shares on one document and who knows of it."""
    library = open_library()
    shares = library.shares(document)
    if as_json:
        print_json(shares)
        return
    if not shares and not (document and library.links(document)):
        warn("Nothing is shared.")
    print_table(
        (
            "everyone" if s.to == "*" else s.to,
            f"content: {s.content or '-'}",
            f"metadata: {s.metadata or '-'}",
            s.kind,
            s.target,
            _remark(s),
        )
        for s in shares
    )
    for name, rights in library.audience(document).items() if document else ():
        say(f"So {name} has content: {rights['content']}, metadata: {rights['metadata']}.")
    for link in library.links(document) if document else ():
        say(f"The guests of the link {link.id} ({link.name or link.covers}) get it until {link.expires}.")


def _remark(share: Share) -> str:
    if share.kind == "document":
        return share.name
    if share.open:
        return "open"
    return "" if share.documents else "covers nothing"
