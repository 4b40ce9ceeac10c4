import click

from humlens.cli.common import json_option, open_library
from humlens.cli.output import print_json, print_table


@click.command("annotations")
@click.argument("document", metavar="DOC")
@json_option
def command(document: str, as_json: bool) -> None:
    """List what people and the file say of a document."""
    listed = open_library().annotations(document)
    if as_json:
        print_json(listed)
        return
    rows = []
    for one in listed:
        details = {name: one[name] for name in ("context", "role", "event", "type", "scale")} | (one["position"] or {})
        author = "the file" if one["origin"] == "file" else one["author"] + (one["credit"] and f" for {one['credit']}")
        rows.append(
            (
                one["id"],
                one["kind"],
                one["value"],
                author,
                ", ".join(f"{name} {value}" for name, value in details.items() if value),
            )
        )
    print_table(rows)
