"""Photos that were taken somewhere, and a server of map tiles."""

import threading
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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


def write_travels(folder):
    """A family that lives in Ghent, and went to Italy in 2019 and to Portugal in 2021. One of them stayed at home."""
    for month in range(1, 7):
        taken_at(folder / f"home{month}.jpg", (GHENT[0] + month / 1000, GHENT[1]), f"2019-{month:02}-12T10:00:00")
    for number, day in enumerate((12, 12, 13, 14)):
        taken_at(folder / f"rome{number}.jpg", (ROME[0], ROME[1] + number / 500), f"2019-07-{day}T1{number}:00:00")
    for number in range(2):
        taken_at(folder / f"florence{number}.jpg", FLORENCE, f"2019-07-17T1{number}:00:00")
    taken_at(folder / "camera.jpg", None, "2019-07-15T10:00:00")
    taken_at(folder / "stayed.jpg", GHENT, "2019-07-13T18:00:00")
    for number in range(5):
        taken_at(folder / f"lagos{number}.jpg", LAGOS, f"2021-07-1{number}T10:00:00")
    taken_at(folder / "leap.jpg", (-1.29, 36.82), "2020-02-29T10:00:00")
    return folder


@contextmanager
def tile_server(tile, status=200):
    """On loopback. Yields its address, with a key in it, and the list of the paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(tile)

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{{z}}/{{x}}/{{y}}.png?key=secret", asked
        finally:
            server.shutdown()
