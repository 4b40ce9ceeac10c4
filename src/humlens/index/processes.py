"""Worker processes. Each does one job at a time, so a hang or a crash is pinned on exactly one file.

They are fresh interpreters that never import the caller's script, and they end when their parent does.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from humlens.cores import usable_cores
from humlens.errors import HumlensError
from humlens.index.jobs import Failure, Job, Outcome, perform

_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


class Processes:
    """A `Performer` on this machine: one process at low priority for each thread that calls, started on first use."""

    def __init__(self, count: int | None = None) -> None:
        self.width = count or usable_cores()
        self._own = threading.local()
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._processes:
            process.kill()
        for process in self._processes:
            _reap(process)

    def perform(self, job: Job) -> Outcome | Failure:
        """A crash gets a second try in a new process, since something other than the file may have caused it."""
        for _ in range(2):
            process, hung = self._process(), threading.Event()
            assert process.stdin and process.stdout
            timer = threading.Timer(job.seconds, _give_up, (process, hung))
            timer.start()
            try:
                pickle.dump(job, process.stdin)
                process.stdin.flush()
                result: Outcome | Failure = pickle.load(process.stdout)
                return result
            except (OSError, ValueError, EOFError, pickle.UnpicklingError):
                _reap(process)
            finally:
                timer.cancel()
            if hung.is_set():
                return Failure(f"its decoder hung for {job.seconds:.0f} seconds")
        return Failure(f"its decoder crashed (exit status {process.returncode})")

    def _process(self) -> subprocess.Popen[bytes]:
        process: subprocess.Popen[bytes] | None = getattr(self._own, "process", None)
        if process and process.poll() is None:
            return process
        with self._lock:
            if self._closed:
                raise HumlensError("Indexing was stopped.")
            process = self._own.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
            )
            self._processes.append(process)
        assert process.stdout
        if not process.stdout.read(1):  # no file is to blame for this
            raise HumlensError("A worker process could not start. Installing Humlens again may help.")
        return process


def _give_up(process: subprocess.Popen[bytes], hung: threading.Event) -> None:
    hung.set()
    process.kill()


def _reap(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _serve() -> None:
    """A worker's life. Decoders' chatter goes nowhere, so it cannot garble the results or the progress bar."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    import humlens.media.subject  # noqa: F401  # a broken installation must fail here, not on each file

    results = os.fdopen(os.dup(1), "wb")
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    with suppress(EOFError, BrokenPipeError):
        results.write(b"\0")
        while True:
            results.flush()
            pickle.dump(perform(pickle.load(sys.stdin.buffer)), results)


if __name__ == "__main__":
    _serve()
