import click

from humlens.cli.common import open_library
from humlens.cli.output import say
from humlens.cli.progress import progress_bar


@click.command("backup")
@click.argument("folder", metavar="DIR")
@click.option("--replace", is_flag=True, help="Bring an earlier backup of this library in DIR up to date.")
def command(folder: str, replace: bool) -> None:
    """Copy the library into a folder, safely while it is in use.

    It holds annotations, accounts, thumbnails, kept copies, uploads and trained models. It does not hold the files of
    your sources, nor the logins to their servers.
    """
    with progress_bar() as watcher:
        open_library().backup(folder, replace=replace, watcher=watcher)
    say(f"Backed up to {folder}.")
