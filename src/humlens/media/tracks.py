"""What the names of files and folders say of an album: its discs, and which picture is its cover."""

import re

from humlens.media.metadata import Metadata
from humlens.text import fold

# As in "01.flac", "1-03 - Title.mp3" and "Track 07.wav". A day, a time or a recorder's counter looks otherwise.
_NUMBERED = re.compile(r"(\d-|track\W?)?0[1-9]( - |\. |\.[a-z]\w{1,3}$)", re.IGNORECASE)
_ALBUM_OF_MEMOS = re.compile(r".*(memos?|recorder|recordings?)")
_DISC = re.compile(r"(?:.*[\s(\[_-])?(?:cd|dis[ck])[\s._-]*0?([1-9]\d?)(?:[\s)\]_:-].*)?", re.IGNORECASE)
_ONLY_FOR_COVERS = ("cover", "folder", "albumart")


def disc_of(folder: str) -> int | None:
    """The number in the name of a folder such as `CD1` or `Disc 2 - Live`."""
    found = _DISC.fullmatch(folder)
    return int(found[1]) if found else None


def is_cover_of(picture: str, recording: str, metadata: Metadata) -> bool:
    """Whether a picture with a name for cover art belongs to a recording beside it. Both are given by file name.

    Scans of postcards are called `front` and `back` too, so those names need more evidence than `cover` does.
    """
    if metadata.album and metadata.track:
        return True
    has_album = bool(metadata.album and not _ALBUM_OF_MEMOS.fullmatch(fold(metadata.album)))
    return picture.lower().startswith(_ONLY_FOR_COVERS) and (has_album or bool(_NUMBERED.match(recording)))
