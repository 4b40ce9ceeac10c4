"""Faults at seeded points of each operation: `PYTHONPATH=tests python -m trials.faults FAULT TRIALS [SEED]`.

Each trial is a forked child, so this runs as a program of its own, without threads. A point is a call that reads or
changes a file, an SQL statement, or a stretch within one. The child does a scan's jobs itself; killing real workers
is tested with scanning.
"""

import json
import os
import random
import resource
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import combinations_with_replacement, cycle, islice
from pathlib import Path

from harness import bag, photo, xmp
from trials.operations import OPENINGS, Household, keywords

from humlens import HumlensError, Library
from humlens.devices.device import hash_of
from humlens.index import jobs, workers

_WRITES = {"write", "open", "fsync", "replace", "rename", "link", "unlink", "mkdir", "utime", "chmod"}
_READS = {"read", "readinto"}
_NOBODY = 65534
_ENDINGS = {0: "done", 3: "refused", -signal.SIGKILL: "killed"}


class Inline:
    def __init__(self, *options):
        pass

    def run(self, wanted):
        return ([(key, jobs.perform(job))] for key, job in wanted)

    def close(self):
        pass


def watch(reached):
    """Call `reached` with `write`, `read` or `sql` at each point from now on."""
    connect = sqlite3.connect

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: reached("write" if "COMMIT" in sql else "sql"))
        connection.set_progress_handler(lambda: reached("sql"), 200)
        return connection

    def profile(frame, event, function):
        if event in ("c_call", "c_return") and function.__name__ in _WRITES:
            reached("write")
        elif event == "c_call" and function.__name__ in _READS:
            reached("read")

    sqlite3.connect = watched
    sys.setprofile(profile)


class Child:
    """Does steps in a process of its own, and acknowledges each through a pipe."""

    def __init__(self, home, steps, reached, prepare=lambda: None):
        self._steps, (self._pipe, writer) = steps, os.pipe()
        if pid := os.fork():
            self._pid = pid
            os.close(writer)
            return
        status, seen = 1, Counter()

        def counted(kind):
            seen[kind] += 1
            reached(kind, seen[kind])

        try:
            signal.alarm(120)
            prepare()
            watch(counted)
            with Library(home.folder) as library:
                for step in steps:
                    step.run(library)
                    os.write(writer, b"\n")
            status = 0
        except HumlensError as error:
            status = 3
            print(error, file=sys.stderr)  # which a full disk may refuse too
        except BaseException:
            traceback.print_exc()
        finally:
            sys.setprofile(None)
            os.write(writer, json.dumps(seen).encode())
            os._exit(status)

    def wait(self):
        with os.fdopen(self._pipe) as pipe:
            said = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        assert status in _ENDINGS, "it ended with an error that is not the project's own"
        self.ending, self.acknowledged = _ENDINGS[status], self._steps[: said.count("\n")]
        self.points = json.loads(said.strip() or "{}")
        return self


