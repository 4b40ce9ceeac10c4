from typing import IO

import click

from humlens.cli.common import SOME_FILES_FAILED, json_option, open_library
from humlens.cli.output import counted, print_json, say, warn


@click.command("import")
@click.argument("file", type=click.File("rb"))
@json_option
def command(file: IO[bytes], as_json: bool) -> int:
    """Take in metadata or a vocabulary: Turtle, JSON-LD, RDF/XML, MPEG-7 or DIG35. 'humlens undo' takes it back."""
    imported = open_library(create=True).import_(file)
    if as_json:
        print_json(imported)
    else:
        say(
            f"Made {counted(imported.added, 'change')}. The file describes "
            f"{counted(imported.documents, 'document')} of this library."
        )
    for what, count in imported.left_out.items():
        warn(f"Left out: {what} ({count:,})")
    for name in imported.missing:
        warn(f"{name}: this is not in the library, or several documents have its name. Add it, and import again.")
    return SOME_FILES_FAILED if imported.missing else 0
