"""Indexing in the background, while the server answers."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from humlens.errors import HumlensError
from humlens.index.report import Report
from humlens.library import Library
from humlens.progress import Progress, Watcher, unwatched


@dataclass(frozen=True)
class Activity:
    """What indexing is doing. `stage` is None when it rests, and `notes` are the last scan's warnings."""

    stage: str | None = None
    done: int = 0
    total: int | None = None
    seconds_left: int | None = None
    paused: bool = False
    notes: list[str] = field(default_factory=list)


class _Stopped(BaseException):
    """Ends a scan from its watcher, past any handler of errors."""


class Indexer:
    """Scans once at the start, and again whenever it is asked to."""

    def __init__(
        self,
        library: Library,
        *,
        quick: bool = False,
        jobs: int | None = None,
        display: Callable[[], AbstractContextManager[Watcher]] = lambda: nullcontext(unwatched),
        finished: Callable[[Report], None] = lambda report: None,
    ) -> None:
        self._library, self._quick, self._jobs, self._display, self._finished = (
            library,
            quick,
            jobs,
            display,
            finished,
        )
        self._changed = threading.Condition()
        self._wanted, self._retry, self._stopping, self._paused = True, False, False, False
        self._activity = Activity("Starting")
        self._stage_began = 0.0
        self._thread = threading.Thread(target=self._work, name="indexer", daemon=True)

    @property
    def activity(self) -> Activity:
        return replace(self._activity, paused=self._paused)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join(5)

    def scan(self, *, retry: bool = False) -> None:
        with self._changed:
            self._wanted, self._retry = True, self._retry or retry
            self._activity = replace(self._activity, stage=self._activity.stage or "Starting")
            self._changed.notify_all()

    def pause(self, paused: bool) -> None:
        with self._changed:
            self._paused = paused
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._stopping)
                if self._stopping:
                    return
                retry, self._wanted, self._retry = self._retry, False, False
            try:
                report = self._scan_once(retry)
            except _Stopped:
                return
            except Exception as error:  # the server goes on, and so must this thread
                if not isinstance(error, HumlensError):
                    logging.getLogger(__name__).exception("Indexing failed")
                report = Report(notes=[f"Indexing stopped: {error}"])
            with self._changed:
                self._activity = Activity("Starting" if self._wanted else None, notes=report.notes)
            self._finished(report)

    def _scan_once(self, retry: bool) -> Report:
        with self._display() as show:

            def watch(now: Progress) -> None:
                show(now)
                self._note(now)
                with self._changed:
                    self._changed.wait_for(lambda: not self._paused or self._stopping)
                if self._stopping:
                    raise _Stopped

            return self._library.scan(quick=self._quick, retry=retry, jobs=self._jobs, watcher=watch)

    def _note(self, now: Progress) -> None:
        if now.stage != self._activity.stage:
            self._stage_began = time.monotonic()
        spent = time.monotonic() - self._stage_began
        left = round(spent * (now.total / now.done - 1)) if now.total and now.done else None
        self._activity = Activity(now.stage, now.done, now.total, left, notes=self._activity.notes)
