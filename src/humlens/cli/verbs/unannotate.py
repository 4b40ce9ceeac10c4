import click

from humlens.cli.common import open_library


@click.command("unannotate")
@click.argument("document", metavar="DOC")
@click.argument("kind", required=False)
@click.argument("values", nargs=-1, metavar="[VALUE...]")
@click.option("--id", "ids", type=int, multiple=True, metavar="N", help="The number that 'humlens annotations' shows.")
def command(document: str, kind: str | None, values: tuple[str, ...], ids: tuple[int, ...]) -> None:
    """Remove a document's annotations of a kind: those with these values, or else all."""
    open_library().unannotate(document, kind, *values, ids=ids)
