"""Musical keys: a recording's key and its timeline, and the counts for a key wheel."""

from humlens.model.music import KeyCount, Keys
from humlens.web.common import Visitor
from humlens.web.routing import Body, Json, api_router, change_header

router = api_router("keys")


class Choice(Body):
    key: str


@router.get("/keys")
def key_counts(library: Visitor, q: str = "") -> Json[list[KeyCount]]:
    """The 24 keys in Camelot order, each with its names, its compatible keys and its count among the hits of `q`."""
    return Json(library.key_counts(q))


@router.get("/documents/{id}/key")
def keys(library: Visitor, id: str) -> Json[Keys]:
    """The key that counts and its origin. `detected` has the confidence, runner-up, tuning and `timeline`."""
    return Json(library.keys(id))


@router.put("/documents/{id}/key")
def set_key(library: Visitor, id: str, choice: Choice) -> Json[Keys]:
    """Set the key, in any notation, or to `none`. Answers as GET does."""
    change = library.set_key(id, choice.key)
    return Json(library.keys(id), headers=change_header(change))


@router.delete("/documents/{id}/key")
def unset_key(library: Visitor, id: str) -> Json[Keys]:
    """Go back to the tagged or the detected key. Answers as GET does."""
    change = library.unset_key(id)
    return Json(library.keys(id), headers=change_header(change))
