"""The boxes of which MP4, QuickTime, HEIF and JPEG XL files are made, for what their decoders do not hand over."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

_MOST_BOXES = 100_000
_LARGEST_READ_BYTES = 16 << 20


class Box(NamedTuple):
    """`start` and `end` are those of its content."""

    kind: bytes
    start: int
    end: int


def boxes(file: BinaryIO, start: int = 0, end: int | None = None) -> Iterator[Box]:
    """The boxes that follow one another from `start`, up to the first that does not fit."""
    end = file.seek(0, io.SEEK_END) if end is None else end
    for _ in range(_MOST_BOXES):
        file.seek(start)
        head = file.read(16)
        size, head_size = int.from_bytes(head[:4]) or end - start, 8
        if size == 1:
            size, head_size = int.from_bytes(head[8:]), 16
        if size < head_size or start + size > end:
            return
        yield Box(head[4:8], start + head_size, start + size)
        start += size


def content_of(file: BinaryIO, *path: bytes) -> bytes:
    """What the box at a path such as `moov`, `udta`, `date` holds. Empty if there is none."""
    start, end = 0, file.seek(0, io.SEEK_END)
    for kind in path:
        found = next((box for box in boxes(file, start, end) if box.kind == kind), None)
        if not found:
            return b""
        start, end = found.start, found.end
    file.seek(start)
    return file.read(min(end - start, _LARGEST_READ_BYTES))
