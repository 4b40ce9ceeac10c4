"""Photos that were taken somewhere."""

import zlib

from harness import photo, xmp

GHENT, ROME, FLORENCE, LAGOS = (51.05, 3.72), (41.9026, 12.4782), (43.77, 11.25), (37.1, -8.67)


def position_in_xmp(latitude, longitude):
    def degrees(value, sides):
        return f"{int(abs(value))},{abs(value) % 1 * 60:.6f}{sides[value < 0]}"

    return f'exif:GPSLatitude="{degrees(latitude, "NS")}" exif:GPSLongitude="{degrees(longitude, "EW")}"'


def taken_at(path, position=None, time=None):
    """Write a small photo, unlike any of another name, and return the path."""
    said = [position_in_xmp(*position) if position else "", f'exif:DateTimeOriginal="{time}"' if time else ""]
    return photo(path, zlib.crc32(path.name.encode()), (64, 48), xmp=xmp(attributes=" ".join(said)))
