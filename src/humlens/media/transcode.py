"""Any recording as MP3, and any video as H.264 in MP4, converted while it is being played."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from humlens import limits
from humlens.errors import MediaError
from humlens.media import hdr
from humlens.media.containers import decoded, open_container
from humlens.media.ogg import links_of
from humlens.media.sound import all_frames

_RATE = 48_000
_LONGEST_SIDE = 1280
_CHUNK_BYTES = 64 << 10
_UNINDEXED_LEAD_SECONDS = 10  # a seek in these containers does not land on a key frame
_MP3_FRAME, _MOST_HELD_FRAMES = 1152, 200
_MILLISECOND = Fraction(1, 1000)


class _Pipe(bytearray):
    """A file that cannot seek, so that the muxer never goes back to what has been sent."""

    write = bytearray.extend

    def drained(self) -> bytes:
        data, self[:] = bytes(self), b""
        return data


class _Resampler:
    """To stereo at one rate. Broadcasts and joined files change their channels or their rate midway."""

    def __init__(self) -> None:
        self._form: tuple[int, str, str] | None = None
        self._resampler = av.AudioResampler("fltp", "stereo", _RATE)
        self.samples = 0

    def resample(self, frame: av.AudioFrame) -> list[av.AudioFrame]:
        form, blocks = (frame.sample_rate, frame.layout.name, frame.format.name), []
        if self._form not in (None, form):
            blocks = self._resampler.resample(None)
            self._resampler = av.AudioResampler("fltp", "stereo", _RATE)
        self._form, frame.pts = form, None
        blocks += self._resampler.resample(frame)
        for block in blocks:
            block.pts, block.time_base = self.samples, Fraction(1, _RATE)
            self.samples += block.samples
        return blocks


def converted(path: Path, start: float, *, pictures: bool) -> tuple[str, Iterator[bytes]]:
    """The media type and the bytes, from `start` seconds. A file that cannot be decoded fails here, not midway."""
    chunks = _chunks(path, min(start, limits.DURATION_SECONDS), pictures)
    return "video/mp4" if pictures else "audio/mpeg", itertools.chain([next(chunks)], chunks)


def write_flac(path: Path, target: Path, muxer: str) -> None:
    """A recording that cannot be repacked as it is, in stereo and without its tags."""
    resampler = _Resampler()
    with av.open(target, "w", muxer) as copy:
        sound: Any = copy.add_stream("flac", _RATE)
        for frame in all_frames(path):
            copy.mux([packet for block in resampler.resample(frame) for packet in sound.encode(block)])
        copy.mux(sound.encode(None))


def _chunks(path: Path, start: float, pictures: bool) -> Iterator[bytes]:
    pipe: Any = _Pipe()
    options = {"movflags": "frag_keyframe+empty_moov+default_base_moof"} if pictures else {}
    link = links_of(path)[0]
    with (
        open_container(path, link) as source,
        av.open(pipe, "w", "mp4" if pictures else "mp3", options=options) as target,
    ):
        streams = [*source.streams.audio[:1], *source.streams.video[: int(pictures)]]
        if not streams:
            raise MediaError("the file holds nothing to play")
        sound: Any = source.streams.audio and target.add_stream("aac" if pictures else "libmp3lame", _RATE)
        if sound:
            sound.bit_rate = 256_000
        video: Any = None
        if pictures and source.streams.video:
            video = target.add_stream("libx264", 30, {"preset": "veryfast", "tune": "zerolatency", "g": "30"})
            video.codec_context.time_base = _MILLISECOND
        frames = _chained_frames(path, start) if link else _frames(source, streams, start)
        shown, resampler = -1, _Resampler()
        if video:  # its size must be known before anything is written
            frames, ahead = itertools.tee(frames)
            first = next((frame for frame, _ in ahead if isinstance(frame, av.VideoFrame)), None)
            video.width, video.height = _size(first, streams[-1]) if first else (2, 2)
            del ahead  # or it would hold on to every frame
        for frame, seconds in frames:
            if isinstance(frame, av.AudioFrame):
                target.mux([packet for block in resampler.resample(frame) for packet in sound.encode(block)])
            elif round(1000 * seconds) > shown:
                picture = _upright(frame, video.width, video.height)
                picture.pts = shown = round(1000 * seconds)
                picture.time_base = _MILLISECOND
                target.mux(video.encode(picture))
            if len(pipe) >= _CHUNK_BYTES:
                yield pipe.drained()
        if pictures:
            target.mux([packet for stream in (sound, video) if stream for packet in stream.encode(None)])
        else:
            target.mux(list(_last_of_mp3(sound, resampler)))
    yield pipe.drained()


def _last_of_mp3(sound: Any, resampler: _Resampler) -> Iterator[Any]:
    """Push the end out with silence. The LAME of PyAV 19 holds back over a second, and fails to drain at this rate."""
    end = resampler.samples / _RATE
    for _ in range(_MOST_HELD_FRAMES):
        silence = av.AudioFrame.from_ndarray(np.zeros((2, _MP3_FRAME), np.float32), "fltp", "stereo")
        silence.sample_rate, silence.pts, silence.time_base = _RATE, resampler.samples, Fraction(1, _RATE)
        resampler.samples += _MP3_FRAME
        for packet in sound.encode(silence):
            if packet.pts * packet.time_base >= end:
                return
            yield packet


def _frames(source: InputContainer, streams: list[Any], start: float) -> Iterator[tuple[Any, float]]:
    """Each with its seconds since `start`."""
    origin = start + (source.start_time or 0) / av.time_base
    lead = _UNINDEXED_LEAD_SECONDS if source.format.name in ("mpegts", "mpeg") else 0
    if start > lead:
        source.seek(round((origin - lead) * av.time_base))
    for frame in decoded(source, streams):
        seconds = 0 if frame.time is None else frame.time - origin
        if seconds >= 0 or not start:
            yield frame, max(seconds, 0)


def _chained_frames(path: Path, start: float) -> Iterator[tuple[Any, float]]:
    """Each link of a chained Ogg has its own clock, so the samples are counted."""
    seconds = -start
    for frame in all_frames(path):
        if seconds >= 0:
            yield frame, seconds
        seconds += frame.samples / frame.sample_rate


def _size(frame: av.VideoFrame, stream: Any) -> tuple[int, int]:
    """As displayed, within the longest side, and even."""
    width, height = frame.width * float(stream.sample_aspect_ratio or 1), float(frame.height)
    scale = min(1, _LONGEST_SIDE / max(width, height))
    across, down = (max(2, 2 * round(side * scale / 2)) for side in (width, height))
    return (down, across) if round(frame.rotation / 90) % 2 else (across, down)


def _upright(frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
    turns = round(frame.rotation / 90) % 4
    if turns or hdr.is_hdr(frame):
        size = (height, width) if turns % 2 else (width, height)
        pixels = np.rot90(np.asarray(hdr.image_of(frame, *size)), turns)
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels, np.uint8), "rgb24")
    frame = frame.reformat(width, height, "yuv420p")
    frame.pict_type = av.video.frame.PictureType.NONE
    return frame
