"""Indexing in the background, while the server answers. Each user's sources are scanned apart."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace

from humlens.catalogue.accounts import all_users
from humlens.catalogue.geography import gazetteer
from humlens.catalogue.sources import sources_of
from humlens.errors import HumlensError
from humlens.index.workers import Workers
from humlens.model.sources import Activity, Report
from humlens.model.users import User
from humlens.progress import Progress, Watcher, unwatched
from humlens.services import scans
from humlens.session import Session

_ANALYSIS_TURN_SECONDS = 20  # how long analysis may go on while new files wait


@dataclass
class _Task:
    """What is to be done for a user: a quick pass over some `sources`, by id, or with none, analysis."""

    user: User
    sources: set[int] = field(default_factory=set)
    retry: bool = False


class _Stopped(BaseException):
    """Ends a scan from its watcher, past any handler of errors."""


class Indexer:
    """Scans everyone's sources at the start, and some again whenever it is asked to.

    Quick passes go before analysis, so that new files show soon. `finished` is called each time all is done.
    """

    def __init__(
        self,
        session: Session,
        *,
        quick: bool = False,
        jobs: int | None = None,
        display: Callable[[], AbstractContextManager[Watcher]] = lambda: nullcontext(unwatched),
        finished: Callable[[Report], None] = lambda report: None,
    ) -> None:
        self._session, self._quick, self._jobs = session, quick, jobs
        self._display, self._finished = display, finished
        self.reader = Workers(1)
        """Reads uploads at once, whatever the scan is doing."""
        self._changed = threading.Condition()
        self._stopping, self._paused = False, False
        self._scans: dict[int, _Task] = {}
        self._analyses: dict[int, _Task] = {}
        self._activities: dict[int, Activity] = {}
        self._stage_began = 0.0
        self._thread = threading.Thread(target=self._work, name="indexer", daemon=True)

    def activity(self, user: User) -> Activity:
        with self._changed:
            activity = self._activities.get(user.id, Activity())
            if gazetteer.is_awaited():
                return Activity(gazetteer.STAGE, notes=activity.notes)
            waiting = "Starting" if user.id in self._scans or user.id in self._analyses else None
            return replace(activity, stage=activity.stage or waiting, paused=self._paused)

    def start(self) -> None:
        for user in all_users(self._session.db):
            self.scan(user)
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join(5)
        self.reader.close()

    def scan(self, user: User, sources: Collection[int] | None = None, *, retry: bool = False) -> None:
        """Ask for a scan of some of a user's sources, or of all."""
        sources = [source.id for source in sources_of(self._session.db, user)] if sources is None else sources
        with self._changed:
            if sources:
                task = self._scans.setdefault(user.id, _Task(user))
                task.sources.update(sources)
                task.retry = task.retry or retry
            self._changed.notify_all()

    def analyse(self, user: User) -> None:
        """Ask for the deep pass over what a user has."""
        with self._changed:
            if not self._quick:
                self._analyses.setdefault(user.id, _Task(user))
            self._changed.notify_all()

    def pause(self, paused: bool) -> None:
        with self._changed:
            self._paused = paused
            self._changed.notify_all()

    def _work(self) -> None:
        while not self._stopping:
            total = Report()
            for task in iter(self._next, None):
                total.extend(self._fulfil(task))
            if not self._stopping:
                self._finished(total)
            with self._changed:
                self._changed.wait_for(lambda: self._scans or self._analyses or self._stopping)

    def _next(self) -> _Task | None:
        with self._changed:
            tasks = self._scans or self._analyses
            if self._stopping or not tasks:
                return None
            task = tasks.pop(next(iter(tasks)))
            self._note(task.user, Progress("Starting"))
            return task

    def _fulfil(self, task: _Task) -> Report:
        try:
            report = self._run(task)
        except _Stopped:
            report = Report()
            self.analyse(task.user)
        except Exception as error:  # the server goes on, and so must this thread
            if not isinstance(error, HumlensError):
                logging.getLogger(__name__).exception("Indexing failed")
            report = Report(notes=[f"Indexing stopped: {error}"])
        with self._changed:
            earlier = [] if task.sources else self._activities[task.user.id].notes
            notes = earlier + report.notes + report.skipped_note()
            self._activities[task.user.id] = Activity(notes=list(dict.fromkeys(notes)))
            if task.sources:
                self.analyse(task.user)
        return report

    def _run(self, task: _Task) -> Report:
        session, began = self._session.for_visitor(task.user), time.monotonic()
        with self._display() as show:

            def watch(now: Progress) -> None:
                show(now)
                with self._changed:
                    self._note(task.user, now)
                    self._changed.wait_for(lambda: not self._paused or self._stopping)
                overdue = self._scans and now.stage == "Analysing" and time.monotonic() - began > _ANALYSIS_TURN_SECONDS
                if self._stopping or overdue:
                    raise _Stopped

            if not task.sources:
                return scans.analyse(session, jobs=self._jobs, watcher=watch)
            return scans.scan(session, quick=True, retry=task.retry, only=task.sources, jobs=self._jobs, watcher=watch)

    def _note(self, user: User, now: Progress) -> None:
        before = self._activities.get(user.id, Activity())
        if now.stage != before.stage:
            self._stage_began = time.monotonic()
        left = now.seconds_left(time.monotonic() - self._stage_began)
        self._activities[user.id] = Activity(now.stage, now.done, now.total, left, notes=before.notes)
