import click

from humlens.cli.common import json_option, open_library
from humlens.cli.scanning import exclude_option, finish, jobs_option, progress_bar, quick_option


@click.command("add")
@click.argument("folders", nargs=-1, required=True, metavar="FOLDER...")
@quick_option
@click.option("--name", help="What to call the source in 'source:'. Default: the folder's name.")
@exclude_option
@jobs_option
@json_option
def command(
    folders: tuple[str, ...], quick: bool, name: str | None, exclude: tuple[str, ...], jobs: int | None, as_json: bool
) -> int:
    """Register folders as sources, and index them."""
    with progress_bar() as watcher:
        patterns = [pattern for pattern in exclude if pattern] if exclude else None
        report = open_library().add(*folders, quick=quick, name=name, exclude=patterns, jobs=jobs, watcher=watcher)
    return finish(report, as_json)
