"""Photos and other still pictures."""

import hashlib
from dataclasses import replace
from pathlib import Path

from humlens.media.motion import clip_in
from humlens.media.photo_metadata import embedded_tags, interpret
from humlens.media.pictures import WORKING_PIXELS, open_picture
from humlens.media.readers import Reading


def read(path: Path) -> Reading:
    picture, data = open_picture(path, pixels=WORKING_PIXELS), path.read_bytes()
    tags = embedded_tags(data, picture.info)
    digest = hashlib.sha256(f"{picture.width}x{picture.height}".encode() + picture.image.tobytes())
    metadata = replace(interpret(tags), width=picture.width, height=picture.height, motion=bool(clip_in(data)) or None)
    return Reading(metadata, tags, digest.digest(), picture.image)
