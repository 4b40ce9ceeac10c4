"""MIDI files as sequencers really write them, rewritten so that a strict parser takes them."""

import io
import struct
from collections.abc import Iterator

_META, _END_OF_TRACK = 0xFF, 0x2F
_TEXTS, _TEMPO = (1, 2, 3, 5), 0x51
_SYSTEM_LENGTHS = {0xF1: 1, 0xF2: 2, 0xF3: 1}
_NOTHING = b"\xff\x06\x00"  # an empty marker stands in for an event that is dropped, so that its time still passes


def unwrapped(data: bytes) -> bytes:
    """The Standard MIDI File inside a RIFF file, or the data as it is."""
    if data[:4] != b"RIFF":
        return data
    at = 12
    while len(head := data[at : at + 8]) == 8:
        size = int.from_bytes(head[4:], "little")
        if head[:4] == b"data":
            return data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    return data


def repaired(data: bytes) -> bytes:
    """With its tracks alone, and in those only music, tempo and text. Raises `EOFError` if it is cut short."""
    if data[:4] != b"MThd" or len(data) < 14:
        raise ValueError("it has no header")
    tracks = [b"".join(_events(track)) for track in _tracks(data)]
    if not tracks:
        raise ValueError("it has no tracks")
    head = b"MThd" + struct.pack(">I2sH2s", 6, data[8:10], min(len(tracks), 0x7FFF), data[12:14])
    return head + b"".join(b"MTrk" + len(track).to_bytes(4) + track for track in tracks)


def _tracks(data: bytes) -> Iterator[bytes]:
    file = io.BytesIO(data)
    while len(head := file.read(8)) == 8:
        size = int.from_bytes(head[4:])
        if head[:4] == b"MTrk":
            yield _exactly(file, size)
        else:
            file.seek(size, io.SEEK_CUR)


def _events(track: bytes) -> Iterator[bytes]:
    file, running = io.BytesIO(track), 0
    while file.tell() < len(track):
        delay, _ = _quantity(file)
        status = _exactly(file, 1)[0]
        if status < 0x80 and running:
            file.seek(-1, io.SEEK_CUR)
            status = running
        if status < 0x80:
            raise ValueError("an event has no status")
        if status < 0xF0:
            running = status
            yield delay + bytes([status]) + _exactly(file, 1 if 0xC0 <= status < 0xE0 else 2)
        elif status in (_META, 0xF0, 0xF7):
            kind = _exactly(file, 1)[0] if status == _META else None
            coded, size = _quantity(file)
            content = _exactly(file, size)
            is_kept = kind in _TEXTS or (kind == _TEMPO and size == 3)
            yield delay + (bytes([_META, kind]) + coded + content if kind and is_kept else _NOTHING)
            if kind == _END_OF_TRACK:
                return
        else:
            _exactly(file, _SYSTEM_LENGTHS.get(status, 0))
            yield delay + _NOTHING


def _quantity(file: io.BytesIO) -> tuple[bytes, int]:
    """A number of up to four bytes with seven bits each: as it is coded, and its value."""
    coded, value = b"", 0
    while len(coded) < 4:
        coded += _exactly(file, 1)
        value = value << 7 | coded[-1] & 0x7F
        if coded[-1] < 0x80:
            return coded, value
    raise ValueError("a number is too long")


def _exactly(file: io.BytesIO, size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise EOFError
    return data
