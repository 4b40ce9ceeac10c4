"""Chained Ogg files, as recorded radio is: whole files, one after the other. FFmpeg reads only some of them as one."""

import io
import os
from typing import Any, BinaryIO

Link = tuple[int, int]
"""The first byte of one of those files, and the byte after its last."""

_PAGE_HEAD_BYTES = 27
_BEGINS_A_STREAM = 2
_MOST_LINKS = 10_000


def links_of(path: str | os.PathLike[str]) -> list[Link | None]:
    """The links of a chained Ogg, or `[None]` for any other file."""
    starts, was_first = list[int](), False
    with open(path, "rb") as file:
        while len(head := file.read(_PAGE_HEAD_BYTES)) == _PAGE_HEAD_BYTES and head.startswith(b"OggS"):
            is_first = bool(head[5] & _BEGINS_A_STREAM)
            if is_first and not was_first and len(starts) < _MOST_LINKS:
                starts.append(file.tell() - _PAGE_HEAD_BYTES)
            was_first = is_first
            file.seek(sum(file.read(head[-1])), io.SEEK_CUR)
        ends = [*starts[1:], file.seek(0, io.SEEK_END)]
    return list(zip(starts, ends, strict=True)) if len(starts) > 1 else [None]


class Slice(io.RawIOBase):
    """One link, as a file of its own."""

    def __init__(self, file: BinaryIO, link: Link) -> None:
        self._file = file
        self._start, self._end = link
        self._file.seek(self._start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), max(self._end - self._file.tell(), 0)))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: self._start, io.SEEK_CUR: self._file.tell(), io.SEEK_END: self._end}[whence]
        return self._file.seek(max(origin + offset, self._start)) - self._start
