"""Photos and other still pictures."""

import hashlib
from dataclasses import replace
from pathlib import Path

from humlens.media.photo_metadata import embedded_tags, interpret
from humlens.media.pictures import WORKING_PIXELS, open_picture
from humlens.media.readers import Reading


def read(path: Path) -> Reading:
    picture = open_picture(path, pixels=WORKING_PIXELS)
    tags = embedded_tags(path)
    digest = hashlib.sha256(f"{picture.width}x{picture.height}".encode() + picture.image.tobytes())
    metadata = replace(interpret(tags), width=picture.width, height=picture.height)
    return Reading(metadata, tags, digest.digest(), picture.image)
