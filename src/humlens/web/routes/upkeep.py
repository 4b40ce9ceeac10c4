"""Backups and checks, for an administrator. Restoring needs a new library, and so the command line."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Response
from fastapi.responses import FileResponse

from humlens.model.upkeep import Checkup
from humlens.web.common import Visitor
from humlens.web.routing import Json, api_router

router = api_router("maintenance")


def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="humlens-") as folder:
        yield Path(folder)


@router.post("/backup", response_class=FileResponse)
def backup(library: Visitor, scratch: Annotated[Path, Depends(_scratch)]) -> Response:
    """A backup of the whole library as a tar file. Unpack it, and restore from the folder in it."""
    name = "humlens-backup"
    library.backup(scratch / name)
    archive = shutil.make_archive(str(scratch / name), "tar", scratch, name)
    return FileResponse(archive, media_type="application/x-tar", filename=f"{name}.tar")


@router.post("/check")
def check(library: Visitor, hashes: bool = False, rebuild: bool = True) -> Json[Checkup]:
    """Look for damage, and rebuild the caches."""
    return Json(library.check(hashes=hashes, rebuild=rebuild))
