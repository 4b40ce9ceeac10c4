"""What tells a track of an album from a voice memo or another loose recording."""

import re

from humlens.media.metadata import Metadata
from humlens.text import fold

# As in "01.flac", "1-03 Title.mp3" and "Track 07.wav". A date or a recorder's counter has more digits.
_NUMBERED = re.compile(r"(\d-|track\W?)?0[1-9][ _.-](?!\d\d?[_.-]\d)", re.IGNORECASE)
_ALBUM_OF_MEMOS = re.compile(r"voice ?(memo|record)\w*|(my |sound )?record(ing|er)s?")


def is_album_track(name: str, metadata: Metadata) -> bool:
    """Whether a recording's tags name an album, or its file name has a track's number."""
    if metadata.album:
        return not _ALBUM_OF_MEMOS.fullmatch(fold(metadata.album))
    return bool(_NUMBERED.match(name))
