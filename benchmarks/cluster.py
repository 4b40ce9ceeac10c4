"""What a Dask cluster costs for each file, and how many workers one catalogue can feed.

python benchmarks/cluster.py PHOTOS

The cluster runs on this machine, so the figures are CPU seconds of the coordinator and the scheduler, which are the
parts that more workers do not relieve.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from distributed import Client
from indexing import write_photos

from humlens import Library
from humlens.index.cluster import Cluster

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
COUNT = 200


def cpu(process: subprocess.Popen, *, children: bool = False) -> float:
    found = psutil.Process(process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (found.children(recursive=True) if children else [found]))


def measure(folder: Path, address: str, scheduler: subprocess.Popen, worker: subprocess.Popen, sent: bool) -> None:
    def clocks() -> list[float]:
        return [time.process_time(), cpu(scheduler), cpu(worker), cpu(worker, children=True)]

    Cluster.sends_files = sent
    with Library(folder / f"library {sent}") as library:
        before = clocks()
        library.add(folder / "photos", cluster=address)
        coordinator, scheduling, dask, analysis = (
            1000 * (b - a) / COUNT for a, b in zip(before, clocks(), strict=True)
        )
    print(
        f"files {'sent' if sent else 'shared'}: CPU ms for each photo, both passes: coordinator {coordinator:.1f}, "
        f"scheduler {scheduling:.1f}, Dask worker {dask:.1f}, analysis {analysis:.0f}; "
        f"feeds about {(analysis + dask) / max(coordinator, scheduling):.0f} cores"
    )


def main(samples: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "photos").mkdir()
        write_photos(sorted(Path(samples).rglob("*.jpg")), Path(name) / "photos", COUNT)
        dask, file = [sys.executable, "-m", "dask"], f"{name}/scheduler.json"
        scheduler, worker = (
            subprocess.Popen([*dask, *words, *LOOPBACK, "--scheduler-file", file], stderr=subprocess.DEVNULL)
            for words in (["scheduler", "--port", "0"], ["worker", "--nthreads", "2", "--no-nanny"])
        )
        try:
            with Client(scheduler_file=file) as client:
                client.wait_for_workers(1)
                address = client.scheduler.address
            for sent in (False, True):
                measure(Path(name), address, scheduler, worker, sent)
        finally:
            for process in (worker, scheduler):
                process.terminate()
                process.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
