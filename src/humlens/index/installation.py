"""Noticing that Humlens, Python or a decoder has been upgraded, after which failed files deserve another try."""

import hashlib
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_DEPENDENCIES = (
    "av exiv2 mediafile mido mutagen numba numpy onnxruntime pillow pillow-heif rawpy scikit-image scipy tifffile"
)


@cache
def fingerprint() -> str:
    """It covers the source itself, since a clone that is pulled keeps its version number."""
    digest = hashlib.sha256(sys.version.encode())
    for name in _DEPENDENCIES.split():
        digest.update(metadata.version(name).encode())
    for module in sorted(_PACKAGE.rglob("*.py")):
        digest.update(module.read_bytes())
    return digest.hexdigest()
