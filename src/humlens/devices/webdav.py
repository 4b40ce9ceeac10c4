"""A folder on a WebDAV server (RFC 4918). Redirections are not followed, so the login goes nowhere else."""

import errno
import posixpath
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from xml.etree import ElementTree

import httpx

from humlens.devices.addresses import Address
from humlens.devices.device import (
    TIMEOUT_SECONDS,
    AwayError,
    Device,
    Listed,
    failure,
    http_failure,
    parents,
    partial_name,
)

_OF_THE_WHOLE_SERVER = (401, 429)
_PROPERTIES = (
    b'<?xml version="1.0"?><propfind xmlns="DAV:"><prop>'
    b"<resourcetype/><getcontentlength/><getlastmodified/><getetag/></prop></propfind>"
)


def _listed(name: str, response: ElementTree.Element) -> Listed:
    def text(tag: str) -> str:
        return next((found.text.strip() for found in response.iter(f"{{DAV:}}{tag}") if found.text), "")

    if response.find(".//{DAV:}collection") is not None:
        return Listed(name, kind="folder")
    modified = int(parsedate_to_datetime(date).timestamp()) if (date := text("getlastmodified")) else 0
    return Listed(name, int(text("getcontentlength") or 0), modified * 10**9, text("getetag").removeprefix("W/"))


class _AsChallenged(httpx.Auth):
    """Sends nothing of the login until the server has said how it wants it, so Basic never goes before Digest."""

    def __init__(self, name: str, password: str) -> None:
        self._schemes = {"digest": httpx.DigestAuth(name, password), "basic": httpx.BasicAuth(name, password)}
        self._chosen: httpx.Auth | None = None

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if not self._chosen:
            answer = yield request
            challenges = answer.headers.get("www-authenticate", "") if answer.status_code == 401 else ""
            offered = re.findall(r"(?:^|,)\s*(\w+)(?=\s|,|$)", challenges.lower())
            self._chosen = next((auth for scheme, auth in self._schemes.items() if scheme in offered), None)
        if self._chosen:
            yield from self._chosen.auth_flow(request)


@dataclass(frozen=True)
class _Body:
    """A file's bytes, which can be sent again after a challenge."""

    file: Path

    def __iter__(self) -> Iterator[bytes]:
        with self.file.open("rb") as opened:
            yield from iter(lambda: opened.read(1 << 16), b"")


class WebDav(Device):
    def __init__(self, address: Address) -> None:
        secure = address.root.partition(":")[0].endswith("s")
        self._origin, self._root = f"http{'s' * secure}://{address.host}", f"/{address.path}"
        name, password = address.login.name, address.login.password or ""
        self._http = httpx.Client(timeout=TIMEOUT_SECONDS, auth=None if name is None else _AsChallenged(name, password))

    def _url(self, path: str) -> str:
        return self._origin + quote(posixpath.join(self._root, path), errors="surrogateescape")

    @contextmanager
    def _request(
        self, method: str, path: str, allowed: tuple[int, ...] = (), **options: Any
    ) -> Iterator[httpx.Response]:
        try:
            with self._http.stream(method, self._url(path), **options) as answer:
                if not (answer.is_success or answer.status_code in allowed):
                    raise self._failure(path, answer.status_code)
                yield answer
                if not answer.is_closed:
                    answer.read()  # which keeps the connection for the next request
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise AwayError(f"the connection failed ({str(error) or type(error).__name__})") from None

    def _failure(self, path: str, status: int) -> OSError:
        """A status concerns only its own file or folder, as long as the source's root still answers."""
        error = http_failure(status)
        if not isinstance(error, AwayError) or not path or status in _OF_THE_WHOLE_SERVER:
            return error
        self._properties("", 0)
        return OSError(errno.EIO, "it is locked on the server" if status == 423 else error.strerror)

    def _properties(self, path: str, depth: int) -> dict[str, Listed]:
        """By full path on the server."""
        headers = {"Depth": str(depth), "Content-Type": "application/xml"}
        with self._request("PROPFIND", path, (301, 302, 307, 308), headers=headers, content=_PROPERTIES) as answer:
            if answer.is_redirect and not depth:  # to the same name with a slash
                return {path: Listed(posixpath.basename(path), kind="folder")}
            if answer.is_redirect:
                raise self._failure(path, answer.status_code)
            found = {}
            try:
                for response in ElementTree.fromstring(answer.read()).findall("{DAV:}response"):
                    href = urlsplit(response.findtext("{DAV:}href", "").strip()).path
                    whole = unquote(href, errors="surrogateescape").rstrip("/")
                    found[whole] = _listed(posixpath.basename(whole), response)
            except (ElementTree.ParseError, ValueError):
                found = {}
        if not found:
            raise AwayError(f"the answer (status {answer.status_code}) is cut short, or is not WebDAV")
        return found

    def list(self, folder: str) -> list[Listed]:
        found = self._properties(posixpath.join(folder, ""), 1)
        del found[min(found, key=len)]  # the folder itself
        return list(found.values())

    def stat(self, path: str) -> Listed:
        return next(iter(self._properties(path, 0).values()))

    def fetch(self, path: str, target: Path) -> None:
        with self._request("GET", path) as answer, target.open("wb") as file:
            file.writelines(answer.iter_bytes())

    def store(self, file: Path, path: str) -> None:
        if self.find(path):
            raise failure(errno.EEXIST)
        for folder in parents(path):
            self._do("MKCOL", f"{folder}/", allowed=(405,))  # 405: it exists
        headers = {"X-OC-Mtime": str(int(file.stat().st_mtime))}  # Nextcloud and ownCloud keep that date
        headers["Content-Length"] = str(file.stat().st_size)
        if set("#?;") & set(self._root + path):  # some servers cut a Destination there, even if it is escaped
            self._do("PUT", path, content=_Body(file), headers=headers | {"If-None-Match": "*"})
        else:
            self._do("PUT", partial_name(path), content=_Body(file), headers=headers)
            self._do("MOVE", partial_name(path), headers={"Destination": self._url(path), "Overwrite": "F"})

    def remove(self, path: str) -> None:
        self._do("DELETE", path)

    def _do(self, method: str, path: str, **options: Any) -> None:
        with self._request(method, path, **options):
            pass

    def close(self) -> None:
        self._http.close()


DEVICE = WebDav
