"""The application: every module of `routes`, behind the guard."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from humlens import errors
from humlens.discovery import collect
from humlens.library import Library
from humlens.services import hosting
from humlens.services.indexer import Indexer
from humlens.web import guest_page
from humlens.web.guard import Guard, Site
from humlens.web.routing import Json

STATIC = Path(__file__).with_name("static")

_STATUS = {errors.UsageError: 400, errors.NotAllowedError: 403, errors.NotFoundError: 404, errors.MediaError: 422}
_CONFLICT = 409  # the request is right, but a disk is away, the model is missing, or the like
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")


def create_app(library: Library, indexer: Indexer, site: Site) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise
    app = FastAPI(title="Humlens", version="1", docs_url=None, redoc_url=None)
    app.state.library, app.state.indexer, app.state.site = library, indexer, site
    app.state.library_id = hosting.library_id(library.session)
    app.add_middleware(Guard, site=site)
    app.add_exception_handler(errors.HumlensError, _explain)
    app.add_exception_handler(RequestValidationError, _explain_invalid)
    app.mount("/static", StaticFiles(directory=STATIC))
    for router in collect("humlens.web.routes", "router"):
        app.include_router(router)
    return app


def _explain(request: Request, error: Exception) -> Response:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), _CONFLICT)
    if guest_page.wants_words(request):
        return guest_page.in_words(str(error), status)
    return Json({"detail": str(error)}, status)


def _explain_invalid(request: Request, error: Exception) -> Json[dict[str, str]]:
    assert isinstance(error, RequestValidationError)
    return Json({"detail": "; ".join(map(_fault, error.errors()))}, 422)


def _fault(item: dict[str, Any]) -> str:
    name = item["loc"][-1]
    return f"There is no key '{name}'" if item["type"] in _UNKNOWN_KEY else f"{name}: {item['msg']}"
