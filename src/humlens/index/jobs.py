"""The work on one file, as it crosses to a worker process and back."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue.documents import pack
from humlens.catalogue.features import Feature
from humlens.devices import connect
from humlens.devices.addresses import Address
from humlens.devices.device import AwayError, Device, hash_of
from humlens.devices.local import pinned, under
from humlens.errors import MediaError, NoPictureError, UnavailableError
from humlens.media.metadata import Metadata, Original
from humlens.media.tracks import is_cover_of
from humlens.text import readable

if TYPE_CHECKING:
    from PIL import Image

    from humlens.media.subject import Subject

PATIENCE_SECONDS = 120

_idle: dict[Address, list[Device]] = {}  # connections wait here for the next job


@dataclass(frozen=True)
class Job:
    """Run `analysers` on a file, and if `read` is set, first take its hash, metadata and thumbnail.

    A file whose hash is among `known_hashes` has only moved, and is not decoded. With a `server`, the paths lie below
    its root, and `staged` fetches them. `former_size` is that of the file that was last at this path.
    `folder_name` is that of the folder in which the scan found it. A clip that `borrows` its picture's `record` is
    discarded with that, and takes nothing else from it.
    """

    path: Path
    size: int
    modified: int
    analysers: tuple[Analyser, ...]
    read: bool = False
    sidecars: tuple[Path, ...] = ()
    cover: Path | None = None
    record: Path | None = None
    album: Path | None = None
    borrows: bool = False
    folder_name: str = ""
    known_hashes: frozenset[bytes] = frozenset()
    former_size: int | None = None
    duration: float = 0
    server: Address | None = None

    @property
    def files(self) -> list[Path]:
        return [self.path, *self.sidecars, *filter(None, (self.cover, self.record, self.album))]

    @property
    def seconds(self) -> float:
        """How long the job may take before its decoder counts as hung: enough for a slow disk and processor."""
        return PATIENCE_SECONDS + self.size / (5e4 if self.server else 1e6) + self.duration


@dataclass(frozen=True)
class Described:
    """Metadata with every tag behind it, packed."""

    metadata: Metadata
    original: bytes


@dataclass(frozen=True)
class Outcome:
    """`start_hash` is the hash of the file's first `Job.former_size` bytes, if it has more than those.

    `exported` is what its JSON files say. If they say that it is `discarded`, nothing else is read.
    """

    file_hash: bytes = b""
    start_hash: bytes | None = None
    content_hash: bytes = b""
    embedded: Described | None = None
    sidecar: Described | None = None
    thumbnail: bytes | None = None
    features: list[Feature] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    exported: Metadata | None = None
    discarded: bool = False

    @property
    def has_position(self) -> bool:
        described = (one.metadata for one in (self.embedded, self.sidecar) if one)
        return any(metadata and metadata.gps for metadata in (*described, self.exported))


@dataclass(frozen=True)
class Failure:
    """Why a job gave nothing. A `passing` cause, such as an unplugged disk, is worth another try next time.

    `away` says that the file's whole server has failed.
    """

    reason: str
    passing: bool = False
    away: bool = False


def perform(job: Job) -> Outcome | Failure:
    """Do a job. Whatever a decoder raises becomes a failure of that one file."""
    try:
        if job.server:
            with staged(job) as here:
                return perform(here)
        with unchanged(job) as held:
            outcome = _read(held) if job.read else Outcome(features=_analyse(held))
        detour = str(held.path).removesuffix(str(job.path))
        return replace(outcome, notes=[note.replace(detour, "") for note in outcome.notes])
    except Exception as error:
        return failure_of(job, error)


@contextmanager
def unchanged(job: Job) -> Iterator[Job]:
    """The job on its files as they are now: none may be a link, and the file must stay the one that was listed."""
    try:
        with pinned(job.path, optional=job.files[1:]) as folder:
            yield replace(
                job,
                path=under(folder, job.path),
                sidecars=tuple(under(folder, sidecar) for sidecar in job.sidecars),
                cover=job.cover and under(folder, job.cover),
                record=job.record and under(folder, job.record),
                album=job.album and under(folder, job.album),
            )
    finally:
        stat = job.path.stat()
        if (stat.st_size, stat.st_mtime_ns) != (job.size, job.modified):
            raise UnavailableError("the file changed while it was being read")


def failure_of(job: Job, error: Exception) -> Failure:
    if isinstance(error, OSError):
        passing = bool(error.errno or job.server)
        return Failure(error.strerror or _reason(error), passing=passing, away=isinstance(error, AwayError))
    return Failure(_reason(error), passing=isinstance(error, UnavailableError | MemoryError))


def _reason(error: Exception) -> str:
    ours = isinstance(error, MediaError | UnavailableError)
    return readable(str(error) if ours else f"{type(error).__name__}: {error}")


def _read(job: Job) -> Outcome:
    from humlens.media.exports import DiscardedError, read_exported
    from humlens.media.pictures import WORKING_PIXELS, from_bytes, to_jpeg
    from humlens.media.readers import read

    notes: list[str] = []
    try:
        if job.borrows:
            read_exported(job.record, None, job.folder_name, [])
        exported = read_exported(None if job.borrows else job.record, job.album, job.folder_name, notes)
    except DiscardedError:
        return Outcome(discarded=True)
    file_hash = hash_of(job.path)
    outcome = Outcome(
        file_hash, _start_hash(job), sidecar=_sidecars(job.sidecars, notes), notes=notes, exported=exported
    )
    if file_hash in job.known_hashes:
        return outcome
    reading = read(job.path)
    image = reading.image
    if not image and job.cover and is_cover_of(job.cover.name, job.path.name, reading.metadata):
        cover = from_bytes(job.cover.read_bytes(), pixels=WORKING_PIXELS)
        image = cover.image if cover else None
    return replace(
        outcome,
        content_hash=reading.content_hash,
        embedded=Described(reading.metadata, pack(reading.original)),
        thumbnail=to_jpeg(image) if image else None,
        features=_analyse(job, reading.image),
    )


def _start_hash(job: Job) -> bytes | None:
    if not job.former_size or job.former_size >= job.size:
        return None
    digest = hashlib.sha256()
    with job.path.open("rb") as file:
        while chunk := file.read(min(job.former_size - file.tell(), 1 << 20)):
            digest.update(chunk)
    return digest.digest()


def _sidecars(paths: tuple[Path, ...], notes: list[str]) -> Described | None:
    if not paths:
        return None
    from humlens.media.photo_metadata import interpret, sidecar_tags

    metadata = Metadata()
    original: Original = {}
    for path in paths:
        try:
            tags = sidecar_tags(path)
        except (MediaError, OSError) as error:
            notes.append(f"The sidecar {path} is not read: {error}.")
        else:
            metadata, original = metadata.overlaid(interpret(tags)), original | tags
    return Described(metadata, pack(original)) if original else None


def _analyse(job: Job, image: "Image.Image | None" = None) -> list[Feature]:
    from humlens.media.subject import Subject

    with Subject(job.path, image, detailed=any(analyser.detailed for analyser in job.analysers)) as subject:
        return [_feature(analyser, subject) for analyser in job.analysers]


def _feature(analyser: Analyser, subject: "Subject") -> Feature:
    try:
        found = analyser.run(subject)
        return Feature(analyser.name, analyser.version, found.data, segments=found.segments)
    except NoPictureError:
        return Feature(analyser.name, analyser.version)
    except (OSError, UnavailableError, MemoryError):
        raise
    except Exception as error:
        return Feature(analyser.name, analyser.version, error=_reason(error))


@contextmanager
def staged(job: Job) -> Iterator[Job]:
    """The same job, on copies in a temporary folder."""
    assert job.server
    with tempfile.TemporaryDirectory(prefix="humlens-") as name:
        folder = Path(name).resolve()
        try:
            _fetch(job, folder, _idle.setdefault(job.server, []))
        except AwayError:  # a connection that has waited may have been closed
            _fetch(job, folder, _idle[job.server], fresh=True)
        yield in_folder(job, folder)


def in_folder(job: Job, folder: Path) -> Job:
    """The same job, on copies of its files that lie in one folder."""
    copy = folder / job.path.name
    return replace(
        job,
        server=None,
        path=copy,
        modified=copy.stat().st_mtime_ns,
        sidecars=tuple(folder / sidecar.name for sidecar in job.sidecars),
        cover=job.cover and folder / job.cover.name,
        record=job.record and folder / job.record.name,
        album=job.album and folder / job.album.name,
    )


def _fetch(job: Job, folder: Path, idle: list[Device], *, fresh: bool = False) -> None:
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
