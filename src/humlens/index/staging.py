"""Bringing a job's files from their server to the machine that works on them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.devices import connect
from humlens.devices.addresses import Address
from humlens.devices.device import AwayError, Device
from humlens.errors import UnavailableError

if TYPE_CHECKING:
    from humlens.index.jobs import Job

_idle: dict[Address, list[Device]] = {}  # connections wait here for the next job


@contextmanager
def staged(job: "Job") -> Iterator["Job"]:
    """The same job, on copies in a temporary folder."""
    assert job.server
    with tempfile.TemporaryDirectory(prefix="humlens-") as name:
        folder = Path(name).resolve()
        try:
            _fetch(job, folder, _idle.setdefault(job.server, []))
        except AwayError:  # a connection that has waited may have been closed
            _fetch(job, folder, _idle[job.server], fresh=True)
        yield in_folder(job, folder)


def in_folder(job: "Job", folder: Path) -> "Job":
    """The same job, on copies of its files that lie in one folder."""
    copy = folder / job.path.name
    return replace(
        job,
        server=None,
        path=copy,
        modified=copy.stat().st_mtime_ns,
        sidecars=tuple(folder / sidecar.name for sidecar in job.sidecars),
        cover=job.cover and folder / job.cover.name,
    )


def _fetch(job: "Job", folder: Path, idle: list[Device], *, fresh: bool = False) -> None:
    assert job.server
    device = None
    with suppress(IndexError):
        device = None if fresh else idle.pop()
    device = device or connect(job.server)
    try:
        for path in job.files:
            device.fetch(path.as_posix(), folder / path.name)
        now = device.stat(job.path.as_posix())
    except BaseException:
        device.close()
        raise
    idle.append(device)
    if (now.size, now.modified) != (job.size, job.modified):
        raise UnavailableError("the file changed while it was being read")
