"""Plain text and Markdown in UTF-8."""

import hashlib
from pathlib import Path

from humlens import limits
from humlens.errors import MediaError
from humlens.media.metadata import Metadata
from humlens.media.readers import Reading


def text_of(path: Path) -> str:
    if path.stat().st_size > limits.TEXT_BYTES:
        raise MediaError(f"the text is larger than {limits.TEXT_BYTES >> 20} MB")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise MediaError("the text is not UTF-8: save it in that encoding") from None


def read(path: Path) -> Reading:
    """Nothing of the words goes into the metadata, which others may see without the content."""
    text = text_of(path)
    counts = {"Text.Words": [str(len(text.split()))], "Text.Lines": [str(len(text.splitlines()))]}
    return Reading(Metadata(), counts, hashlib.sha256(text.encode()).digest(), None)
