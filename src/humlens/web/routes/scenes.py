"""The labelled regions of pictures."""

from pydantic import Field

from humlens.model.documents import StoredScene
from humlens.model.record import Record
from humlens.web.common import BINARY_BODY, Upload, Visitor
from humlens.web.routing import Body, Json, api_router

router = api_router("scenes")


class SceneTags(Body):
    tags: list[str] = Field(max_length=50)


class Classes(Record):
    """The names of the visitor's own classes, or null for the shipped ones."""

    classes: list[str] | None


@router.get("/documents/{id}/scene")
def scene(library: Visitor, id: str, pixels: bool = False) -> Json[StoredScene]:
    """The regions, each with a label, a share and an outline in fractions of the picture, and their relations.

    With `pixels` the outlines follow the picture's edges, which takes about a second.
    """
    if not pixels:
        return Json(library.scene(id))
    return Json(StoredScene(**library.scene_pixels(id).to_json(fractions=True)))


@router.put("/scenes/classes")
def learn(library: Visitor, wanted: SceneTags) -> Json[Classes]:
    """Learn the regions with these tags as classes for the visitor's photos, or without tags go back to the shipped."""
    model = library.learn_scenes(*wanted.tags) if wanted.tags else None
    library.use_scenes(model=model)
    return Json(Classes(classes=[*model.names] if model else None))


@router.put("/scenes/rules", status_code=204, openapi_extra=BINARY_BODY)
def rules(library: Visitor, turtle: Upload) -> None:
    """Replace the rules for the visitor's photos with the Turtle in the body. An empty body restores the shipped."""
    library.use_scenes(rules=turtle if turtle.stat().st_size else None)
