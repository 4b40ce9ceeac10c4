"""The tiles of a detailed map, from a server that an administrator has named.

Humlens fetches them itself. So browsers still ask no other host, and never learn a key that is part of the address.
"""

import re
import ssl
import time
import zlib
from functools import cache
from urllib.parse import urlsplit

import httpx

from humlens import limits
from humlens.catalogue import places
from humlens.errors import NotFoundError, UnavailableError, UsageError
from humlens.model.places import TileServer
from humlens.session import Session
from humlens.text import clean_name

_MOST_ZOOM = 22
_SECONDS = 15
_HEADERS = {"User-Agent": "Humlens (a self-hosted photo library)", "Accept-Encoding": "identity"}
_FORMATS = {rb"\x89PNG": "image/png", rb"\xff\xd8\xff": "image/jpeg", rb"RIFF....WEBP": "image/webp"}


def server(session: Session) -> TileServer | None:
    address, credit = places.tile_server(session.db)
    version = zlib.crc32(address.encode()) % 10_000
    return TileServer(address if session.user.administrator else None, credit, version) if address else None


def use(session: Session, address: str | None, credit: str) -> None:
    session.require_administrator("name a tile server")
    checked = _checked(address) if address else ""
    credit = clean_name(credit, "credit") if checked and credit.strip() else ""
    with session.db.write():
        places.set_tile_server(session.db, checked, credit)


def _checked(address: str) -> str:
    address = clean_name(address, "tile server's address")
    try:
        parts = urlsplit(address)
        has_host = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "{" not in parts.netloc
    except ValueError:
        has_host = False
    if not has_host or " " in address or sorted(re.findall(r"\{[^{}]*\}|[{}]", address)) != ["{x}", "{y}", "{z}"]:
        raise UsageError(
            "A tile server's address has {z}, {x} and {y} after its host, and nothing else in braces, "
            "as in https://tiles.example/{z}/{x}/{y}.png."
        )
    return address


def fetch(session: Session, zoom: int, column: int, row: int) -> tuple[str, bytes]:
    address, _ = places.tile_server(session.db)
    if not address:
        raise NotFoundError("No tile server is named. An administrator can name one with 'humlens browse tiles'.")
    if not (0 <= zoom <= _MOST_ZOOM and 0 <= column < 1 << zoom and 0 <= row < 1 << zoom):
        raise NotFoundError("The map has no such tile.")
    data = _download(address.format(z=zoom, x=column, y=row))
    for start, mime in _FORMATS.items():
        if re.match(start, data, re.DOTALL):
            return mime, data
    raise UnavailableError("The tile server sent no PNG, JPEG or WebP picture. Vector tiles cannot be shown.")


def _download(address: str) -> bytes:
    """No redirection is followed, and no message repeats the address."""
    data, deadline = b"", time.monotonic() + _SECONDS
    try:
        with httpx.stream("GET", address, headers=_HEADERS, timeout=_SECONDS, verify=_certificates()) as answer:
            if answer.status_code == httpx.codes.NOT_FOUND:
                raise NotFoundError("The tile server has no such tile.")
            if answer.status_code != httpx.codes.OK:
                raise UnavailableError(f"The tile server answered {answer.status_code}. Check its address.")
            for chunk in answer.iter_raw():
                data += chunk
                if len(data) > limits.TILE_BYTES:
                    raise UnavailableError(f"A tile may have at most {limits.TILE_BYTES >> 20} MB.")
                if time.monotonic() > deadline:
                    raise UnavailableError("The tile server is too slow.")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        raise UnavailableError("The tile server cannot be reached. Check its address.") from None
    return data


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than fetching a tile."""
    return httpx.create_ssl_context()
