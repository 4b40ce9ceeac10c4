"""Motion photos. Google's and Samsung's cameras append an MP4 clip to the picture, each with other tags to say so."""

import io
import itertools
import re

from humlens.media.boxes import boxes

_MOST_TRIES = 20
_CLIP_PARTS = (b"ftyp", b"moov", b"mdat")
_FILM = re.compile(rb"ftyp(?:isom|iso\d|mp4\d|qt  |avc1)")


def clip_in(photo: bytes) -> bytes | None:
    """The first whole MP4 file inside a photo."""
    file = io.BytesIO(photo)
    for found in itertools.islice(_FILM.finditer(photo, 16), _MOST_TRIES):
        start, ends = found.start() - 4, {}
        for box in boxes(file, start):
            if box.kind in ends:  # a second clip, which holds depth or the like
                break
            if box.kind in _CLIP_PARTS:
                ends[box.kind] = box.end
        if len(ends) == len(_CLIP_PARTS):
            return photo[start : max(ends.values())]
    return None
