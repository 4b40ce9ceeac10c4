"""The maker note of an iPhone, which exiv2 gives only as bytes."""

import struct
from contextlib import suppress

BURST_TAG = "Exif.Apple.BurstUUID"

_HEADER = b"Apple iOS\0\0\x01MM"
_ENTRY = struct.Struct(">HHII")  # the tag, its type, its length and its offset in the note
_BURST_UUID, _ASCII = 0x0B, 2


def burst_in(note: bytes) -> str | None:
    """The id that all frames of a burst share."""
    if not note.startswith(_HEADER):
        return None
    with suppress(struct.error):
        (count,) = struct.unpack_from(">H", note, len(_HEADER))
        for index in range(count):
            tag, kind, length, offset = _ENTRY.unpack_from(note, len(_HEADER) + 2 + index * _ENTRY.size)
            if (tag, kind) == (_BURST_UUID, _ASCII):
                return note[offset : offset + length].rstrip(b"\0").decode("ascii", "replace") or None
    return None
