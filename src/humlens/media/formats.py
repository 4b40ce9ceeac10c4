"""Which files are documents, judged by their suffix."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`kind` is what users filter by; `reader` names the module of `humlens.media.readers` that decodes it."""

    kind: str
    mime: str
    reader: str
    raw: bool = False


def _formats(kind: str, reader: str, suffixes_by_mime: dict[str, str], *, raw: bool = False) -> dict[str, Format]:
    return {
        f".{suffix}": Format(kind, mime, reader, raw)
        for mime, suffixes in suffixes_by_mime.items()
        for suffix in suffixes.split()
    }


MIDI = "audio/midi"

_PICTURES = {
    "image/jpeg": "jpg jpeg jpe jfif mpo",
    "image/png": "png",
    "image/webp": "webp",
    "image/tiff": "tif tiff",
    "image/gif": "gif",
    "image/bmp": "bmp",
    "image/heic": "heic heif hif",
    "image/avif": "avif",
    "image/jxl": "jxl",
    "image/vnd.adobe.photoshop": "psd",
}
_RAW = {
    "image/x-dcraw": "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf srw"
}
_SOUND = {
    "audio/mpeg": "mp3",
    "audio/flac": "flac",
    "audio/ogg": "ogg oga opus",
    "audio/mp4": "m4a m4b",
    "audio/aac": "aac",
    "audio/wav": "wav",
    "audio/aiff": "aif aiff aifc",
    "audio/x-ms-wma": "wma",
    "audio/x-wavpack": "wv",
    "audio/x-ape": "ape",
    "audio/x-dsf": "dsf",
    "audio/x-matroska": "mka",
}
_VIDEO = {
    "video/mp4": "mp4 m4v",
    "video/quicktime": "mov",
    "video/webm": "webm",
    "video/x-matroska": "mkv",
    "video/x-msvideo": "avi",
    "video/3gpp": "3gp",
    "video/mp2t": "mts m2ts",
    "video/mpeg": "mpg mpeg",
    "video/x-ms-wmv": "wmv",
}

FORMATS = {
    **_formats("photo", "photo", _PICTURES),
    **_formats("photo", "photo", _RAW, raw=True),
    **_formats("audio", "audio", _SOUND),
    **_formats("audio", "midi", {MIDI: "mid midi kar rmi"}),
    **_formats("video", "video", _VIDEO),
    **_formats("text", "text", {"text/plain": "txt", "text/markdown": "md"}),
}
KINDS = frozenset(known.kind for known in FORMATS.values())
VISUAL_KINDS = frozenset({"photo", "video"})


def format_of(path: str | os.PathLike[str]) -> Format | None:
    """The format that a file's name announces, or None if it is no document."""
    return FORMATS.get(os.path.splitext(path)[1].lower())
