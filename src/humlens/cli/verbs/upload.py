from contextlib import closing

import click

from humlens.cli.common import SOME_FILES_FAILED, open_library
from humlens.cli.output import say, warn
from humlens.errors import MediaError, UsageError


@click.command("upload")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--source", metavar="SOURCE", help="Default: one in which nobody else sees the files.")
@click.option("--folder", metavar="FOLDER", help="Where below the source's root. Default: Uploads.")
def command(files: tuple[str, ...], source: str | None, folder: str | None) -> int:
    """Copy files into one of your sources, and index them."""
    from humlens.index.workers import Workers

    library, status = open_library(create=True), 0
    with closing(Workers(1)) as runner:
        for file in files:
            try:
                uploaded = library.upload(file, source=source, folder=folder, runner=runner)
            except (MediaError, UsageError) as error:
                warn(f"Failed: {error}")
                status = SOME_FILES_FAILED
            else:
                say(f"{uploaded.id}  {uploaded.path}{'' if uploaded.new else '  (there already)'}")
                seen_by = [*library.audience(uploaded.id), *["guests"] * bool(library.links(uploaded.id))]
                if seen_by and uploaded.new:
                    warn(f"That folder is shared with: {', '.join(seen_by)}.")
    return status
