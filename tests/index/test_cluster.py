"""Indexing on a real Dask scheduler and real worker processes, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from harness import bag, names, photo, recording, xmp

from humlens import Library
from humlens.errors import UnavailableError
from humlens.index import cluster as clusters
from humlens.index.jobs import Job, Outcome

WORKER = [
    "--nthreads",
    "1",
    "--no-nanny",
    "--no-dashboard",
    "--host",
    "127.0.0.1",
    "--dashboard-address",
    "127.0.0.1:0",
]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler's `address`, and `start_worker()`. One worker runs already."""
    folder, started = tmp_path_factory.mktemp("dask"), []

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, "--scheduler-file", folder / "scheduler.json"]
        started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True))
        return started[-1]

    class Dask:
        start_worker = staticmethod(lambda: start("worker", *WORKER))

    try:
        scheduler = start("scheduler", "--host", "127.0.0.1", "--port", "0", "--no-dashboard", *WORKER[-2:])
        Dask.start_worker()
        while not hasattr(Dask, "address"):
            assert scheduler.poll() is None
            time.sleep(0.1)
            with suppress(OSError, ValueError):
                Dask.address = json.loads((folder / "scheduler.json").read_text())["address"]
        yield Dask
    finally:
        for process in started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def contents(library):
    rows = library.session.db.all(
        "SELECT name, analyser, data, merged, jpeg FROM documents d JOIN descriptions s ON s.document = n "
        "LEFT JOIN features f ON f.document = n LEFT JOIN thumbnails t ON t.document = n ORDER BY 1, 2"
    )
    return [tuple(row) for row in rows]


@pytest.mark.parametrize("sent", [False, True])
@pytest.mark.slow
def test_a_cluster_stores_what_one_machine_does(dask, library, media, tmp_path, monkeypatch, model, sent):
    photo(media / "a.jpg", 1)
    (media / "a.xmp").write_bytes(xmp(bag("dc:subject", "sidecar")))
    recording(media / "album" / "01.flac")
    photo(media / "album" / "cover.jpg", 2)
    (media / "cut.jpg").write_bytes(b"\xff\xd8")
    if sent:  # the workers are asked about a path that they do not have, as on a machine without the files
        ask = clusters.Cluster._ask
        elsewhere = lambda job: clusters.replace(job, path=tmp_path / "not mounted" / job.path.name)  # noqa: E731
        monkeypatch.setattr(clusters.Cluster, "_ask", lambda self, job, files: ask(self, elsewhere(job), files))
    assert names(library.add(media, cluster=dask.address).failures) == ["cut.jpg"]
    with Library(tmp_path / "alone") as alone:
        alone.add(media)
        assert contents(library) == contents(alone)
    assert library.find("tag:sidecar")


def test_a_worker_killed_midway_loses_no_file(dask, library, media):
    from distributed import Client

    for seed in range(300):
        photo(media / f"{seed}.jpg", seed, size=(64, 48))
    doomed = dask.start_worker()
    with Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)

    def kill(progress):
        if 0 < progress.done < 300 and doomed.poll() is None:
            os.killpg(doomed.pid, signal.SIGKILL)

    report = library.add(media, quick=True, cluster=dask.address, watcher=kill)
    assert (doomed.poll(), report.added, report.failures) == (-signal.SIGKILL, 300, [])


def test_a_worker_with_another_version_of_an_analyser_is_refused(dask, media):
    from humlens.analysers.fingerprint import ANALYSER

    stat = photo(media / "a.jpg", 1).stat()
    with closing(clusters.Cluster(dask.address)) as cluster:
        job = Job(media / "a.jpg", stat.st_size, stat.st_mtime_ns, (ANALYSER,))
        assert isinstance(cluster.perform(job), Outcome)
        with pytest.raises(UnavailableError, match="another version"):
            cluster.perform(clusters.replace(job, analysers=(clusters.replace(ANALYSER, version=99),)))


@pytest.mark.slow
def test_a_scheduler_that_is_not_there_is_named(cli, media):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = cli("add", media, "--cluster", address)
    assert (done.returncode, address in done.stderr, "Traceback" in done.stderr) == (3, True, False)
