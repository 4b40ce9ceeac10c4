"""Every format, depth, colour space and orientation decodes to the same upright sRGB picture."""

import struct
import zlib

import numpy as np
import pytest
import tifffile
from harness import dng, picture
from PIL import Image, ImageCms, ImageOps

from humlens.errors import MediaError
from humlens.media.pictures import WORKING_PIXELS, open_picture, read_picture
from humlens.vision.likeness import is_edit_of

ORIGINAL = picture(1)
GREY = np.asarray(ORIGINAL.convert("L"))


def apart(first, second):
    assert np.shape(first) == np.shape(second)
    return abs(np.asarray(first, float) - np.asarray(second, float)).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "gif", "bmp", "heic", "avif"])
def test_formats(media, suffix):
    ORIGINAL.save(media / f"a.{suffix}")
    assert apart(read_picture(media / f"a.{suffix}"), ORIGINAL) < 6


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientations(media, suffix, orientation):
    stored = ORIGINAL.reduce(2)
    stored.getexif()[0x0112] = orientation
    stored.save(media / f"a.{suffix}", exif=stored.getexif().tobytes(), quality=90, speed=10)
    upright, opened = ImageOps.exif_transpose(stored), open_picture(media / f"a.{suffix}")
    assert (opened.width, opened.height) == upright.size
    assert apart(opened.image, upright) < 8


@pytest.mark.parametrize(
    "values", [GREY.astype("<u2") * 257, GREY.astype(">u2") * 257, GREY.astype(np.float32) / 255, GREY.astype(np.int32)]
)
def test_deep_grey_is_not_white(media, values):
    tifffile.imwrite(media / "a.tif", values, byteorder=values.dtype.str[0])
    assert apart(read_picture(media / "a.tif")[..., 0], GREY) < 1


@pytest.mark.parametrize("scale", [np.uint16(257), np.float32(1 / 255)])
def test_deep_colour(media, scale):
    tifffile.imwrite(media / "a.tif", np.asarray(ORIGINAL) * scale, photometric="rgb")
    assert apart(read_picture(media / "a.tif"), ORIGINAL) < 1


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_cmyk_is_not_inverted(media, suffix):
    ORIGINAL.convert("CMYK").save(media / f"a.{suffix}")
    assert apart(read_picture(media / f"a.{suffix}"), ORIGINAL) < 6


def test_lab(media):
    to_lab = ImageCms.buildTransform(ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB")
    to_lab.apply(ORIGINAL).save(media / "a.tif")
    assert apart(read_picture(media / "a.tif"), ORIGINAL) < 3


def test_a_profile_is_applied_and_a_damaged_one_ignored(media):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    ORIGINAL.save(media / "swapped.png", icc_profile=swapped)
    ORIGINAL.save(media / "damaged.png", icc_profile=profile[:100])
    assert apart(read_picture(media / "swapped.png"), np.asarray(ORIGINAL)[..., ::-1]) < 1
    assert apart(read_picture(media / "damaged.png"), ORIGINAL) == 0


def test_display_p3_without_a_profile(media):
    Image.new("RGB", (64, 64), (234, 51, 35)).save(media / "a.heic", quality=95, color_primaries=12)
    assert apart(read_picture(media / "a.heic")[32, 32], (255, 0, 0)) < 10


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
def test_a_transparent_drawing_stays_visible(media, ink, paper):
    drawing = Image.new("RGBA", (40, 40), (ink, ink, ink, 0))
    drawing.paste((ink, ink, ink, 255), (10, 10, 30, 30))
    drawing.save(media / "a.png")
    read = read_picture(media / "a.png")
    assert (read[20, 20, 0], read[0, 0, 0]) == (ink, paper)


@pytest.mark.parametrize(("orientation", "degrees"), [(1, 0), (6, -90), (8, 90)])
def test_raw_pixels(media, orientation, degrees):
    opened = open_picture(dng(media / "a.dng", orientation), pixels=WORKING_PIXELS)
    upright = ORIGINAL.resize((640, 480)).rotate(degrees, expand=True)
    assert (opened.width, opened.height) == upright.size
    assert np.corrcoef(np.ravel(opened.image), np.ravel(upright.resize(opened.image.size)))[0, 1] > 0.95


def test_indexing_takes_a_raw_files_preview(media):
    preview = picture(2, (512, 384))
    path = dng(media / "a.dng", 6, preview)
    assert apart(open_picture(path, pixels=WORKING_PIXELS).image, preview.rotate(-90, expand=True)) < 6
    assert open_picture(path).image.size == (480, 640)


def test_indexing_takes_a_heic_files_preview(data):
    opened = open_picture(data / "camera-files" / "iphone_13_pro_max.HEIC", pixels=WORKING_PIXELS)
    assert (opened.width, opened.height, opened.image.size) == (3024, 4032, (240, 320))


def test_a_panorama_of_366_megapixels_has_a_thumbnail(media):
    Image.new("L", (61_000, 6_000), 90).save(media / "wide.jpg")
    opened = open_picture(media / "wide.jpg", pixels=WORKING_PIXELS)
    assert (opened.width, opened.height) == (61_000, 6_000)
    assert opened.image.width < 1500
    assert opened.image.getpixel((0, 0)) == (90, 90, 90)


@pytest.mark.parametrize("side", [23_000, 2**31 - 1])
def test_too_many_pixels_are_refused_from_the_header(media, side):
    Image.new("L", (1, 1)).save(media / "a.png")
    data = (media / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (media / "a.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(MediaError, match="more than 500,000,000 pixels"):
        read_picture(media / "a.png")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "gif", "heic", "avif"])
def test_a_file_cut_short_is_named(media, suffix):
    ORIGINAL.save(path := media / f"cut.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(MediaError, match=path.name):
        read_picture(path)


def test_edits_are_told_from_other_photos(data):
    photos = [Image.open(path) for path in sorted((data / "corel1k").glob("*/*.jpg"))[::50]]
    edits = [
        lambda image: image.rotate(90, expand=True),
        lambda image: image.crop((30, 20, image.width - 50, image.height - 40)),
        lambda image: image.convert("L").point(lambda value: (value / 255) ** 0.6 * 255),
    ]
    assert np.mean([is_edit_of(edits[i % 3](photo), photo) for i, photo in enumerate(photos)]) >= 0.9
    assert not any(is_edit_of(first, second) for first, second in zip(photos[::2], photos[1::2], strict=True))
