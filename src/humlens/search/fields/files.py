"""Fields about a document's file and where it is."""

import os
from pathlib import Path

from humlens.catalogue import collections
from humlens.catalogue.rights import Right
from humlens.catalogue.sources import find_source, sources_of
from humlens.devices.addresses import is_url
from humlens.errors import NotFoundError, UsageError
from humlens.media.formats import KINDS
from humlens.search import ordinary
from humlens.search.fields import Field
from humlens.search.fields.tidying import among
from humlens.search.fields.written import SORTS, is_of_sort
from humlens.search.scope import Scope, Sql, joined
from humlens.text import fold, suggestion

_KIND_SYNONYMS = {"image": "photo", "picture": "photo", "music": "audio", "sound": "audio", "movie": "video"}
_STATES = {
    "offline": ("NOT d.available", Right.KNOW),
    "online": ("d.available", Right.KNOW),
    "kept": ("d.n IN (SELECT document FROM kept)", Right.OWN),
    "undated": ("d.captured IS NULL AND d.kind IN ('photo', 'video')", Right.METADATA),
    "unplaced": ("d.n NOT IN (SELECT document FROM located) AND d.kind IN ('photo', 'video')", Right.METADATA),
    "untagged": ("NOT EXISTS (SELECT 1 FROM tags WHERE document = d.n AND NOT removed)", Right.METADATA),
}
_STATE_NAMES = (*_STATES, "unfiled", "missing", "stacked", *SORTS)
_LOCATED = "d.n IN (SELECT document FROM locations WHERE {})"


def _name(scope: Scope, value: str) -> Sql:
    return Sql("instr(replace(d.folded_name, '''', ''), ?) > 0", (fold(value).replace("'", ""),))


def _kind(scope: Scope, value: str) -> Sql:
    kind = fold(value).removesuffix("s")
    kind = _KIND_SYNONYMS.get(kind, kind)
    if kind not in KINDS:
        raise UsageError(f"There is no kind '{value}'. {suggestion(kind, KINDS)}")
    return Sql("d.kind = ?", (kind,))


def _state(scope: Scope, value: str) -> Sql:
    state = fold(value).replace("-", "")
    if state == "missing":
        return among(ordinary.missing(scope))
    if state == "stacked":
        return among([number for stack in ordinary.stacks_in(scope, ()) for number in stack])
    if state.removesuffix("s") in SORTS:
        return is_of_sort(scope, state.removesuffix("s"))
    if state == "unfiled":
        albums = "SELECT id FROM collections WHERE owner = ? AND folded != ?"
        filed = f"SELECT document FROM collection_items WHERE collection IN ({albums})"
        return Sql(f"d.n NOT IN ({filed})", (scope.user.id, collections.FAVOURITES))
    if state not in _STATES:
        raise UsageError(f"There is no state '{value}'. {suggestion(state, _STATE_NAMES)}")
    condition, right = _STATES[state]
    return Sql(condition if right is Right.KNOW else f"{condition} AND {scope.may(right)}")


def _source(scope: Scope, value: str) -> Sql:
    try:
        return Sql(_LOCATED.format("source = ?"), (find_source(scope.db, scope.user, value).id,))
    except NotFoundError as error:
        raise UsageError(str(error)) from None


def _folder(scope: Scope, value: str) -> Sql:
    """Whole levels anywhere in the path, the source's own folders included."""
    levels = fold(Path(os.path.expanduser(value)).as_posix()).strip("/")
    parts = []
    for source in sources_of(scope.db, scope.user):
        root = "/" + fold(Path(source.root).as_posix()).strip("/")
        # Above the source only a full path counts, or `folder:home` would match everything.
        above = root if is_url(value) or os.path.isabs(os.path.expanduser(value)) else root[root.rindex("/") :]
        parts.append(Sql("(source = ? AND instr(? || folded_folder, ?))", (source.id, above, f"/{levels}/")))
    inside = joined("OR", parts)
    return Sql(_LOCATED.format(inside.text), inside.values)


def _collection(scope: Scope, value: str) -> Sql:
    collection, _ = collections.lookup(scope, value, to_read=True)
    return Sql("d.n IN (SELECT document FROM collection_items WHERE collection = ?)", (collection,))


FIELDS = [
    Field("name", "name:holiday", "Part of the file's name", _name, Right.KNOW),
    Field("kind", "kind:audio", f"One of {', '.join(sorted(KINDS))}", _kind, Right.KNOW),
    Field("is", "is:offline", f"One of {', '.join(_STATE_NAMES)}", _state, Right.KNOW),
    Field("source", "source:nas", "The name of a source", _source, Right.OWN),
    Field("folder", "folder:2020/italy", "Whole folder names anywhere in the path", _folder, Right.OWN),
    Field("in", "in:favourites", "A collection, in its order, or a saved search", _collection, Right.KNOW),
]
