"""The query operation of the SPARQL 1.1 protocol."""

import json
import re
from typing import Annotated
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from humlens import limits
from humlens.errors import UsageError
from humlens.knowledge.sparql import GRAPH_FORMATS, RESULT_FORMATS
from humlens.web.common import Visitor

# Clients of the protocol add parameters of their own, such as `format`, so unknown ones are passed over here.
router = APIRouter(tags=["ontology"])

_FORMATS = {media_type: name for name, media_type in (RESULT_FORMATS | GRAPH_FORMATS).items()}
_FORMATS |= {"application/json": "json", "application/xml": "xml"}
_FORM, _DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"


async def _posted(request: Request, library: Visitor) -> dict[str, list[str]]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > 12 * limits.SPARQL_CHARACTERS:
            raise UsageError(f"A SPARQL query may have at most {limits.SPARQL_CHARACTERS:,} characters.")
    kind, text = (
        request.headers.get("content-type", "").partition(";")[0].strip().lower(),
        body.decode(errors="replace"),
    )
    if kind not in (_FORM, _DIRECT, "application/sparql-update"):
        raise HTTPException(415, f"Send the query as {_DIRECT}, or as the field 'query' of a form.")
    return parse_qs(text) if kind == _FORM else {"query" if kind == _DIRECT else "update": [text]}


@router.get("/sparql", response_class=Response)
def ask(library: Visitor, request: Request, query: str = "") -> Response:
    """Run a query over what the visitor may see. The Accept header chooses among the standard formats."""
    return _answer(library, request, {"query": [query]} if query else {})


@router.post(
    "/sparql",
    response_class=Response,
    openapi_extra={"requestBody": {"content": {_DIRECT: {"schema": {"type": "string"}}}}},
)
def post(library: Visitor, request: Request, fields: Annotated[dict[str, list[str]], Depends(_posted)]) -> Response:
    """The same, with the query as the body or in a form."""
    return _answer(library, request, fields)


def _answer(library: Visitor, request: Request, fields: dict[str, list[str]]) -> Response:
    if {"update", "default-graph-uri", "named-graph-uri"} & {
        *fields,
        *(k for k, v in request.query_params.items() if v),
    }:
        raise UsageError("This endpoint only answers queries, and only about the library.")
    if len(fields.get("query", [])) != 1:
        raise UsageError("Give one query.")
    accepted = sorted(request.headers.get("accept", "").lower().split(","), key=_weight, reverse=True)
    formats = [
        name for accept in accepted if _weight(accept) and (name := _FORMATS.get(accept.partition(";")[0].strip()))
    ]
    answer = library.sparql(fields["query"][0], formats=formats)
    headers = {"Vary": "Accept", "X-Notes": json.dumps(answer.notes)}
    return Response(answer.content, media_type=answer.media_type, headers=headers)


def _weight(accept: str) -> float:
    found = re.search(r";\s*q=(\d(\.\d*)?)", accept)
    return float(found[1]) if found else 1
