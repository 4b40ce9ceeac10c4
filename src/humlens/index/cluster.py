"""Jobs on a Dask cluster. Each Dask thread hands them to a worker process of its own, just as one machine does."""

import tempfile
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from distributed import Client, KilledWorker

from humlens.analysers import all_analysers
from humlens.errors import HumlensError, UnavailableError
from humlens.index.jobs import Failure, Job, Outcome, failure_of, in_folder, staged, unchanged
from humlens.index.processes import Processes

_WAIT_FOR_WORKERS_SECONDS = 30
_JOBS_FOR_A_THREAD = 4  # so that a worker's next job is there before it ends this one
_MOST_JOBS = 256
_LARGE_BYTES = 16 << 20  # few files above this are in memory at once
_LARGEST_BYTES = 512 << 20  # files above this are analysed here rather than sent


@dataclass(frozen=True)
class _Unseen:
    """A worker's answer when the file is not at the same path on its machine."""


class Cluster:
    """A `Performer` on other machines. Files that they cannot see are sent along; logins to servers never are."""

    sends_files = False  # until a worker has failed to find one

    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise UnavailableError(
                f"No Dask scheduler answers at {address}. Start one with 'dask scheduler'."
            ) from error
        self._here = Processes()
        self._few = threading.Semaphore(2)
        self._closed = False
        try:
            self.width = min(_JOBS_FOR_A_THREAD * self._threads(), _MOST_JOBS)
        except BaseException:
            self.close()
            raise

    def perform(self, job: Job) -> Outcome | Failure:
        if not (job.server or self.sends_files):
            result = self._ask(job, None)
            if not isinstance(result, _Unseen):
                return result
            self.sends_files = True
        with self._few if job.size > _LARGE_BYTES else nullcontext():
            if job.size > _LARGEST_BYTES:
                return self._here.perform(job)
            try:
                with staged(job) if job.server else nullcontext(job) as here, unchanged(here) as held:
                    files = {path.name: path.read_bytes() for path in held.files}
            except (OSError, UnavailableError) as error:
                return failure_of(job, error)
            result = self._ask(replace(job, server=None), files)
        assert not isinstance(result, _Unseen)
        return result

    def close(self) -> None:
        self._closed = True
        self._here.close()
        self._client.close()  # type: ignore[no-untyped-call]

    def _ask(self, job: Job, files: dict[str, bytes] | None) -> Outcome | Failure | _Unseen:
        """Dask gives the job to another worker if its own dies."""
        future = self._client.submit(_Task(job, files), pure=False)
        while not self._closed:
            try:
                result: Outcome | Failure | _Unseen = future.result(timeout=2)
                return result
            except TimeoutError:
                self._threads()
            except KilledWorker:
                return Failure("several of the cluster's workers died while they had it", passing=True)
            except HumlensError:
                raise
            except Exception as error:
                raise UnavailableError(
                    f"The cluster at {self._address} failed: {error!r}. Its scheduler and workers need this version "
                    "of Humlens. What was done so far is stored."
                ) from error
        raise HumlensError("Indexing was stopped.")

    def _threads(self) -> int:
        """How many jobs the cluster does at once. A cluster without workers is waited for, but not for ever."""
        deadline = time.monotonic() + _WAIT_FOR_WORKERS_SECONDS
        while not self._closed and time.monotonic() < deadline:
            try:
                if threads := sum(self._client.nthreads().values()):  # type: ignore[no-untyped-call]
                    return int(threads)
            except (OSError, AttributeError) as error:
                raise UnavailableError(f"The Dask scheduler at {self._address} is gone.") from error
            time.sleep(0.25)
        raise UnavailableError(f"The cluster at {self._address} has no workers. Start some with 'dask worker'.")


@cache
def _processes() -> Processes:
    return Processes()


@dataclass(frozen=True)
class _Task:
    """Runs on a Dask worker."""

    job: Job
    files: dict[str, bytes] | None = field(repr=False)  # Dask names a task by its text

    def __call__(self) -> Outcome | Failure | _Unseen:
        job = self.job
        versions = {analyser.name: analyser.version for analyser in all_analysers()}
        if any(versions.get(analyser.name, analyser.version) != analyser.version for analyser in job.analysers):
            raise UnavailableError("A worker of the cluster runs another version of Humlens. Install this one there.")
        if self.files is None:
            try:
                with unchanged(job):
                    seen = all(path.is_file() for path in job.files)
            except (OSError, UnavailableError):
                seen = False
            return _processes().perform(job) if seen else _Unseen()
        with tempfile.TemporaryDirectory(prefix="humlens-") as name:
            for file, data in self.files.items():
                Path(name, file).write_bytes(data)
            return _processes().perform(in_folder(job, Path(name).resolve()))
