"""SPARQL queries, each run in a process that holds one user's graph and is killed when it passes a limit."""

import pickle
import queue
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from humlens import limits
from humlens.errors import UnavailableError, UsageError
from humlens.model.statements import Answer
from humlens.model.users import User
from humlens.text import readable

RESULT_FORMATS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
GRAPH_FORMATS = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "rdfxml": "application/rdf+xml",
    "jsonld": "application/ld+json",
}
LOADING, RUNNING = "loading", "running"

_GRAPHS = 2
_IDLE_SECONDS = 600
_LOADING_SECONDS = 900


class _Worker:
    def __init__(self, folder: Path, user: User) -> None:
        command = [sys.executable, "-P", "-m", f"{__package__}.worker"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.stop = weakref.finalize(self, _end, self.process)
        self._messages: queue.Queue[Any] = queue.Queue()
        threading.Thread(target=_relay, args=(self.process, self._messages), daemon=True).start()
        self._send((folder, user))

    def _send(self, message: object) -> None:
        assert self.process.stdin
        with suppress(OSError):  # `_relay` reports that it has ended
            self.process.stdin.write(pickle.dumps(message))
            self.process.stdin.flush()

    def ask(self, query: str, formats: Sequence[str], seconds: float) -> Answer | Exception:
        """A query's own error is returned, and one that ends the process is raised."""
        self._send((query, list(formats)))
        message = self._await(seconds + 5, limits.SPARQL_BYTES)  # the process may still be starting
        if message == LOADING and (message := self._await(_LOADING_SECONDS, limits.GRAPH_BYTES)) == RUNNING:
            message = self._await(seconds, limits.SPARQL_BYTES)
        assert isinstance(message, Answer | Exception)
        return message

    def _await(self, seconds: float, growth: int) -> Any:
        deadline, most = time.monotonic() + seconds, self._memory() + growth
        while True:
            with suppress(queue.Empty):
                if (message := self._messages.get(timeout=0.05)) is None:
                    raise UsageError("The query is too deeply nested or too large for the SPARQL engine.")
                return message
            if time.monotonic() > deadline:
                raise UsageError("The query passed its time limit and was stopped. Narrow it, or add a LIMIT.")
            if self._memory() > most:
                raise UsageError(
                    f"The query needed over {growth >> 20:,} MB of memory and was stopped. Name the properties "
                    "that it matches, or add a LIMIT."
                )

    def _memory(self) -> int:
        import psutil

        with suppress(psutil.Error):
            return int(psutil.Process(self.process.pid).memory_info().rss)
        return 0


def _relay(process: "subprocess.Popen[bytes]", messages: "queue.Queue[Any]") -> None:
    assert process.stdout
    with process.stdout, suppress(EOFError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(process.stdout))
    messages.put(None)


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()


class Graphs:
    """The graphs of the users who asked last. At most two are kept, and an idle one is dropped."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: dict[int, _Worker] = {}
        self._busy: set[int] = set()
        self._turn = threading.Condition()
        self._timer: threading.Timer | None = None

    def ask(self, user: User, query: str, formats: Sequence[str], seconds: float) -> Answer:
        if len(query) > limits.SPARQL_CHARACTERS:
            raise UsageError(f"A SPARQL query may have at most {limits.SPARQL_CHARACTERS:,} characters.")
        with self._turn:
            if not self._turn.wait_for(
                lambda: user.id not in self._busy and len(self._busy) < _GRAPHS, 4 * limits.SPARQL_SECONDS
            ):
                raise UnavailableError("Other SPARQL queries are still running. Try again later.")
            self._busy.add(user.id)
            worker = self._waiting.pop(user.id, None)
            while len(self._waiting) + len(self._busy) > _GRAPHS:
                self._waiting.pop(next(iter(self._waiting))).stop()
        answer = None
        try:
            if not worker or worker.process.poll() is not None:
                worker = _Worker(self._folder, user)
            answer = worker.ask(readable(query).removeprefix("\ufeff"), formats, seconds)
        finally:
            self._hand_back(user, worker, sound=answer is not None)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _hand_back(self, user: User, worker: _Worker | None, *, sound: bool) -> None:
        with self._turn:
            if worker and sound:
                self._waiting[user.id] = worker
                timer = threading.Timer(_IDLE_SECONDS, _drop_idle, [weakref.ref(self)])
                timer.daemon = True
                timer.start()
                if self._timer:
                    self._timer.cancel()
                self._timer = timer
            elif worker:
                worker.stop()
            self._busy.remove(user.id)
            self._turn.notify_all()

    def close(self) -> None:
        with self._turn:
            while self._waiting:
                self._waiting.popitem()[1].stop()


def _drop_idle(reference: "weakref.ref[Graphs]") -> None:
    if graphs := reference():
        graphs.close()
