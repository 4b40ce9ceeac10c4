"""The page itself, which holds no data, and signing in by a token in its address."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from humlens.library import Library
from humlens.web.common import start_session

router = APIRouter(include_in_schema=False)

VIEWS = (
    *("search", "sketch", "hum", "albums", "folders", "music", "people", "tags", "map", "keys"),
    *("places", "trips"),
    *("library", "upload", "sharing", "duplicates", "tidy", "history", "console", "account"),
)
"""The page's addresses besides `/` and a document's. `static/main.js` says what each shows."""

_PAGE = Path(__file__).parents[1] / "static" / "index.html"


@router.get("/")
def home(request: Request, token: str | None = None) -> Response:
    if token is None:
        return page()
    # Leave the token behind, so that it stays out of the address bar and of links that people copy.
    rest = request.url.remove_query_params("token").query
    library: Library = request.app.state.library
    visitor = library.authenticate(token)
    response = RedirectResponse((f"/?{rest}" if rest else "/") + ("" if visitor else "#wrong-token"), 303)
    if visitor:
        start_session(request, response, visitor)
    return response


@router.get("/documents/{id}")
def page() -> Response:
    return FileResponse(_PAGE)


for _view in VIEWS:
    router.add_api_route(f"/{_view}", page)
