"""What is checked on every request and added to every answer, before any route runs."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from humlens import limits

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; media-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}

BODY_LIMIT = "humlens.body_limit"
"""The key of a request's `BodyLimit` in its scope."""


@dataclass
class BodyLimit:
    """Bodies are parsed before anyone is known to be signed in, so only routes that take files raise this."""

    bytes: int = limits.REQUEST_BYTES

    def check(self, length: int) -> None:
        if length > self.bytes:
            raise HTTPException(413, f"This request may hold at most {self.bytes >> 20:,} MB.")


@dataclass(frozen=True)
class Site:
    """The names under which the server may be asked. With `any_address`, also every numeric one."""

    names: frozenset[str] = frozenset({"localhost", "127.0.0.1", "::1"})
    any_address: bool = False
    public_origin: str | None = None

    def serves(self, host: str) -> bool:
        """A foreign name would let another site's scripts in, by pointing that name at this machine."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self.names or (self.any_address and bool(ipaddress.ip_address(name))))
        except ValueError:
            return False


class Guard:
    """Refuses foreign hosts, other sites' requests and endless bodies, and sets the security headers."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received, limit = 0, scope.setdefault(BODY_LIMIT, BodyLimit())
        announced = Headers(scope=scope).get("content-length", "")[:20]

        async def bounded() -> Message:
            nonlocal received
            limit.check(int(announced) if announced.isdecimal() else 0)
            message = await receive()
            received += len(message.get("body", b""))
            limit.check(received)
            return message

        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope, Headers(scope=scope))
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, bounded, hardened)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if not self._site.serves(host):
            return 400, "This server does not answer to that name. Start it with --public-url to add one."
        own = (None, f"http://{host}", f"https://{host}", self._site.public_origin)
        foreign = headers.get("origin") not in own or headers.get("sec-fetch-site") in ("cross-site", "same-site")
        following_a_link = scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
        if foreign and not (following_a_link and not scope["path"].startswith(("/api/", "/sparql"))):
            return 403, "Requests from other sites are refused."
        return None
