"""Pictures of every format, upright and in sRGB."""

import io
import math
import os
import struct
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401  which registers its format
from PIL import ExifTags, Image, UnidentifiedImageError

from humlens import limits
from humlens.errors import MediaError, UsageError
from humlens.media.boxes import content_of
from humlens.media.colour import resizable, to_srgb
from humlens.media.formats import format_of
from humlens.media.regions import Region, region_fractions
from humlens.media.unusual_pictures import finished_jpeg, load, open_unusual, refuse_huge_jxl, refuse_if_huge

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.PIXELS

WORKING_PIXELS = 512 * 384
"""The size at which pictures are indexed: a 12 MP JPEG decodes straight to it at an eighth of its width."""

DETAILED_PIXELS = 2_000_000
"""About the least for finding small things. JPEGs of 8 to 48 MP decode straight to between 1.5 and 5 MP."""

_DECODERS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "HEIF", "AVIF", "JXL", "PSD")
_NEVER_RAW = tuple(name for name in _DECODERS if name not in ("TIFF", "JXL"))
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_LIBRAW_TURNS = {1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}  # from its flip to EXIF's orientation
_LONGEST_SIDE = 60_000  # JPEG stores no more than 65,500
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, Image.DecompressionBombError)


@dataclass(frozen=True)
class Picture:
    """An upright sRGB image, perhaps reduced, and the size of the whole picture as displayed.

    `info` is what the decoder found beside the pixels, and `detailed` a larger image if one was asked for, with the
    EXIF orientation that it has yet to be given.
    """

    image: Image.Image
    width: int
    height: int
    info: dict[Any, Any] = field(default_factory=dict, repr=False, compare=False)
    detailed: tuple[Image.Image, int] | None = field(default=None, repr=False, compare=False)


def open_picture(path: str | os.PathLike[str], *, pixels: int | None = None, detailed: bool = False) -> Picture:
    """Decode a picture, reduced to at most about `pixels`, and if asked also its `detailed` image.

    With a budget, the preview embedded in a HEIC or RAW file stands in for the picture if it is large enough.
    """
    known = format_of(path)
    with Path(path).open("rb") as file:
        try:
            is_raw = known and known.raw and not _is_bitmap(file)
            if is_raw and detailed:
                large = _open_raw(file, DETAILED_PIXELS)
                return replace(large, image=reduced(large.image, pixels), detailed=(large.image, 1))
            return _open_raw(file, pixels) if is_raw else _open_bitmap(file, pixels, detailed=detailed)
        except Image.DecompressionBombError as error:
            raise MediaError(f"the picture has more than {limits.PIXELS:,} pixels") from error
        except _DAMAGE as error:
            if getattr(error, "errno", None):  # the device failed, not the file
                raise
            raise MediaError(f"the picture is damaged or cut short ({error})") from error


def read_picture(path: str | os.PathLike[str], *, pixels: int | None = None) -> np.ndarray:
    """A picture as a (height, width, 3) uint8 array. Errors name the file."""
    try:
        return np.asarray(open_picture(path, pixels=pixels).image)
    except MediaError as error:
        raise MediaError(f"{path}: {error}") from error


def as_picture(picture: np.ndarray) -> np.ndarray:
    """A grey or RGB uint8 array as it is. Refuses anything else."""
    picture = np.asarray(picture)
    if picture.dtype != np.uint8 or not picture.size or picture.ndim < 2 or picture.shape[2:] not in ((), (3,)):
        raise UsageError(
            "A picture is a uint8 array of shape (height, width) or (height, width, 3), "
            f"not {picture.dtype} of shape {picture.shape}."
        )
    return picture


def as_rgb(picture: np.ndarray) -> np.ndarray:
    """A grey or RGB uint8 array as a contiguous RGB one. Refuses anything else."""
    picture = as_picture(picture)
    return np.dstack([picture] * 3) if picture.ndim == 2 else np.ascontiguousarray(picture)


def opacity(image: Image.Image) -> Image.Image | None:
    """The alpha channel that a decoded picture had, unless it was opaque or has been cut or resized since."""
    alpha: Image.Image | None = image.info.get("opacity")
    return alpha if alpha and alpha.size == image.size and alpha.getextrema() != (255, 255) else None


def reduced(image: Image.Image, pixels: int | None) -> Image.Image:
    """The image with at most about `pixels`."""
    size = _fit(image.size, pixels)
    return image if size == image.size else image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def cropped(picture: Picture, region: Region) -> Image.Image:
    """The part of the image that a region covers."""
    left, top, width, height = region_fractions(region, picture.width, picture.height)
    across, down = picture.image.size
    x, y = round(left * across), round(top * down)
    x, y = min(x, across - 1), min(y, down - 1)
    return picture.image.crop(
        (x, y, max(round((left + width) * across), x + 1), max(round((top + height) * down), y + 1))
    )


