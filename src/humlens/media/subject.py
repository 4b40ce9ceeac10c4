"""A file under analysis. It is decoded once, however many analysers ask."""

import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from PIL import Image

from humlens.media.formats import format_of
from humlens.media.pictures import WORKING_PIXELS, Picture, from_bytes, open_picture, to_jpeg

if TYPE_CHECKING:
    from humlens.media.moments import Frame

Value = TypeVar("Value")

SOUND_RATE = 16_000
_SOUND_IN_MEMORY_BYTES = 64 << 20
_FRAMES_IN_MEMORY_BYTES = 4 << 20


class Subject:
    """Use it as a context manager. `image` is the working-size picture, if that is already decoded.

    If some analyser will ask for the `detailed` picture, say so, and one decoding gives both.
    """

    def __init__(self, path: Path, image: Image.Image | None = None, *, detailed: bool = False) -> None:
        self.path = path
        self._wants_detail = detailed
        self._results: dict[Callable[..., Any], Any] = {}
        self._sound: IO[bytes] | None = None
        self._frames: IO[bytes] | None = None
        self._moments: list[tuple[float, float, int, int]] = []
        if image:
            self.image = image

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        for spool in filter(None, (self._sound, self._frames)):
            spool.close()

    def decode(self, pixels: int | None) -> Picture:
        """The picture, or a video's poster frame, within a budget of pixels."""
        known = format_of(self.path)
        if known and known.kind == "video":
            from humlens.media.readers.video import poster

            return poster(self.path, pixels=pixels)
        return open_picture(self.path, pixels=pixels)

    @cached_property
    def image(self) -> Image.Image:
        known = format_of(self.path)
        is_shared = self._wants_detail and known and known.kind == "photo"
        return (self._with_detail if is_shared else self.decode(WORKING_PIXELS)).image

    @property
    def detailed(self) -> tuple[Image.Image, int]:
        """A photo in RGB at a few megapixels, and its EXIF orientation. Neither that nor its profile is applied."""
        assert self._with_detail.detailed
        return self._with_detail.detailed

    @cached_property
    def _with_detail(self) -> Picture:
        return open_picture(self.path, pixels=WORKING_PIXELS, detailed=True)

    @cached_property
    def picture(self) -> np.ndarray:
        """The working-size picture as (height, width, 3) uint8."""
        return np.asarray(self.image)

    def blocks(self) -> Iterator[np.ndarray]:
        """The sound as mono float32 blocks at `SOUND_RATE`. It is decoded once; a long one waits on disk."""
        from humlens.media.sound import BLOCK_SECONDS, read_blocks

        if not self._sound:
            spool = tempfile.SpooledTemporaryFile(_SOUND_IN_MEMORY_BYTES)  # noqa: SIM115
            for block in read_blocks(self.path, SOUND_RATE):
                spool.write(block.tobytes())
            self._sound = spool
        self._sound.seek(0)
        while data := self._sound.read(4 * BLOCK_SECONDS * SOUND_RATE):
            yield np.frombuffer(data, np.float32).copy()

    def moments(self, pixels: int | None = None) -> "Iterator[Frame]":
        """A video's frames that differ, within a budget of pixels. It is decoded once, and they wait on disk."""
        from humlens.media.moments import Frame, read_moments

        if not self._frames:
            spool, self._moments = tempfile.SpooledTemporaryFile(_FRAMES_IN_MEMORY_BYTES), []  # noqa: SIM115
            for frame in read_moments(self.path):
                offset = spool.tell()
                self._moments.append((frame.start, frame.end, offset, spool.write(to_jpeg(frame.image, 95))))
            self._frames = spool
        for start, end, offset, size in self._moments:
            self._frames.seek(offset)
            picture = from_bytes(self._frames.read(size), pixels=pixels)
            assert picture
            yield Frame(start, end, picture.image)

    def once(self, function: Callable[..., Value], *arguments: object) -> Value:
        """`function(*arguments)`, computed for the first analyser that asks and kept for the others."""
        if function not in self._results:
            self._results[function] = function(*arguments)
        value: Value = self._results[function]
        return value