class Trials:
    """Each fault's method makes one trial of an operation, and says how it ended."""

    def __init__(self, home, seed):
        self.home, self.rng, self._points = home, random.Random(seed), {}
        for operation, steps in home.operations.items():
            home.reset(operation)
            home.finish(steps)  # which loads all that the children need
            home.reset(operation)
            self._points[operation] = Child(home, steps, lambda kind, count: None).wait().points

    def _struck(self, operation, kinds, strike):
        kind = self.rng.choice(kinds)
        point = kind, self.rng.randint(1, self._points[operation][kind])
        print(f"at {point}", file=sys.stderr)
        return Child(self.home, self.home.operations[operation], lambda *now: strike() if now == point else None).wait()

    def _recover(self, steps, *children):
        self.home.verify(steps, [step for child in children for step in child.acknowledged])
        self.home.finish(steps)
        return "+".join(child.ending for child in children)

    def kill(self, operation):
        child = self._struck(operation, ["write", "sql"], lambda: os.kill(os.getpid(), signal.SIGKILL))
        return self._recover(self.home.operations[operation], child)

    def full_disk(self, operation):
        """From the point on, no file can be written past a size. That also cuts a write in two."""
        size = self.rng.choice([0, 300, self.rng.randrange(100_000)])
        child = self._struck(
            operation, ["write", "sql"], lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        )
        return self._recover(self.home.operations[operation], child)

    def read_only(self, operation):
        """The library cannot be written, though the sources can. It is still searched."""
        home = self.home
        home.folder.mkdir(exist_ok=True)
        paths = [home.root, *home.root.rglob("*")]
        for path in paths:
            path.chmod(0o555 if path.is_relative_to(home.folder) else 0o777)
        before = {path: path.read_bytes() for path in paths if path.is_file()}

        def prepare():
            if os.getuid() == 0:
                os.setuid(_NOBODY)
            if operation not in OPENINGS:
                with Library(home.folder) as library:
                    assert len(library.find("ours")) == len(home.ids)
                    assert library.check(hashes=True).problems == []

        child = Child(home, home.operations[operation], lambda kind, count: None, prepare).wait()
        assert {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()} == before
        for path in paths:
            path.chmod(0o777)
        return self._recover(home.operations[operation], child)

    def two_writers(self, *operations):
        """Each dawdles at its own points, so that they overtake each other."""
        children = []
        for operation in operations:
            rng = random.Random(self.rng.random())

            def dawdle(kind, count, rng=rng):
                if kind == "write" and rng.random() < 0.2:
                    time.sleep(0.004)

            children.append(Child(self.home, self.home.operations[operation], dawdle))
        steps = [step for operation in operations for step in self.home.operations[operation]]
        return self._recover(steps, *(child.wait() for child in children))

    def changing_file(self, operation):
        """Another program saves a file at one of the reads. Its work survives, and the next scan catches up."""
        home = self.home
        path = {"add": home.new / "e.jpg", "move": home.disk / "c.jpg"}.get(operation, home.disk / "a.jpg.xmp")
        other = photo(home.root / "other.jpg", 99, (96, 64)).read_bytes()
        saved = other if path.suffix == ".jpg" else xmp(bag("dc:subject", "theirs", "meanwhile"))
        child = self._struck(operation, ["read"], lambda: path.write_bytes(saved))
        assert path.read_bytes() == saved if path.suffix == ".jpg" else "meanwhile" in keywords(path)
        with Library(home.folder) as library:
            assert library.check(hashes=True).problems == []
            assert library.scan(quick=True).failures == library.check(hashes=True).problems == []
            digest = library.session.db.value(
                "SELECT file_hash FROM documents WHERE id = ?",
                library.show(path.with_name(f"{path.name[0]}.jpg"))["id"],
            )
            assert digest == hash_of(path) if path.suffix == ".jpg" else library.find("tag:meanwhile tag:theirs")
            assert len(library.find("tag:ours (is:online or is:offline)")) >= len(home.ids)
        return child.ending


def main(fault, trials, seed=0):
    workers.Workers = Inline
    with tempfile.TemporaryDirectory() as name:
        (base := Path(name).resolve()).chmod(0o755)
        home, endings = Household(base), Counter()
        trial = getattr(Trials(home, int(seed)), fault)
        chosen = [(name,) for name in (("add", "move", "xmp write") if fault == "changing_file" else home.operations)]
        if fault == "two_writers":
            others = [name for name in home.operations if name not in OPENINGS]
            chosen = [*combinations_with_replacement(others, 2), *((name, name) for name in OPENINGS)]
        for operations in islice(cycle(chosen), int(trials)):
            print(*operations, file=sys.stderr)
            home.reset(operations[0])
            endings[f"{'+'.join(operations)}: {trial(*operations)}"] += 1
    print(json.dumps(endings, indent=1, sort_keys=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
