"""Searching."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Query

from humlens.analysers import all_scalars
from humlens.library import Library
from humlens.media.regions import parse_region
from humlens.model.hits import Duplicates, Hit
from humlens.model.overviews import Facet
from humlens.model.reading import Phrase
from humlens.model.record import Record
from humlens.search.fields import all_fields
from humlens.search.filters import all_sorts
from humlens.search.request import LEARNERS
from humlens.search.spaces import space_names
from humlens.web.common import BINARY_BODY, Upload, Visitor
from humlens.web.routing import Json, api_router

router = api_router("search")

_LONGEST_READING = 300
"""In characters. Proxies refuse long headers, and `/reading` has all of it."""


class QueryField(Record):
    name: str
    example: str
    help: str


class Language(Record):
    fields: list[QueryField]
    sorts: list[str]
    scalars: dict[str, str]
    spaces: list[str]
    learners: list[str]


@dataclass
class Asked:
    """What decides the hits."""

    q: str = ""
    by: str = ""
    hum: str = ""
    region: str = ""
    icon: Annotated[tuple[str, ...], Query(description="Placed colours: `blue@top`, `#c01020@0.4,0.4,0.2,0.2`")] = ()
    yes: Annotated[tuple[str, ...], Query(description="The ids of hits that are wanted")] = ()
    no: Annotated[tuple[str, ...], Query(description="The ids of hits that are not")] = ()
    learner: str = ""

    def parts(self) -> dict[str, Any]:
        return {
            "region": parse_region(self.region) if self.region else None,
            "by": self.by or None,
            "hum": self.hum or None,
            "icons": self.icon,
            "yes": self.yes,
            "no": self.no,
            "learner": self.learner,
        }


@dataclass
class Parameters(Asked):
    propose: Annotated[bool, Query(description="List what is most worth judging next")] = False
    limit: int = 50
    offset: int = 0

    def answer(self, library: Library, **example: Any) -> Json[list[Hit]]:
        hits = library.find(
            self.q, propose=self.propose, limit=self.limit or None, offset=self.offset, **self.parts(), **example
        )
        about = {"X-Total": hits.total, "X-Unanalysed": hits.unanalysed, "X-Notes": hits.notes}
        about["X-Reading"] = str(hits.reading)[:_LONGEST_READING]
        return Json(hits, headers={name: json.dumps(value) for name, value in about.items()})


@router.get("/search")
def search(
    library: Visitor, parameters: Annotated[Parameters, Depends()], like: Annotated[tuple[str, ...], Query()] = ()
) -> Json[list[Hit]]:
    """The hits, best first. Each `like` is a document's id, and `hum` typed notes or a contour.

    The headers X-Total, X-Unanalysed, X-Notes and X-Reading say more.
    """
    return parameters.answer(library, like=[id for id in like if id])


@router.post("/search", openapi_extra=BINARY_BODY)
def search_by_upload(
    library: Visitor, parameters: Annotated[Parameters, Depends()], example: Upload, sketch: bool = False
) -> Json[list[Hit]]:
    """Search by the file in the request's body, which is a drawing if `sketch` is set.

    `name` is its file name, which all but plain pictures need.
    """
    return parameters.answer(library, **{"sketch" if sketch else "like": example})


@router.get("/facets")
def facets(
    library: Visitor, asked: Annotated[Asked, Depends()], like: Annotated[tuple[str, ...], Query()] = (), limit: int = 0
) -> Json[list[Facet]]:
    """The values of fields among a search's confident hits, with counts and the term that narrows to each.

    `limit` is the most values of each field, and 0 gives all.
    """
    return Json(library.facets(asked.q, limit=limit or None, like=[id for id in like if id], **asked.parts()))


@router.post("/facets", openapi_extra=BINARY_BODY)
def facets_by_upload(
    library: Visitor, asked: Annotated[Asked, Depends()], example: Upload, sketch: bool = False, limit: int = 0
) -> Json[list[Facet]]:
    """The facets of a search by the file in the request's body."""
    parts = asked.parts() | {"sketch" if sketch else "like": example}
    return Json(library.facets(asked.q, limit=limit or None, **parts))


@router.get("/reading")
def reading(library: Visitor, q: str = "") -> Json[list[Phrase]]:
    """How the words of a query are understood, with the queries that take each phrase out or make it plain words."""
    return Json(library.reading(q))


@router.get("/language")
def language(library: Visitor) -> Json[Language]:
    """The fields, sort keys, spaces and learners that a search can name."""
    fields = [QueryField(name=field.name, example=field.example, help=field.help) for field in all_fields().values()]
    scalars = {scalar.name: scalar.title for scalar, _ in all_scalars() if not scalar.matches}
    return Json(
        Language(fields=fields, sorts=[*all_sorts()], scalars=scalars, spaces=space_names(), learners=[*LEARNERS])
    )


@router.get("/duplicates")
def duplicates(library: Visitor, near: bool = True) -> Json[list[Duplicates]]:
    """Groups of files that are there more than once."""
    return Json(library.duplicates(near=near))
