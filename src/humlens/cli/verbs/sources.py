import click

from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_json, print_table, warn


@click.command("sources")
@click.option("--remove", metavar="SOURCE", help="Stop indexing this source. Adding it again restores everything.")
@unasked_option
@json_option
def command(remove: str | None, yes: bool, as_json: bool) -> None:
    """List the sources and whether they are reachable, or remove one."""
    library = open_library()
    if remove is not None:
        if not yes:
            confirm(f"Remove the source '{remove}' from the library? Its files stay on disk.")
        library.remove_source(remove)
    sources = library.sources()
    if as_json:
        print_json(sources)
    elif sources:
        print_table((s.name, "reachable" if s.reachable else "away", counted(s.files, "file"), s.path) for s in sources)
        for source in sources:
            if source.problem not in (None, "is away"):
                warn(f"{source.name} {source.problem}.")
    else:
        warn("There are no sources. Add one with 'humlens add FOLDER'.")
