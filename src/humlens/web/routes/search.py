"""Searching."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends

from humlens.library import Library
from humlens.media.regions import parse_region
from humlens.search.fields import all_fields
from humlens.search.filters import SORTS
from humlens.search.spaces import space_names
from humlens.web.common import BINARY_BODY, Json, Upload, Visitor

router = APIRouter(prefix="/api", tags=["search"])


@dataclass
class Parameters:
    q: str = ""
    by: str = ""
    hum: str = ""
    region: str = ""
    limit: int = 50
    offset: int = 0

    def answer(self, library: Library, like: str | Path | None) -> Json:
        region = parse_region(self.region) if self.region else None
        hits = library.find(
            self.q,
            like=like,
            region=region,
            by=self.by or None,
            hum=self.hum or None,
            limit=self.limit or None,
            offset=self.offset,
        )
        about = {"X-Total": hits.total, "X-Unanalysed": hits.unanalysed, "X-Notes": hits.notes}
        return Json(hits, headers={name: json.dumps(value) for name, value in about.items()})


@router.get("/search")
def search(library: Visitor, parameters: Annotated[Parameters, Depends()], like: str = "") -> Json:
    """The hits, best first. `like` is a document's id, and `hum` typed notes or a contour.

    The headers X-Total, X-Unanalysed and X-Notes say more.
    """
    return parameters.answer(library, like or None)


@router.post("/search", openapi_extra=BINARY_BODY)
def search_by_upload(library: Visitor, parameters: Annotated[Parameters, Depends()], example: Upload) -> Json:
    """Search by the file in the request's body. `name` is its file name, which all but plain pictures need."""
    return parameters.answer(library, example)


@router.get("/language")
def language(library: Visitor) -> Json:
    """The fields, sort keys and spaces that a search can name."""
    fields = [{"name": field.name, "example": field.example, "help": field.help} for field in all_fields().values()]
    return Json({"fields": fields, "sorts": list(SORTS), "spaces": space_names()})


@router.get("/duplicates")
def duplicates(library: Visitor, near: bool = True) -> Json:
    """Groups of files that are there more than once."""
    return Json(library.duplicates(near=near))
