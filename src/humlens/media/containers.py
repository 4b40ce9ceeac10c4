"""Sound and video containers, opened through FFmpeg."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from humlens import limits
from humlens.errors import MediaError

# FFmpeg goes by content, and a playlist disguised as a song would make it open other files and addresses.
_CONTAINERS = "mp3,flac,ogg,mov,aac,wav,w64,aiff,asf,matroska,avi,mpegts,mpeg,amr,caf,au,ape,wv"
_HASHED_BYTES = 8 << 20
# Tags that are not UTF-8 must not fail the file. From PyAV 19 on that is the only way, and the option is gone.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}


@contextmanager
def open_container(path: str | os.PathLike[str]) -> Iterator[InputContainer]:
    """Open a file. FFmpeg's errors, also those raised inside the block, become `MediaError`."""
    file = Path(path).absolute()
    file.open("rb").close()  # so that a missing or forbidden file is not called damaged
    try:
        options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
        if file.suffix.lower() == ".wav":  # else FFmpeg spends 20 ms searching the samples for a hidden coded stream
            options["max_probe_packets"] = "4"
        with av.open(file, "r", container_options=options, **_LENIENT_TAGS) as container:
            if (duration_of(container) or 0) > limits.DURATION_SECONDS:
                raise MediaError(f"the recording is longer than {limits.DURATION_SECONDS // 3600} hours")
            yield container
    except av.FFmpegError as error:
        raise MediaError(f"the recording is damaged or of an unknown format ({error.strerror})") from error


def duration_of(container: InputContainer) -> float | None:
    """Seconds, where the container states them."""
    return round(container.duration / av.time_base, 3) if container.duration else None


def stream_hash(container: InputContainer, stream: Stream) -> bytes:
    """A hash of the start of a coded stream, which retagging leaves alone. Reads from the current position."""
    digest, size, held = hashlib.sha256(), 0, b""
    for packet in container.demux(stream):
        if packet.size:
            digest.update(held)  # the last packet is left out, because tags at the end of a file can spill into it
            held = bytes(packet)
            size += packet.size
        if size > _HASHED_BYTES:
            break
    return digest.digest() if size > len(held) else hashlib.sha256(held).digest()
