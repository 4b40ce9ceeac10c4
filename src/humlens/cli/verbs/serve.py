import sys
from pathlib import Path

import click

from humlens.cli.common import Options, open_library
from humlens.cli.output import say, warn
from humlens.cli.progress import progress_bar
from humlens.cli.scan_output import exclude_option, jobs_option, quick_option, summary, warn_of


@click.command("serve")
@click.argument("folders", nargs=-1, metavar="[FOLDER...]")
@click.option("--demo", is_flag=True, help="Serve a small sample collection, in a library of its own.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8421, metavar="N", help="Default: 8421. Any free one: 0."
)
@click.option("--host", default="127.0.0.1", metavar="H", help="The address to listen on. Default: this machine only.")
@click.option(
    "--public-url",
    envvar="HUMLENS_PUBLIC_URL",
    metavar="URL",
    help="The address that browsers use, if a proxy stands in front.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--no-watch", is_flag=True, help="Do not look out for new files after the first scan.")
@quick_option
@exclude_option
@jobs_option
@click.pass_context
def command(
    context: click.Context,
    folders: tuple[str | Path, ...],
    demo: bool,
    port: int,
    host: str,
    public_url: str | None,
    no_browser: bool,
    no_watch: bool,
    quick: bool,
    exclude: tuple[str, ...],
    jobs: int | None,
) -> None:
    """Serve the page and the API, and index the sources meanwhile."""
    import webbrowser

    from humlens.model.sources import Report
    from humlens.services.indexer import Indexer
    from humlens.web.server import Server

    if demo:
        from humlens.demo import demo_folder, write_demo

        folders += (write_demo(demo_folder() / "Demo"),)
        context.obj = Options(context.obj.library or demo_folder() / "library", context.obj.user)
    library = open_library(create=bool(folders) or context.obj.library is None)
    library.register(*folders, exclude=exclude or None)

    told = None

    def finished(report: Report) -> None:
        nonlocal told
        if report != told or report.added or report.updated:
            told = report
            warn_of(report)
            warn(f"Indexed: {summary(report, of_one_scan=False)}")

    indexer = Indexer(library.session, quick=quick, jobs=jobs, display=progress_bar, finished=finished)
    server = Server(library, indexer, host=host, port=port, public_url=public_url, watch=not no_watch)
    address = f"{server.url}/?token={library.token('serve')}"
    say(f"Humlens is at {address}")
    sys.stdout.flush()
    if server.exposed:
        warn("Other machines can reach this server without TLS, so tokens and photos cross the network readably.")
    warn("Press Ctrl+C to stop.")
    server.run(started=None if no_browser else lambda: webbrowser.open(address))
