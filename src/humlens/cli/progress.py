"""Showing how far long work has come."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from humlens.cli.output import warn
from humlens.progress import Progress, Watcher
from humlens.text import clock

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


@contextmanager
def progress_bar_on_demand() -> Iterator[Watcher]:
    """For work that usually has nothing to report. Nothing is loaded or drawn until it does."""
    with ExitStack() as stack:
        shown = cache(lambda: stack.enter_context(progress_bar()))
        yield lambda now: shown()(now)
