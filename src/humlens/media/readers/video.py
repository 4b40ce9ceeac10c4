"""Videos: their metadata, and a poster frame that is searched like a photo."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import av
from av.container import InputContainer

from humlens.errors import MediaError, NoPictureError
from humlens.media import hdr, video_metadata
from humlens.media.containers import decoded, duration_of, open_container, stream_hash
from humlens.media.pictures import WORKING_PIXELS, Picture, reduced
from humlens.media.readers import Reading


def read(path: Path) -> Reading:
    with open_container(path) as container:
        tags = video_metadata.tags_of(path, container)
        duration = duration_of(container)
        filmed = bool(container.streams.video)
        streams = container.streams.video or container.streams.audio
        if not streams:
            raise MediaError("the file holds neither pictures nor sound")
        content_hash = stream_hash(container, streams[0])
        has_both = filmed and bool(container.streams.audio)
        may_be_avchd = filmed and container.format.name == "mpegts"
    if may_be_avchd:
        with open_container(path) as container:
            tags |= video_metadata.camcorder_tags(container)
    if has_both:  # songs that were saved as videos may share their one picture
        with open_container(path) as container:
            content_hash = hashlib.sha256(content_hash + stream_hash(container, container.streams.audio[0])).digest()
    picture = poster(path, pixels=WORKING_PIXELS) if filmed else None
    metadata = replace(video_metadata.interpret(tags), duration=duration, silent=(filmed and not has_both) or None)
    if not picture:
        return Reading(metadata, tags, content_hash, None)
    return Reading(replace(metadata, width=picture.width, height=picture.height), tags, content_hash, picture.image)


def poster(path: Path, *, pixels: int | None = None) -> Picture:
    """An upright frame from a tenth into the video, since many begin in black."""
    with open_container(path) as container:
        frame = _poster_frame(container)
        image = hdr.image_of(frame)
        if (aspect := container.streams.video[0].sample_aspect_ratio) and aspect != 1 and 0.25 < aspect < 4:
            image = image.resize((round(image.width * aspect), image.height))
        image = image.rotate(frame.rotation, expand=True)
    return Picture(reduced(image, pixels), *image.size)


def _poster_frame(container: InputContainer) -> av.VideoFrame:
    if not container.streams.video:
        raise NoPictureError("the video holds no pictures")
    wanted = (container.start_time or 0) + min((container.duration or 0) // 10, 30 * av.time_base)
    for start in (wanted, 0):  # in an MPEG stream a seek can land past the last key frame
        with suppress(av.FFmpegError):
            container.seek(start)
        last: av.VideoFrame | None = None
        for last in decoded(container, container.streams.video[:1]):
            if last.time is None or last.time * av.time_base >= wanted:
                break
        if last is not None:
            return last
    raise MediaError("no picture can be decoded from the video")
