"""Sound and video containers, opened through FFmpeg."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from humlens import limits
from humlens.errors import MediaError
from humlens.media import ogg

# FFmpeg goes by content, and a playlist disguised as a song would make it open other files and addresses.
_CONTAINERS = "mp3,flac,ogg,mov,aac,wav,w64,aiff,asf,matroska,avi,mpegts,mpeg,amr,caf,au,ape,wv,dsf"
_HASHED_BYTES = 8 << 20
# Tags that are not UTF-8 must not fail the file. From PyAV 19 on that is the only way, and the option is gone.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}


@contextmanager
def open_container(path: str | os.PathLike[str], link: ogg.Link | None = None) -> Iterator[InputContainer]:
    """Open a file, or one link of a chained Ogg. FFmpeg's errors, also inside the block, become `MediaError`."""
    with open(path, "rb") as file:  # so that a missing or forbidden file is not called damaged
        source = ogg.Slice(file, link) if link else Path(path).absolute()
        with open_source(source) as container:
            yield container


@contextmanager
def open_source(source: Path | ogg.Slice) -> Iterator[InputContainer]:
    try:
        options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file", "export_xmp": "1"}
        # Or else FFmpeg spends 20 ms searching the samples for a hidden coded stream.
        if isinstance(source, Path) and source.suffix.lower() == ".wav":
            options["max_probe_packets"] = "4"
        with av.open(source, "r", container_options=options, **_LENIENT_TAGS) as container:
            if (duration_of(container) or 0) > limits.DURATION_SECONDS:
                raise MediaError(f"the recording is longer than {limits.DURATION_SECONDS // 3600} hours")
            yield container
    except av.FFmpegError as error:
        raise MediaError(f"the recording is damaged or of an unknown format ({error.strerror})") from error


def packets(container: InputContainer, streams: Sequence[Stream]) -> Iterator[Any]:
    """The packets of some streams, up to where the file is damaged beyond reading."""
    try:
        yield from container.demux(list(streams))
    except av.InvalidDataError:
        return


def decoded(container: InputContainer, streams: Sequence[Stream]) -> Iterator[Any]:
    """The frames of some streams. Damaged packets are skipped, as players do."""
    for packet in packets(container, streams):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue
        yield from frames


def counted_duration(container: InputContainer, stream: Stream) -> float:
    """Seconds, by adding up a stream's packets. Without a header, FFmpeg estimates them from the first few."""
    seconds = float(sum(packet.duration or 0 for packet in packets(container, [stream])) * (stream.time_base or 0))
    if seconds > limits.DURATION_SECONDS:
        raise MediaError(f"the recording is longer than {limits.DURATION_SECONDS // 3600} hours")
    return round(seconds, 3)


def duration_of(container: InputContainer) -> float | None:
    """Seconds, where the container states them."""
    return round(container.duration / av.time_base, 3) if container.duration else None


def stream_hash(container: InputContainer, stream: Stream) -> bytes:
    """A hash of the start of a coded stream, which retagging leaves alone. Reads from the current position."""
    digest, size, held = hashlib.sha256(), 0, b""
    for packet in packets(container, [stream]):
        if packet.size:
            digest.update(held)  # the last packet is left out, because tags at the end of a file can spill into it
            held = bytes(packet)
            size += packet.size
        if size > _HASHED_BYTES:
            break
    return digest.digest() if size > len(held) else hashlib.sha256(held).digest()
