"""Exports, imports and sidecars."""

import tempfile

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from humlens.json_output import to_json
from humlens.model.upkeep import EXPORT_FORMATS, Imported, Written
from humlens.web.common import BINARY_BODY, Upload, Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("exchange")

_SUFFIXES = {"turtle": "ttl", "jsonld": "jsonld"}


class Sidecars(Body):
    query: str = ""
    dry_run: bool = False


@router.get("/export", response_class=StreamingResponse)
def export(library: Visitor, q: str = "", format: str = "turtle") -> Response:
    """The metadata of a query's hits, as turtle, jsonld, mpeg7 or dig35. X-Left-Out counts what that cannot hold."""
    file = tempfile.SpooledTemporaryFile(1 << 24)  # noqa: SIM115
    exported = library.export(q, format=format, to=file)
    file.seek(0)
    headers = {
        "Content-Disposition": f"attachment; filename=humlens.{_SUFFIXES.get(format, format + '.xml')}",
        "X-Left-Out": to_json(exported.left_out),
    }
    return StreamingResponse(
        iter(lambda: file.read(1 << 20), b""), 200, headers, EXPORT_FORMATS[format], BackgroundTask(file.close)
    )


@router.post("/import", openapi_extra=BINARY_BODY)
def import_(library: Visitor, file: Upload) -> Json[Imported]:
    """Take in the body: Turtle, JSON-LD, RDF/XML, MPEG-7 or DIG35. If anything is wrong, nothing changes."""
    return Json(library.import_(file))


@router.post("/xmp")
def write_xmp(library: Visitor, sidecars: Sidecars) -> Json[Written]:
    """Merge the annotations of the visitor's own documents into sidecars."""
    return Json(library.write_xmp(sidecars.query, dry_run=sidecars.dry_run))
