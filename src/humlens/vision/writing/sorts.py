"""Telling screenshots and documents from other pictures."""

from PIL import ExifTags, Image

from humlens.media.pictures import Picture

_PHONE_WIDTHS = {640, 720, 750, 828, 1080, 1125, 1170, 1179, 1206, 1220, 1242, 1260, 1284, 1290, 1320, 1344, 1440}
_SCREENS = {
    *((1280, 720), (1280, 800), (1366, 768), (1440, 900), (1536, 864), (1600, 900), (1680, 1050), (1920, 1080)),
    *((1920, 1200), (2560, 1440), (2560, 1600), (2880, 1800), (3024, 1964), (3440, 1440), (3456, 2234), (3840, 2160)),
    *((2160, 1620), (2360, 1640), (2388, 1668), (2732, 2048)),
}
_FOR_A_SCREENS_SIZE, _AGAINST_A_JPEG = 2.5, 1.5  # log odds
_LEAST_WORDS = 5


def sort_of(picture: Picture, odds: dict[str, float], word_count: int) -> str:
    """`screenshot`, `document`, or nothing. `odds` are the embedding model's, as `gate.sorts` gives them."""
    screenshot = odds["screenshot"] + _FOR_A_SCREENS_SIZE * _has_a_screens_size(picture)
    screenshot -= _AGAINST_A_JPEG * ("jfif" in picture.info)
    if screenshot > max(odds["document"], odds["other"]) and word_count and not _names_a_camera(picture):
        return "screenshot"
    return "document" if odds["document"] > odds["other"] and word_count >= _LEAST_WORDS else ""


def _has_a_screens_size(picture: Picture) -> bool:
    short, long = sorted((picture.width, picture.height))
    return (long, short) in _SCREENS or (short in _PHONE_WIDTHS and 1.75 < long / short < 2.35)


def _names_a_camera(picture: Picture) -> bool:
    exif = Image.Exif()
    try:
        exif.load(picture.info.get("exif") or b"")
    except (SyntaxError, ValueError, OSError):
        return False
    return bool(exif.get(ExifTags.Base.Make) or exif.get(ExifTags.Base.Model))
