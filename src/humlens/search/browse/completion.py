"""Ways to finish a term of a query that is being typed."""

from humlens.catalogue.collections import collections_of
from humlens.catalogue.saved_concepts import concepts_of
from humlens.catalogue.sources import sources_of
from humlens.model.overviews import Completion
from humlens.search.browse.facets import COUNTED, values_of
from humlens.search.fields import all_fields
from humlens.search.filters import all_sorts
from humlens.search.query import term
from humlens.search.scope import EVERYTHING, Scope
from humlens.text import fold, words

_OFFERED_FOR_BARE_WORDS = (
    "who",
    "event",
    "tag",
    "where",
    "scene",
    "in",
    "concept",
    "artist",
    "album",
    "genre",
    "camera",
)


def completions(scope: Scope, text: str, limit: int) -> list[Completion]:
    """After a field and its colon, that field's values. Otherwise fields, and names that have a word so beginning."""
    field, colon, typed = text.partition(":")
    if colon:
        return _values(scope, field.lower(), typed.strip('"'))[:limit]
    helps = {name: field.help for name, field in all_fields().items()} | {"sort": "The order of the hits"}
    fields = [Completion(f"{name}:", name, help=help) for name, help in helps.items() if name.startswith(fold(text))]
    if not text:
        return sorted(fields, key=lambda offer: offer.field)
    found: dict[str | None, Completion] = {}
    for field in _OFFERED_FOR_BARE_WORDS:
        for offer in _values(scope, field, text.strip('"')):
            found.setdefault(offer.value, offer)
    return [*fields, *sorted(found.values(), key=lambda offer: -(offer.count or 0))][:limit]


def _values(scope: Scope, field: str, typed: str) -> list[Completion]:
    start = " " + " ".join(words(typed))
    return [
        Completion(term(field, value), field, value, count)
        for value, count in _known(scope, field)
        if start in " " + " ".join(words(value))
    ]


def _known(scope: Scope, field: str) -> list[tuple[str, int | None]]:
    if field in COUNTED:
        return [(one.value, one.count) for one in values_of(scope, field, EVERYTHING)]
    if field == "in":
        return [(collection.name, collection.size) for collection in collections_of(scope)]
    if field == "concept":
        return [(concept.name, None) for concept in concepts_of(scope)]
    if field == "source":
        return [(source.name, None) for source in sources_of(scope.db, scope.user)]
    fixed = {
        "is": ["offline", "online", "kept", "screenshot", "document"],
        "sort": [sign + key for key in all_sorts() for sign in ("", "-")],
    }
    return [(value, None) for value in fixed.get(field, [])]
