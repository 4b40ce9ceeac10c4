"""Where the model comes from, and the cache of what is built from it."""

import hashlib
import os
import shutil
from pathlib import Path

from humlens.cores import cache_folder, gpu_wanted
from humlens.errors import UnavailableError
from humlens.progress import Progress, Watcher, unwatched

REPOSITORY = "google/siglip2-base-patch16-224"

# Vectors of different models cannot be compared, so only these very files are accepted.
_SHA256 = {
    "tokenizer.model": "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
    "model.safetensors": "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
}
_BUILD = "siglip2-base-1"


def model_folder() -> Path:
    """The folder of the built model, which exists only once it is complete. A GPU has its own, in floats."""
    return cache_folder() / (f"{_BUILD}-float" if gpu_wanted() else _BUILD)


def is_ready() -> bool:
    return model_folder().is_dir()


def prepare(source: str | os.PathLike[str] | None = None, *, watcher: Watcher = unwatched) -> Path:
    """Build the model once, from the published files in `source`, in `HUMLENS_MODEL`, or on the hub."""
    folder = model_folder()
    if folder.is_dir():
        return folder
    from filelock import FileLock

    from humlens.vision.embedding.graphs import build

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            source = source or os.environ.get("HUMLENS_MODEL")
            published = Path(source) if source else _download(watcher)
            watcher(Progress("Preparing the model"))
            _verify(published)
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            shutil.copyfile(published / "tokenizer.model", partial / "tokenizer.model")
            build(published / "model.safetensors", partial, floats=gpu_wanted())
            partial.rename(folder)
    return folder


def _download(watcher: Watcher) -> Path:
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    stage = "Downloading the model (1.5 GB, once)"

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
        return Path(snapshot_download(REPOSITORY, allow_patterns=list(_SHA256), tqdm_class=Reporter))
    except Exception as error:  # the hub's client passes on the errors of whichever HTTP library it uses
        raise UnavailableError(
            f"The model could not be downloaded ({type(error).__name__}). Run 'humlens model' when on line, or "
            f"'humlens model FOLDER' with {' and '.join(_SHA256)} from huggingface.co/{REPOSITORY}."
        ) from error


def _verify(published: Path) -> None:
    for name, expected in _SHA256.items():
        if not (published / name).is_file():
            raise UnavailableError(f"{published} lacks {name}. Get it from huggingface.co/{REPOSITORY}.")
        with (published / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise UnavailableError(f"{published / name} is not the file of {REPOSITORY}. Download it again.")
