"""Copies of files that hold the picture or sound and nothing else: no place, date, camera, tags or cover art."""

from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext
from av.stream import Disposition, Stream

from humlens.errors import MediaError
from humlens.media.containers import open_container
from humlens.media.formats import MIDI, Format, format_of
from humlens.media.midi import without_words
from humlens.media.ogg import links_of
from humlens.media.pictures import open_picture, to_jpeg
from humlens.media.transcode import write_flac

_PICTURE_PIXELS = 100_000_000
_MUXERS = {
    "audio/mpeg": "mp3",
    "audio/flac": "flac",
    "audio/ogg": "ogg",
    "audio/mp4": "mp4",
    "audio/aac": "adts",
    "audio/wav": "wav",
    "audio/aiff": "aiff",
    "audio/x-ms-wma": "asf",
    "audio/x-wavpack": "wv",
    "audio/x-matroska": "matroska",
    "video/mp4": "mp4",
    "video/quicktime": "mov",
    "video/webm": "webm",
    "video/x-matroska": "matroska",
    "video/x-msvideo": "avi",
    "video/3gpp": "3gp",
    "video/mp2t": "mpegts",
    "video/mpeg": "mpeg",
    "video/x-ms-wmv": "asf",
}
_ONLY_READ = ("audio/x-ape", "audio/x-dsf")  # FFmpeg cannot write these
# Camcorders write the date and their position into the coded frames, as supplementary (SEI) units.
_FILTERS = {"h264": "filter_units=remove_types=6", "hevc": "filter_units=remove_types=39|40"}


def bare_name(name: str) -> str:
    """What to call a file's bare copy, which may be of another format."""
    known = format_of(name)
    assert known
    if known.kind == "photo":
        return f"{Path(name).stem}.jpg"
    return f"{Path(name).stem}.flac" if known.mime in _ONLY_READ else name


def strip(path: Path, target: Path) -> None:
    """Write a bare copy. A picture is drawn again as a JPEG; sound and video are repacked without loss."""
    known = format_of(path)
    assert known
    if known.kind == "photo":
        target.write_bytes(to_jpeg(open_picture(path, pixels=_PICTURE_PIXELS).image, quality=93))
        return
    if known.kind == "text":
        target.write_bytes(path.read_bytes())
        return
    if known.mime == MIDI:
        target.write_bytes(without_words(path))
        return
    if known.mime in _ONLY_READ:
        write_flac(path, target, "flac")
    elif links_of(path)[0]:
        write_flac(path, target, "ogg")
    else:
        _repack(path, target, known)


def _muxer_for(path: Path, known: Format) -> str:
    """That of the suffix, unless the file is really of another format, such as an M4A that is named `.mp3`."""
    with open_container(path) as source:
        real = ["adts" if name == "aac" else name for name in source.format.name.split(",")]
    return next((muxer for muxer in (_MUXERS[known.mime], *_MUXERS.values()) if muxer in real), _MUXERS[known.mime])


def _repack(path: Path, target: Path, known: Format) -> None:
    muxer = _muxer_for(path, known)
    with open_container(path) as source, av.open(target, "w", muxer) as copy:
        films = [stream for stream in source.streams.video if not stream.disposition & Disposition.attached_pic]
        streams = [*(films[:1] if known.kind == "video" else []), *source.streams.audio[:1]]
        try:
            copies = {stream: copy.add_stream_from_template(stream, opaque=True) for stream in streams}
        except ValueError as error:
            raise MediaError(f"the file's suffix does not fit what it holds ({error})") from error
        filters = {stream: _filter(stream, copies[stream], muxer) for stream in streams}
        for packet in source.demux(streams):
            stream = packet.stream
            for bare in filters[stream].filter(packet) if packet.size else ():
                bare.stream = copies[stream]
                copy.mux(bare)


def _filter(stream: Stream, copy: Stream, muxer: str) -> BitStreamFilterContext:
    """A filter rewrites the stream's header along with its packets, so the copy must take its header from it."""
    codec = stream.codec_context.codec.canonical_name
    if codec not in _FILTERS:
        return BitStreamFilterContext("null", stream)
    unit_filter = BitStreamFilterContext(_FILTERS[codec], stream, copy)
    if codec == "hevc" and muxer in ("mov", "mp4"):
        copy.codec_context.codec_tag = "hvc1"  # the only form that Apple's players take
    return unit_filter
