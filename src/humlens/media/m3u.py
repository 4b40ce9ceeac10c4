"""Playlists in M3U: one file's path a line, between comments."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

from humlens import limits
from humlens.errors import MediaError

SUFFIXES = (".m3u", ".m3u8")


def read_entries(path: Path) -> list[str]:
    """Bytes that are not UTF-8 are kept as they are in file names, and so count as Windows-1252."""
    if path.stat().st_size > limits.SIDECAR_BYTES:
        raise MediaError(f"it is larger than {limits.SIDECAR_BYTES >> 20} MB")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data), "surrogateescape").rstrip("\0")
    except UnicodeDecodeError:
        raise MediaError("its text is damaged: save it again in UTF-8") from None
    if "\0" in text:
        raise MediaError("it is not text in UTF-8: save it in that encoding")
    if "#EXT-X-TARGETDURATION" in text or "#EXT-X-STREAM-INF" in text:  # the pieces of one streamed video
        return []
    entries = (line.strip().strip('"') for line in re.split(r"[\r\n]", text))
    return [entry for entry in entries if entry and not entry.startswith("#")]


def spellings(entry: str) -> list[str]:
    """The paths that an entry may mean, with forward slashes. Some players escape a path as if it were a URL."""
    path = entry.replace("\\", "/")
    if path.lower().startswith("file:"):
        path = "/" + path[5:].removeprefix("//localhost").lstrip("/")
    return list(dict.fromkeys([path, unquote(path, errors="surrogateescape")]))
