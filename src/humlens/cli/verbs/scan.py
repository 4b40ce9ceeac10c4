import click

from humlens.cli.common import json_option, open_library
from humlens.cli.progress import progress_bar
from humlens.cli.scan_output import cluster_option, finish, jobs_option, quick_option


@click.command("scan")
@quick_option
@click.option("--retry", is_flag=True, help="Also try the files that failed and have not changed since.")
@jobs_option
@cluster_option
@json_option
def command(quick: bool, retry: bool, jobs: int | None, cluster: str | None, as_json: bool) -> int:
    """Bring every source up to date, and finish pending analysis."""
    with progress_bar() as watcher:
        report = open_library().scan(quick=quick, retry=retry, jobs=jobs, cluster=cluster, watcher=watcher)
    return finish(report, as_json)
