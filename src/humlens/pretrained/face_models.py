"""The two networks for faces. Unlike other models they lie in two repositories, and users may bring their own."""

import hashlib
import os
import pkgutil
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from humlens.cores import cache_folder
from humlens.errors import UnavailableError
from humlens.pretrained.model import Model
from humlens.progress import Watcher, unwatched

DETECTOR, RECOGNISER = "detector.onnx", "recogniser.onnx"


@dataclass(frozen=True, eq=False)
class FaceModels(Model):
    """The `files` are the detector and the recogniser, one in each of the `repositories`.

    The folder in `variable` may hold any other two of their kind.
    """

    repositories: tuple[str, ...] = ()

    @property
    def parts(self) -> list[Model]:
        """Each file as a download of its own."""
        pairs = zip(self.repositories, self.files.items(), strict=True)
        return [replace(self, repository=repository, files=dict([file])) for repository, file in pairs]

    @property
    def own_files(self) -> list[Path]:
        folder = os.environ.get(self.variable)
        return [Path(folder).expanduser() / name for name in (DETECTOR, RECOGNISER)] if folder else []

    def fingerprint(self) -> str:
        """A hash of both files, which every vector carries. It is empty while the user's own cannot be read."""
        try:
            own = [_hash_of(path, path.stat().st_size, path.stat().st_mtime_ns) for path in self.own_files]
        except OSError:
            return ""
        return hashlib.sha256(" ".join(own or self.files.values()).encode()).hexdigest()[:16]

    @property
    def folder(self) -> Path:
        return cache_folder() / f"{self.name}-{self.fingerprint()}"

    @property
    def advice(self) -> str:
        """What is missing, and how to get it."""
        if lacking := [path for path in self.own_files if not os.access(path, os.R_OK) or path.is_dir()]:
            names = " and ".join(path.name for path in lacking)
            return f"The folder in {self.variable} lacks {names}. Add what is missing, or unset the variable."
        if self.own_files:
            return f"Run 'humlens model' to prepare the files in {self.variable}."
        published = " and ".join(f"{name} from huggingface.co/{p.repository}" for p in self.parts for name in p.files)
        return f"Run 'humlens model' when on line ({self.size}), or 'humlens model FOLDER' with {published}."

    def prepare(self, source: str | os.PathLike[str] | None = None, *, watcher: Watcher = unwatched) -> Path:
        """From the user's own files if there are any, else from the published ones in `source` or on the hub."""
        if not self.fingerprint():
            raise UnavailableError(self.advice)
        return super().prepare(source, watcher=watcher)

    def _build(self, folder: Path, source: str | os.PathLike[str] | None, watcher: Watcher) -> None:
        files = self.own_files or [self._published(part, source, watcher) for part in self.parts]
        folder.mkdir()
        assert self.builder
        pkgutil.resolve_name(self.builder)(*files, folder)

    def _published(self, part: Model, source: str | os.PathLike[str] | None, watcher: Watcher) -> Path:
        try:
            folder = Path(source) if source else part._download(watcher)
        except UnavailableError as error:
            cause = type(error.__cause__).__name__
            raise UnavailableError(f"Their models could not be downloaded ({cause}). {self.advice}") from error
        part._verify(folder)
        (name,) = part.files
        return folder / name


@lru_cache(8)
def _hash_of(path: Path, size: int, modified: int) -> str:
    """The size and the time only tell the cache when the file has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
