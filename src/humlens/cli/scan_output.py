"""What the verbs that index share: their options, the progress bar and the closing report."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from humlens.cli.common import SOME_FILES_FAILED, print_json, say, warn
from humlens.progress import Progress, Watcher
from humlens.text import clock

if TYPE_CHECKING:
    from humlens.model.sources import Report

quick_option = click.option("--quick", is_flag=True, help="Stop after the first pass, which needs no model.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Worker processes. Default: one for each core."
)
cluster_option = click.option("--cluster", metavar="ADDRESS", help="Analyse on the workers of this Dask scheduler.")
exclude_option = click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Skip names that match, such as '*.gif' or 'Exports'. Repeat it for more. Later scans remember them.",
)

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def progress_bar() -> Iterator[Watcher]:
    """A bar with the time left on a terminal, and elsewhere a line now and then."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress
    from rich.console import Console

    columns = [progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()]
    columns.append(progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:

        def watch(now: Progress) -> None:
            if not bar.tasks or bar.tasks[0].description != now.stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(now.stage, total=now.total)
            bar.update(bar.task_ids[0], completed=now.done, total=now.total)

        yield watch


class _Lines:
    def __init__(self) -> None:
        self._stage, self._began, self._printed = "", 0.0, 0.0

    def __call__(self, now: Progress) -> None:
        moment = time.monotonic()
        left = now.seconds_left(moment - self._began)
        if now.stage != self._stage:
            self._stage, self._began, self._printed = now.stage, moment, moment
            warn(f"{now.stage}...")
        elif left is not None and moment - self._printed > _SECONDS_BETWEEN_LINES:
            self._printed = moment
            warn(f"{now.stage}: {now.done:,} of {now.total:,}, {clock(left)} left")


def summary(report: "Report", *, of_one_scan: bool = True) -> str:
    """Several scans see the same unchanged files again, so their sum is left out."""
    counts = {"added": report.added, "updated": report.updated}
    counts |= {"unchanged": report.unchanged} if of_one_scan else {}
    extra = {"analysed": report.analysed, "off line": report.offline, "failed": len(report.failures)}
    return ", ".join(f"{count:,} {what}" for what, count in (counts | extra).items() if count or what in counts) + "."


def warn_of(report: "Report") -> None:
    for note in report.notes:
        warn(note)
    for failure in report.failures:
        warn(f"Failed: {failure.path}: {failure.reason}")


def finish(report: "Report", as_json: bool) -> int:
    """Print a report, and return the exit status."""
    warn_of(report)
    if as_json:
        print_json(report)
    else:
        say(summary(report))
    return SOME_FILES_FAILED if report.failures else 0
