"""What makes every route describe itself: typed answers, strict bodies, and no parameter that goes unread."""

import inspect
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict

from humlens.json_output import to_json
from humlens.model.record import Record
from humlens.text import readable, suggestion
from humlens.web.schemas import schema_of

Content = TypeVar("Content", covariant=True)

CHANGE_HEADER = "X-Change"


class Json(JSONResponse, Generic[Content]):
    """Takes results as they are. A route that returns `Json[T]` has `T` as its response model."""

    def __init__(self, content: Content, status_code: int = 200, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(content, status_code, headers)

    def render(self, content: Any) -> bytes:
        return to_json(content).encode()


class Body(BaseModel):
    """The base of every request model. A key that it does not know is an error."""

    model_config = ConfigDict(extra="forbid")


class Changed(Record):
    """The number for `/api/undo`, or null if all was so already."""

    change: int | None


def changed(change: int | None) -> Json[Changed]:
    return Json(Changed(change=change), headers=change_header(change))


def change_header(change: int | None) -> dict[str, str]:
    return {} if change is None else {CHANGE_HEADER: str(change)}


def no_content(change: int | None) -> Response:
    """The answer of an edit that has no body. Its header holds the number for `/api/undo`."""
    return Response(status_code=204, headers=change_header(change))


class _TypedRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        returned = inspect.signature(endpoint).return_annotation
        if typing.get_origin(returned) is Json:
            options["response_model"] = schema_of(typing.get_args(returned)[0])
        super().__init__(path, endpoint, **options)


async def _refuse_unknown_parameters(request: Request) -> None:
    """A misspelt filter must not list everything."""
    known = set(_parameters(request.scope["route"].dependant))
    for name in request.query_params:
        if name not in known:
            hint = suggestion(name, known) if known else "This route takes none."
            raise HTTPException(422, f"There is no parameter '{readable(name)[:60]}'. {hint}")
    route = request.scope["route"]
    takes_a_body = route.body_field or "requestBody" in (route.openapi_extra or {})
    if not takes_a_body and (await request.body()).strip() not in (b"", b"{}", b"null"):
        raise HTTPException(422, "This route takes no body.")


def _parameters(dependant: Any) -> Iterator[str]:
    yield from (field.alias for field in dependant.query_params)
    for inner in dependant.dependencies:
        yield from _parameters(inner)


STRICT = Depends(_refuse_unknown_parameters)


class Refusal(BaseModel):
    """What is wrong with a request, in a sentence."""

    detail: str


def api_router(tag: str, prefix: str = "/api", *, strict: bool = True) -> APIRouter:
    """Addresses that people open in a browser are not `strict`, since mail and chat programs add parameters."""
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=_TypedRoute,
        dependencies=[STRICT] if strict else [],
        responses={422: {"model": Refusal}},
    )
