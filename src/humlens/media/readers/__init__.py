"""One module for each `Format.reader`, with a function `read(path) -> Reading`."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from humlens.errors import MediaError
from humlens.media.formats import format_of
from humlens.media.metadata import Metadata, Original

if TYPE_CHECKING:
    from PIL import Image


@dataclass(frozen=True)
class Reading:
    """What the quick pass learns from a file.

    `content_hash` covers the picture or sound alone, so it survives retagging. `image` is the picture, poster
    frame or cover art at the working size.
    """

    metadata: Metadata
    original: Original
    content_hash: bytes
    image: "Image.Image | None"


def read(path: Path) -> Reading:
    """Read a file of any known format."""
    known = format_of(path)
    if not known:
        raise MediaError("the file's suffix is not one of a known format")
    if not path.stat().st_size:
        raise MediaError("the file is empty")
    reading: Reading = importlib.import_module(f"{__name__}.{known.reader}").read(path)
    return reading
