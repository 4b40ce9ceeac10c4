import click

from humlens.cli.common import confirm, json_option, open_library, unasked_option
from humlens.cli.output import counted, print_json, print_table, warn


@click.command("sources")
@click.option("--remove", metavar="SOURCE", help="Stop indexing this source. Adding it again restores everything.")
@click.option("--removed", is_flag=True, help="List those that were removed. 'add' takes their name or folder.")
@click.option("--everyone", is_flag=True, help="Also those of other users. For administrators.")
@unasked_option
@json_option
def command(remove: str | None, removed: bool, everyone: bool, yes: bool, as_json: bool) -> None:
    """List the sources and whether they are reachable, or remove one."""
    library = open_library()
    if remove is not None:
        if not yes:
            confirm(f"Remove the source '{remove}' from the library? Its files stay on disk.")
        library.remove_source(remove)
    sources = library.sources(everyone=everyone, removed=removed)
    if as_json:
        print_json(sources)
    elif sources:
        print_table(
            (
                f"{source.owner}: {source.name}" if everyone else source.name,
                "removed" if removed else "reachable" if source.reachable else "away",
                counted(source.files, "file"),
                source.path,
                f"skips {', '.join(source.excludes)}" if source.excludes else "",
            )
            for source in sources
        )
        for source in sources:
            if source.problem not in (None, "is away", "was removed"):
                warn(f"{source.name} {source.problem}.")
    elif removed:
        warn("No source was removed.")
    else:
        warn("There are no sources. Add one with 'humlens add FOLDER'.")
