"""A file under analysis. It is decoded once, however many analysers ask."""

import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self, TypeVar

import numpy as np
from PIL import Image

from humlens.media.formats import format_of
from humlens.media.pictures import WORKING_PIXELS, Picture, open_picture

Value = TypeVar("Value")

SOUND_RATE = 16_000
_SOUND_IN_MEMORY_BYTES = 64 << 20


class Subject:
    """Use it as a context manager. `image` is the working-size picture, if that is already decoded."""

    def __init__(self, path: Path, image: Image.Image | None = None) -> None:
        self.path = path
        self._results: dict[Callable[..., Any], Any] = {}
        self._sound: IO[bytes] | None = None
        if image:
            self.image = image

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        if self._sound:
            self._sound.close()

    def decode(self, pixels: int | None) -> Picture:
        """The picture, or a video's poster frame, within a budget of pixels."""
        known = format_of(self.path)
        if known and known.kind == "video":
            from humlens.media.readers.video import poster

            return poster(self.path, pixels=pixels)
        return open_picture(self.path, pixels=pixels)

    @cached_property
    def image(self) -> Image.Image:
        return self.decode(WORKING_PIXELS).image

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

    def once(self, function: Callable[..., Value], *arguments: object) -> Value:
        """`function(*arguments)`, computed for the first analyser that asks and kept for the others."""
        if function not in self._results:
            self._results[function] = function(*arguments)
        value: Value = self._results[function]
        return value
