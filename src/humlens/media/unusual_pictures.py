"""Pictures that Pillow does not open, or not safely, by itself."""

import io
import struct
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile

from humlens import limits
from humlens.errors import MediaError
from humlens.media.boxes import content_of
from humlens.media.colour import eight_bits

_JXL, _JXL_IN_BOXES = b"\xff\x0a", b"\0\0\0\x0cJXL "
_JXL_RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}
_END_OF_JPEG = b"\xff\xd9"
_LEAST_SHARE = 0.75  # of the rows of a JPEG that is cut short


def refuse_if_huge(width: int, height: int) -> None:
    if width * height > limits.PIXELS:
        raise Image.DecompressionBombError


def refuse_huge_jxl(file: BinaryIO) -> None:
    """The JPEG XL plug-in decodes a file as it opens it, so the size is read from its header first."""
    head = file.read(16)
    if head.startswith(_JXL_IN_BOXES):
        head = content_of(file, b"jxlc")[:16] or content_of(file, b"jxlp")[4:20]
    file.seek(0)
    if not head.startswith(_JXL):
        return
    bits = int.from_bytes(head[2:], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, taken = divmod(bits, 1 << count)
        return taken

    def side() -> int:
        return 8 * (take(5) + 1) if is_small else take((9, 13, 18, 30)[take(2)]) + 1

    is_small = take(1)
    height = side()
    ratio = _JXL_RATIOS.get(take(3))
    refuse_if_huge(height * ratio[0] // ratio[1] if ratio else side(), height)


def finished_jpeg(file: BinaryIO, size: tuple[int, int]) -> Image.Image:
    """A JPEG without its end, decoded at about a size. What is missing is grey, and too much of that is an error."""
    file.seek(0)
    image = Image.open(io.BytesIO(file.read() + _END_OF_JPEG), formats=["JPEG"])
    image.draft(None, size)
    image.load()
    lowest = np.asarray(image.crop((0, int(image.height * _LEAST_SHARE), image.width, image.height)))
    if np.isin(lowest, (127, 128)).all():
        raise EOFError("much of it is missing")
    return image


def open_unusual(file: BinaryIO) -> Image.Image:
    file.seek(0)
    head = file.read(26)
    file.seek(0)
    if head[:2] in (b"II", b"MM"):
        return _open_tiff(file)
    if head[:4] == b"8BPS":
        refuse_if_huge(*struct.unpack(">II", head[14:22]))
        return _open_photoshop(file)
    raise MediaError("the file is cut short, or is not a picture of a known format")


def _open_tiff(file: BinaryIO) -> Image.Image:
    """Colour in floats, which HDR and astronomy programs write."""
    import tifffile

    with tifffile.TiffFile(file) as tiff:
        if not tiff.pages or (page := tiff.pages.first).samplesperpixel > 4:
            raise MediaError("the TIFF holds no grey or colour picture")
        refuse_if_huge(page.imagewidth, page.imagelength)
        values = eight_bits(page.asarray())
        return Image.fromarray(np.moveaxis(values, 0, -1) if page.axes == "SYX" else values)


def _open_photoshop(file: BinaryIO) -> Image.Image:
    """With 16 bits a channel."""
    import av

    try:
        for frame in av.CodecContext.create("psd", "r").decode(av.Packet(file.read())):  # type: ignore[attr-defined]
            return Image.fromarray(frame.to_ndarray(format="rgba"))
    except av.FFmpegError:
        pass
    raise MediaError("the Photoshop file is damaged, or of a depth or colour mode that is not read")


def load(image: Image.Image) -> None:
    """The plugin for JPEG XL describes its pixels by a plain tuple, which Pillow 13 no longer takes."""
    try:
        image.load()
    except AttributeError:
        if image.format != "JXL" or not isinstance(image, ImageFile.ImageFile):
            raise
        image.tile = [ImageFile._Tile(*tile) for tile in image.tile]
        ImageFile.ImageFile.load(image)
