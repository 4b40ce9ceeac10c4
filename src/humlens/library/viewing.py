"""Documents in formats that every browser shows or plays."""

import math
import threading
from collections.abc import Iterator

from humlens.errors import MediaError, UsageError
from humlens.library.showing import Showing
from humlens.media.formats import VISUAL_KINDS, format_of
from humlens.model.documents import Reference

MOST_MEGAPIXELS = 64

_DECODING = threading.Semaphore(2)  # a large picture takes hundreds of megabytes while it is decoded


class Viewing(Showing):
    def preview(self, document: Reference, *, megapixels: float = 4) -> bytes:
        """A photo, or a video's poster frame, as an upright sRGB JPEG without metadata, of at most about this size."""
        from humlens.media.pictures import to_jpeg
        from humlens.media.subject import Subject

        if not 0.01 <= megapixels <= MOST_MEGAPIXELS:
            raise UsageError(f"A preview has from 0.01 to {MOST_MEGAPIXELS} megapixels.")
        file = self.content(document)
        if not (known := format_of(file.path)) or known.kind not in VISUAL_KINDS:
            raise UsageError(f"{file.name} is no photo or video, so it has no preview.")
        try:
            with _DECODING, Subject(file.path) as subject:
                return to_jpeg(subject.decode(round(megapixels * 1e6)).image, quality=88)
        except MediaError as error:
            raise MediaError(f"{file.name}: {error}") from error

    def stream(self, document: Reference, *, start: float = 0) -> tuple[str, Iterator[bytes]]:
        """A recording as MP3 or a video as MP4, from a second on: the media type, and the bytes as they are made."""
        from humlens.media.transcode import converted

        if not math.isfinite(start) or start < 0:
            raise UsageError("A stream starts at a number of seconds from 0 up.")
        file = self.content(document)
        if not (known := format_of(file.path)) or known.kind not in ("audio", "video"):
            raise UsageError(f"{file.name} is no recording or video, so it cannot be played.")
        try:
            return converted(file.path, start, pictures=known.kind == "video")
        except MediaError as error:
            raise MediaError(f"{file.name}: {error}") from error
