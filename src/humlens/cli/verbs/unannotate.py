import click

from humlens.cli.arguments import each_option, listed, query_option, split_annotation
from humlens.cli.common import open_library
from humlens.cli.output import warn
from humlens.text import fold


@click.command("unannotate")
@click.argument("words", nargs=-1, metavar="DOC... [KIND] [VALUE...]")
@click.option("--id", "ids", type=int, multiple=True, metavar="N", help="The number that 'humlens annotations' shows.")
@each_option
@query_option
def command(words: tuple[str, ...], ids: tuple[int, ...], each: bool, query: str | None) -> None:
    """Remove documents' annotations of a kind: those with these values, or else all.

    A detail such as the date loses your correction first, and then what the file says.
    """
    library = open_library()
    documents, kind, values = split_annotation(library, words, query)
    if len(values) > 1 and not each:
        held = {fold(annotation["value"]) for document in documents for annotation in library.annotations(document)}
        if fold(" ".join(values)) in held:
            values = [" ".join(values)]
    library.unannotate(documents, kind, *values, ids=ids)
    warn(f"Removed the {kind or 'annotation'} {listed(values)}".strip() + ".")
