"""Fetching a published model, verifying it, and keeping what is built from it in the user's cache."""

import hashlib
import os
import pkgutil
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from humlens.cores import cache_folder, gpu_wanted
from humlens.errors import UnavailableError
from humlens.progress import Progress, Watcher, unwatched


@dataclass(frozen=True, eq=False)
class Model:
    """Vectors of different models cannot be compared, so only the very `files` are accepted.

    Attributes:
        name: Its folder in the cache. A new name has it built again.
        purpose: Completes "the model for".
        without: A sentence that says what a user misses while it is not there.
        repository: Where it is on huggingface.co.
        size: Of the download, in words.
        files: The SHA-256 of each file, by its name.
        variable: The environment variable that names a folder with those files, to use instead of a download.
        builder: `module:function` that fills a folder from the published one. Without it the files are copied.
        gpu_suffix: Added to `name` if a GPU needs a build of its own.
    """

    name: str
    purpose: str
    without: str
    repository: str
    size: str
    files: Mapping[str, str]
    variable: str
    builder: str | None = None
    gpu_suffix: str = ""

    @property
    def folder(self) -> Path:
        """It exists only once it is complete."""
        return cache_folder() / (self.name + self.gpu_suffix if gpu_wanted() else self.name)

    def is_ready(self) -> bool:
        return self.folder.is_dir()

    def prepare(self, source: str | os.PathLike[str] | None = None, *, watcher: Watcher = unwatched) -> Path:
        """Build the model once, from the files in `source`, in its variable's folder, or on the hub."""
        folder = self.folder
        if folder.is_dir():
            return folder
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                partial = Path(f"{folder}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                self._build(partial, source, watcher)
                partial.rename(folder)
        return folder

    def _build(self, folder: Path, source: str | os.PathLike[str] | None, watcher: Watcher) -> None:
        """Make the folder once the files are at hand, and fill it."""
        source = source or os.environ.get(self.variable)
        published = Path(source) if source else self._download(watcher)
        watcher(Progress("Preparing the model"))
        self._verify(published)
        folder.mkdir()
        if self.builder:
            pkgutil.resolve_name(self.builder)(published, folder)
        else:
            for name in self.files:
                shutil.copyfile(published / name, folder / name)

    def _download(self, watcher: Watcher) -> Path:
        from huggingface_hub import snapshot_download
        from tqdm import tqdm

        stage = f"Downloading the model ({self.size}, once)"

        class Reporter(tqdm):  # type: ignore[misc]
            def __init__(self, *arguments: object, **options: object) -> None:
                self.counts_bytes = options.get("unit") == "B"
                options.pop("name", None)
                super().__init__(*arguments, **options | {"disable": False, "leave": False})

            def display(self, *arguments: object, **options: object) -> None:
                if self.counts_bytes and self.total:
                    watcher(Progress(stage, int(self.n) >> 20, int(self.total) >> 20))

        watcher(Progress(stage))
        try:
            return Path(snapshot_download(self.repository, allow_patterns=list(self.files), tqdm_class=Reporter))
        except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
            raise UnavailableError(
                f"The model could not be downloaded ({type(error).__name__}). Run 'humlens model' when on line, or "
                f"'humlens model FOLDER' with {' and '.join(self.files)} from huggingface.co/{self.repository}."
            ) from error

    def _verify(self, published: Path) -> None:
        for name, expected in self.files.items():
            if not (published / name).is_file():
                raise UnavailableError(f"{published} lacks {name}. Get it from huggingface.co/{self.repository}.")
            with (published / name).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                    raise UnavailableError(
                        f"{published / name} is not the file of {self.repository}. Download it again."
                    )
