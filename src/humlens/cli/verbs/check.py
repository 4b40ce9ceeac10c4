import click

from humlens.cli.common import FAILED, json_option, open_library
from humlens.cli.output import print_json, say, warn
from humlens.cli.progress import progress_bar


@click.command("check")
@click.option("--hashes", is_flag=True, help="Also read every file and kept copy, and compare it with its hash.")
@click.option("--no-rebuild", is_flag=True, help="Only look, and write nothing.")
@json_option
def command(hashes: bool, no_rebuild: bool, as_json: bool) -> int:
    """Look for damage in the library, and rebuild its caches."""
    with progress_bar() as watcher:
        found = open_library().check(hashes=hashes, rebuild=not no_rebuild, watcher=watcher)
    if as_json:
        print_json(found)
    else:
        for line in found.problems or ["No problems."]:
            say(line)
    for note in found.notes:
        warn(note)
    return FAILED if found.problems else 0
