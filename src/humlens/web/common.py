"""What the routes share: who is asking, uploads, and JSON."""

import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from humlens.catalogue.tokens import SESSION_DAYS
from humlens.library import Library
from humlens.media.formats import FORMATS
from humlens.serialising import to_json


class Json(JSONResponse):
    """Takes dataclasses as they are."""

    def render(self, content: Any) -> bytes:
        return to_json(content).encode()


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, so each library has a name of its own."""
    return f"humlens-{request.app.state.library_id}"


def start_session(request: Request, response: Response, visitor: Library) -> None:
    """Sign a browser in. The session ends with the token, if any, by which the visitor came."""
    secure = (request.app.state.site.public_origin or "").startswith("https:")
    session = visitor.token("session", name=request.headers.get("user-agent", "").strip()[:200])
    response.set_cookie(
        cookie_name(request), session, SESSION_DAYS * 86400, secure=secure, httponly=True, samesite="strict"
    )


def _visitor(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> Library:
    library: Library = request.app.state.library
    visitor = library.authenticate(bearer.credentials if bearer else request.cookies.get(cookie_name(request), ""))
    if not visitor:
        detail = "Sign in, open the address that 'humlens serve' printed, or send a token from 'humlens token'."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
    return visitor


Visitor = Annotated[Library, Depends(_visitor)]
"""The library, acting as whoever sent the request."""


async def _upload(request: Request, visitor: Visitor, name: str = "") -> AsyncIterator[Path]:
    suffix = Path(name).suffix.lower()
    with tempfile.TemporaryDirectory(prefix="humlens-") as folder:
        path = Path(folder, f"upload{suffix if suffix in FORMATS else ''}")
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        yield path


Upload = Annotated[Path, Depends(_upload)]
"""The request's body in a temporary file, with the suffix of the parameter `name`. Read only for a valid visitor."""

BINARY_BODY = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}
