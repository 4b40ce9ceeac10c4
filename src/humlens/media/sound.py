"""Sound as blocks of mono samples, so that a mix of several hours needs no more memory than a song."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from humlens import limits
from humlens.errors import MediaError
from humlens.media.containers import decoded, open_container, open_source
from humlens.media.formats import format_of
from humlens.media.midi import is_midi, read_score
from humlens.media.midi_sound import render
from humlens.media.ogg import Slice, links_of

BLOCK_SECONDS = 10
_JOINED_SAMPLES = 1 << 15
_ROUGH = {"filter_size": "8"}
_SEEK_SLACK_SECONDS = 1


def sound_stream(container: InputContainer) -> AudioStream:
    if not container.streams.audio:
        raise MediaError("the file holds no sound")
    return container.streams.audio[0]


def is_silent_film(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a video with no sound that can be decoded."""
    known = format_of(path)
    if not known or known.kind != "video":
        return False
    with open_container(path) as container:
        return not container.streams.audio or not container.streams.audio[0].codec_context


def frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """The decoded frames. Damaged packets are skipped, as players do; a file without a good one is an error."""
    heard = False
    for frame in decoded(container, [sound_stream(container)]):
        heard = True
        yield frame
    if not heard:
        raise MediaError("no sound can be decoded from the file")


def all_frames(path: str | os.PathLike[str]) -> Iterator[av.AudioFrame]:
    """The frames of a whole file. Of a chained Ogg, a later link that is damaged or cut short is left out."""
    first, *later = links_of(path)
    with open(path, "rb") as file:  # held, since the path may hold only while a stream starts
        with open_container(path, first) as container:
            yield from frames(container)
        for link in filter(None, later):
            with suppress(MediaError), open_source(Slice(file, link)) as container:
                yield from frames(container)


def read_blocks(path: str | os.PathLike[str], rate: int, *, rough: bool = False) -> Iterator[np.ndarray]:
    """A file's sound as float32 blocks of about `BLOCK_SECONDS`, mono, at `rate` samples a second.

    `rough` resamples twice as fast, and is as good only up to a sixth of `rate`.
    """
    if is_midi(path):
        yield from render(read_score(path), rate, BLOCK_SECONDS * rate)
        return
    seconds = 0.0
    try:
        for block in _resampled(all_frames(path), rate, _ROUGH if rough else {}):
            seconds += block.shape[1] / rate
            if seconds > limits.DURATION_SECONDS:
                raise MediaError(f"the recording is longer than {limits.DURATION_SECONDS // 3600} hours")
            yield mono(block)
    except av.FFmpegError as error:
        raise MediaError(f"the recording is damaged ({error.strerror})") from error


def read_ending(path: str | os.PathLike[str], rate: int, seconds: int) -> Iterator[np.ndarray]:
    """Rough mono blocks that hold at least a file's last `seconds`. There are none if it cannot be searched."""
    if is_midi(path):
        return
    with suppress(MediaError), open_container(path, links_of(path)[-1]) as container:
        before_end = (seconds + _SEEK_SLACK_SECONDS) * av.time_base
        container.seek((container.start_time or 0) + max((container.duration or 0) - before_end, 0))
        yield from map(mono, _resampled(frames(container), rate, _ROUGH))


def mono(channels: np.ndarray) -> np.ndarray:
    """The mean of (channels, samples). Where the channels cancel each other, the loudest one instead."""
    if not np.isfinite(channels).all():
        channels = np.nan_to_num(channels, posinf=0, neginf=0)
    if len(channels) == 1:
        return np.asarray(channels[0], np.float32)
    mean = channels.mean(axis=0, dtype=np.float32)
    energies = np.einsum("ij,ij->i", channels, channels)
    return np.asarray(channels[energies.argmax()] if mean @ mean < 0.05 * energies.mean() else mean, np.float32)


def _resampled(sound: Iterator[av.AudioFrame], rate: int, options: dict[str, str]) -> Iterator[np.ndarray]:
    """Blocks of (channels, samples). A stream may change its rate or channels midway, as joined MP3s do."""
    for (_, layout, _), run in groupby(sound, lambda frame: (frame.sample_rate, frame.layout, frame.format.name)):
        channels = "mono" if layout.nb_channels == 1 else "stereo"
        resampler = av.AudioResampler("fltp", channels, rate, frame_size=BLOCK_SECONDS * rate, options=options)
        for frame in chain(_joined(run), [None]):
            yield from (block.to_ndarray() for block in resampler.resample(frame))


def _joined(sound: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Fewer and longer frames. A call of the resampler costs about as much as a short frame's samples do."""
    queue = av.AudioFifo()
    for frame in sound:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= _JOINED_SAMPLES and (joined := queue.read()):
            yield joined
    if rest := queue.read():
        yield rest
