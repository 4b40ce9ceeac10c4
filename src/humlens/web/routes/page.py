"""The page itself, which holds no data, and signing in by a token in its address."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from humlens.library import Library
from humlens.web.common import cookie_name

router = APIRouter(include_in_schema=False)

_PAGE = Path(__file__).parents[1] / "static" / "index.html"
_SESSION_SECONDS = 90 * 24 * 3600


@router.get("/")
def home(request: Request, token: str | None = None) -> Response:
    if token is None:
        return FileResponse(_PAGE)
    # Leave the token behind, so that it stays out of the address bar and of links that people copy.
    rest = request.url.remove_query_params("token").query
    response = RedirectResponse(f"/?{rest}" if rest else "/", 303)
    library: Library = request.app.state.library
    if visitor := library.authenticate(token):
        secure = (request.app.state.site.public_origin or "").startswith("https:")
        session = visitor.token("session")
        response.set_cookie(
            cookie_name(request), session, _SESSION_SECONDS, secure=secure, httponly=True, samesite="strict"
        )
    return response


@router.get("/documents/{id}")
def document(id: str) -> Response:
    return FileResponse(_PAGE)
