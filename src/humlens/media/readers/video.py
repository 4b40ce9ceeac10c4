"""Videos: their metadata, and a poster frame that is searched like a photo."""

import hashlib
import re
from pathlib import Path

import av
from av.container import InputContainer

from humlens.errors import MediaError, NoPictureError
from humlens.media.containers import duration_of, open_container, stream_hash
from humlens.media.dates import parse_moment
from humlens.media.metadata import Metadata, position
from humlens.media.pictures import WORKING_PIXELS, Picture, reduced
from humlens.media.readers import Reading
from humlens.text import readable

_APPLE = "com.apple.quicktime."


def read(path: Path) -> Reading:
    with open_container(path) as container:
        tags = {readable(name).lower(): readable(value).strip() for name, value in container.metadata.items()}
        duration = duration_of(container)
        filmed = bool(container.streams.video)
        streams = container.streams.video or container.streams.audio
        if not streams:
            raise MediaError("the file holds neither pictures nor sound")
        content_hash = stream_hash(container, streams[0])
        has_both = filmed and bool(container.streams.audio)
    if has_both:  # songs that were saved as videos may share their one picture
        with open_container(path) as container:
            content_hash = hashlib.sha256(content_hash + stream_hash(container, container.streams.audio[0])).digest()
    picture = poster(path, pixels=WORKING_PIXELS) if filmed else None

    def first(*names: str) -> str | None:
        return next((tags[name] for name in names if tags.get(name)), None)

    captured, utc_offset = parse_moment(first(_APPLE + "creationdate", "creation_time", "date") or "") or (None, None)
    place = re.match(r"([+-]\d+\.?\d*)([+-]\d+\.?\d*)", first(_APPLE + "location.iso6709", "location") or "")
    metadata = Metadata(
        width=picture.width if picture else None,
        height=picture.height if picture else None,
        duration=duration,
        captured=captured,
        utc_offset=utc_offset,
        gps=position(float(place[1]), float(place[2])) if place else None,
        make=first(_APPLE + "make", "com.android.manufacturer", "make"),
        model=first(_APPLE + "model", "com.android.model", "model"),
        title=first(_APPLE + "title", "title"),
        caption=first(_APPLE + "description", "description", "comment"),
    )
    original = {name: [value] for name, value in tags.items()}
    return Reading(metadata, original, content_hash, picture.image if picture else None)


def poster(path: Path, *, pixels: int | None = None) -> Picture:
    """An upright frame from a tenth into the video, since many begin in black."""
    with open_container(path) as container:
        frame = _poster_frame(container)
        image = frame.to_image()  # type: ignore[no-untyped-call]
        if (aspect := container.streams.video[0].sample_aspect_ratio) and aspect != 1 and 0.25 < aspect < 4:
            image = image.resize((round(image.width * aspect), image.height))
        image = image.rotate(frame.rotation, expand=True)
    return Picture(reduced(image, pixels), *image.size)


def _poster_frame(container: InputContainer) -> av.VideoFrame:
    if not container.streams.video:
        raise NoPictureError("the video holds no pictures")
    wanted = (container.start_time or 0) + min((container.duration or 0) // 10, 30 * av.time_base)
    for start in (wanted, 0):  # in an MPEG stream a seek can land past the last key frame
        container.seek(start)
        last = None
        for last in container.decode(video=0):
            if last.time is None or last.time * av.time_base >= wanted:
                break
        if last is not None:
            return last
    raise MediaError("no picture can be decoded from the video")