def to_jpeg(image: Image.Image, quality: int = 80) -> bytes:
    """A JPEG without any metadata."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality, comment=b"")
    return buffer.getvalue()


def from_bytes(data: bytes, *, pixels: int | None = None) -> Picture | None:
    """Decode cover art or a thumbnail. None if it is damaged."""
    try:
        return _open_bitmap(io.BytesIO(data), pixels)
    except (MediaError, *_DAMAGE):
        return None


def _fit(size: tuple[int, int], pixels: int | None, slack: float = 1) -> tuple[int, int]:
    if pixels is None:
        return size
    scale = min(1, slack * math.sqrt(pixels / (size[0] * size[1])), _LONGEST_SIDE / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _is_bitmap(file: BinaryIO) -> bool:
    """Phones and photo services hand out JPEGs under the name of the RAW file that they were made from."""
    try:
        Image.open(file, formats=_NEVER_RAW)
    except UnidentifiedImageError:
        return False
    finally:
        file.seek(0)
    return True


def _open_bitmap(
    file: BinaryIO, pixels: int | None, orientation: int | None = None, *, detailed: bool = False
) -> Picture:
    refuse_huge_jxl(file)
    try:
        image: Image.Image = Image.open(file, formats=_DECODERS)
    except UnidentifiedImageError:
        image = open_unusual(file)
    width, height = image.size
    refuse_if_huge(width, height)
    # The previews of phones are 320 pixels wide; a JPEG may be a little small to save decoding four times as much.
    slack = 0.6 if image.format == "HEIF" and pixels and pixels <= WORKING_PIXELS else 0.85
    size = _fit(image.size, DETAILED_PIXELS, 0.85) if detailed else _fit(image.size, pixels, slack)
    if orientation is None and image.format == "HEIF":
        orientation = _heif_orientation(image, file)
    image.draft(None, size)
    try:
        load(image)
    except OSError as error:
        if error.errno or image.format not in ("JPEG", "MPO"):
            raise
        image = finished_jpeg(file, size)
    if orientation is None:
        orientation = _orientation(image)
    image, info, large = resizable(image), image.info, None
    if detailed:
        fine = _in_whole_steps(image, DETAILED_PIXELS)
        large = fine if fine.mode == "RGB" else fine.convert("RGB"), orientation
        image = _in_whole_steps(image, pixels)
    image = to_srgb(turned_upright(reduced(image, pixels), orientation), info)
    width, height = (height, width) if orientation in (5, 6, 7, 8) else (width, height)
    return Picture(image, width, height, info, large)


def _in_whole_steps(image: Image.Image, pixels: int | None) -> Image.Image:
    """Reduced by a whole factor, which is quick, to no less than nearly `pixels`."""
    factor = image.width // _fit(image.size, pixels, 0.97)[0]
    return image.reduce(factor) if factor > 1 else image


def turned_upright(image: Image.Image, orientation: int) -> Image.Image:
    """An image as its EXIF orientation shows it."""
    return image.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else image


def _orientation(image: Image.Image) -> int:
    """What is left to turn. The TIFF decoder has turned the picture, and so has JPEG XL's unless it rebuilt a JPEG."""
    if image.format == "TIFF" or (image.format == "JXL" and not getattr(image, "jpeg", False)):
        return 1
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (TypeError, *_DAMAGE):
        return 1


def _heif_orientation(image: Image.Image, file: BinaryIO) -> int:
    """The decoder follows the file's own turns. Some programs write none, and only EXIF's orientation."""
    stated = image.info.get("original_orientation")
    properties = content_of(file, b"meta") if stated else b""
    if stated not in _UPRIGHT or b"irot" in properties or b"imir" in properties:
        return 1
    try:
        exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
    except (TypeError, *_DAMAGE):
        return 1
    stored = exif.get(ExifTags.Base.ExifImageWidth), exif.get(ExifTags.Base.ExifImageHeight)
    is_turned_already = image.width != image.height and stored == (image.height, image.width)
    return 1 if is_turned_already else int(stated)


def _open_raw(file: BinaryIO, pixels: int | None) -> Picture:
    import rawpy

    try:
        with rawpy.RawPy() as raw:
            raw.open_buffer(file)
            sizes = raw.sizes
            refuse_if_huge(sizes.width, sizes.height)
            orientation = _LIBRAW_TURNS.get(sizes.flip, 1)
            size = (sizes.height, sizes.width) if orientation > 4 else (sizes.width, sizes.height)
            enough = min(pixels or math.inf, sizes.width * sizes.height) / 3
            try:
                preview = raw.extract_thumb() if pixels else None
            except rawpy.LibRawError:
                preview = None
            if preview and preview.format == rawpy.ThumbFormat.JPEG:
                image = _open_bitmap(io.BytesIO(preview.data), pixels, orientation).image
                if image.width * image.height >= enough:
                    return Picture(image, *size)
            half = pixels is not None and 4 * pixels <= sizes.width * sizes.height
            developed = Image.fromarray(raw.postprocess(use_camera_wb=True, half_size=half).squeeze())
            return Picture(reduced(developed.convert("RGB"), pixels), *size)
    except rawpy.LibRawError as error:
        raise MediaError("the RAW file is damaged, cut short, or from a camera that LibRaw does not know") from error
