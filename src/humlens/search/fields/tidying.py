"""Fields that find what needs tidying."""

import json
from functools import partial

from humlens.catalogue import series
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.documents import candidates
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.media.formats import FORMATS
from humlens.search.fields import Field
from humlens.search.fields.metadata import period
from humlens.search.fields.ranges import between
from humlens.search.scope import Scope, Sql, joined
from humlens.text import fold, suggestion

_SAME_FORMAT = [{".jpg", ".jpeg", ".jpe"}, {".tif", ".tiff"}, {".heic", ".heif", ".hif"}, {".mid", ".midi"}]


def among(numbers: list[int]) -> Sql:
    return Sql(f"d.n IN {JSON_LIST}", (json.dumps(numbers),))


def _added(scope: Scope, value: str) -> Sql:
    return between("d.added", period, value)


def _described(name: str, scope: Scope, value: str) -> Sql:
    """These are asked for too rarely to deserve a folded column."""
    query = scope.select(
        f"d.n, json_extract(m.merged, '$.{name}')",
        tables="descriptions m CROSS JOIN documents d ON d.n = m.document",
        where=f"instr(m.merged, '\"{name}\": ') AND json_extract(m.merged, '$.{name}') NOT NULL",
        right=Right.METADATA,
    )
    texts = scope.db.cached(query.identity, lambda: [(number, fold(text)) for number, text in query])
    return among([number for number, text in texts if fold(value) in text])


def _format(scope: Scope, value: str) -> Sql:
    """A photo has the formats of its RAW file and its clip too."""
    suffix = f".{fold(value).lstrip('.')}"
    if suffix == ".raw":
        suffixes = {name for name, known in FORMATS.items() if known.raw}
    elif suffix in FORMATS:
        suffixes = next((same for same in _SAME_FORMAT if suffix in same), {suffix})
    else:
        names = {"raw", *(name[1:] for name in FORMATS)}
        raise UsageError(f"There is no format '{value}'. {suggestion(suffix[1:], names)}")
    return joined("OR", (Sql("instr(d.folded_name || '/', ?)", (f"{one}/",)) for one in sorted(suffixes)))


def _stack(scope: Scope, value: str) -> Sql:
    known = [number for number in candidates(scope, value, paths=False) if scope.has(Right.METADATA, number)]
    return among(series.members(scope.db, known[0]) if known else [])


FIELDS = [
    Field("added", "added:2024-05..", "When it came into the library, in UTC", _added),
    Field("caption", "caption:harbour", "Part of the caption", partial(_described, "caption")),
    Field("lens", "lens:50mm", "Part of the lens's name", partial(_described, "lens")),
    Field("label", "label:red", "The colour label that another program gave it", partial(_described, "label")),
    Field("format", "format:heic", "A file's suffix, or raw for any camera's RAW file", _format, Right.KNOW),
    Field("stack", "stack:3fa2c1d09b7e5a44", "All in the stack of the document with that id", _stack),
]
