"""Feeding the jobs of a scan to processes on this machine, or to a cluster."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Protocol, TypeVar

from humlens.errors import UnavailableError
from humlens.index.jobs import Failure, Job, Outcome
from humlens.index.processes import Processes

Key = TypeVar("Key")

_BEAT_SECONDS = 0.25


class Performer(Protocol):
    """Something that does jobs elsewhere, for up to `width` threads at once."""

    width: int

    def perform(self, job: Job) -> Outcome | Failure: ...

    def close(self) -> None:
        """Abandon what is unfinished."""


class Workers:
    """Feeds jobs to `count` processes on this machine, or to the Dask cluster at an address."""

    def __init__(self, count: int | None = None, cluster: str | None = None) -> None:
        self._performer: Performer = Processes(count) if cluster is None else _connect(cluster)
        self._threads = ThreadPoolExecutor(self._performer.width)

    def run(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[list[tuple[Key, Outcome | Failure]]]:
        """Take jobs as they are needed. Several times a second, yield those that are done, even if none is."""
        waiting, queue = iter(jobs), 32 * self._performer.width
        running: dict[Future[Outcome | Failure], Key] = {}
        while True:
            for key, job in islice(waiting, queue - len(running)):
                running[self._threads.submit(self._performer.perform, job)] = key
            if not running:
                return
            # Waking when half the queue is done keeps every worker fed, and the results come in batches.
            wait(list(running)[: queue // 2], _BEAT_SECONDS)
            yield [(running.pop(future), future.result()) for future in list(running) if future.done()]

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._performer.close()
        self._threads.shutdown()


def _connect(cluster: str) -> Performer:
    try:
        from humlens.index.cluster import Cluster
    except ModuleNotFoundError as error:
        raise UnavailableError("A cluster needs Dask. Install Humlens with the extra 'cluster'.") from error
    return Cluster(cluster)
