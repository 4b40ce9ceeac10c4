"""What the routes share: who is asking, uploads, and JSON."""

from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import ClientDisconnect

from humlens import limits
from humlens.errors import HumlensError, MediaError
from humlens.library import Library
from humlens.media.formats import FORMATS
from humlens.model.users import SESSION_DAYS
from humlens.services import hosting
from humlens.web import browsers
from humlens.web.guard import BODY_LIMIT

_NAME_SHOWN = 100


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, so each library has a name of its own."""
    return f"humlens-{request.app.state.library_id}"


def start_session(request: Request, response: Response, visitor: Library) -> None:
    """Sign a browser in. The session ends with the token, if any, by which the visitor came."""
    secure = (request.app.state.site.public_origin or "").startswith("https:")
    session = visitor.token("session", name=browsers.name_of(request.headers.get("user-agent", "")))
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


async def _upload(most: int, request: Request, visitor: Visitor, name: str = "") -> AsyncIterator[Path]:
    suffix = Path(name).suffix.lower()
    request.scope[BODY_LIMIT].bytes = most
    with hosting.folder_for_upload(visitor.session) as folder:
        path = folder / f"upload{suffix if suffix in FORMATS else ''}"
        try:
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in request.stream():
                    if most > limits.UPLOAD_BYTES:
                        hosting.require_space(visitor.session, await file.tell())  # it is copied once more
                    await file.write(chunk)
        except ClientDisconnect:
            raise HTTPException(400, "The upload was cut off.") from None
        except OSError as error:
            raise HumlensError(f"The server cannot take the upload: {error.strerror}.") from error
        try:
            yield path
        except MediaError as error:  # the sender knows the file by another name
            raise MediaError(str(error).replace(path.name, name[-_NAME_SHOWN:] or path.name)) from error


Upload = Annotated[Path, Depends(partial(_upload, limits.UPLOAD_BYTES))]
"""The request's body in a temporary file, with the suffix of the parameter `name`. Read only for a valid visitor."""

LargeUpload = Annotated[Path, Depends(partial(_upload, limits.STORED_UPLOAD_BYTES))]
"""Like `Upload`, for a file that is to be stored, which may be a long video."""

BINARY_BODY = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}
