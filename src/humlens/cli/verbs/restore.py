import click

from humlens.cli.common import open_library
from humlens.cli.output import say
from humlens.cli.progress import progress_bar


@click.command("restore")
@click.argument("folder", metavar="DIR")
def command(folder: str) -> None:
    """Fill a new library from a backup."""
    library = open_library(create=True)
    with progress_bar() as watcher:
        library.restore(folder, watcher=watcher)
    say(f"Restored into {library.folder}. Sources on servers need their logins again: 'humlens add URL'.")
