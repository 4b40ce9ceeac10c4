"""The places that a typed name means in one user's library."""

import json
from functools import lru_cache

from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.geography.names import places_along, places_named
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path
from humlens.search.scope import Scope, Sql
from humlens.text import fold


def located(scope: Scope, name: str) -> Sql:
    """The position lies in a place of that name, or its path has those very levels."""
    places, typed = places_named(name, codes=True), folded_path(name)
    levels = {typed.split("/")[-2], *(fold(path.rpartition("/")[2]) for place in places for path in place.paths)}
    candidates = scope.db.all(
        f"SELECT DISTINCT id, path, folded FROM term_levels JOIN terms ON id = term WHERE level IN {JSON_LIST}",
        json.dumps(sorted(levels)),
    )
    terms = [id for id, path, folded in candidates if typed in folded or any(one.contains(path) for one in places)]
    return Sql(f"d.n IN (SELECT document FROM located WHERE term IN {JSON_LIST})", (json.dumps(terms),))


def tag_spellings(scope: Scope, name: str) -> list[str]:
    """The name, and the levels of tags that are other names of the place which it most likely means.

    A path means only itself, so that it finds what its facet has counted.
    """
    if "/" in name:
        return [name]
    likeliest = places_named(name, codes=True)[:1]
    others = [other for place in likeliest for other in (fold(place.name), *place.other_names)]
    used = scope.db.column(f"SELECT DISTINCT level FROM term_levels WHERE level IN {JSON_LIST}", json.dumps(others))
    return [name, *(level for level in used if level != fold(name) and places_named(level)[:1] == likeliest)]


def holds(scope: Scope, name: str) -> bool:
    """Whether the user sees any position in a place of that name."""
    places = places_named(name)
    held = _paths_by_level(scope) if places else {}
    return any(
        place.contains(path)
        for place in places
        for part in place.paths
        for path in held.get(part.rpartition("/")[2], ())
    )


def names_held(scope: Scope) -> dict[str, str]:
    """For every folded name, in any language, of a place in which the user sees a position: that place's own name."""

    def listed() -> dict[str, str]:
        return _names_along(tuple(dict.fromkeys(path for paths in _paths_by_level(scope).values() for path in paths)))

    return scope.db.cached(("names of places", scope.user), listed)


@lru_cache(16)
def _names_along(paths: tuple[str, ...]) -> dict[str, str]:
    """Most changes to a library leave its places as they were."""
    places = dict.fromkeys(place for path in paths for place in places_along(path))
    others = {other: place.name for place in places for other in place.other_names}
    return others | {fold(level): level for path in paths for level in path.split("/")}


def _paths_by_level(scope: Scope) -> dict[str, list[str]]:
    """The paths of the positions that the user sees, under each of their levels."""
    seen = scope.select(
        "1", tables="located l CROSS JOIN documents d ON d.n = l.document", where="l.term = t.id", right=Right.METADATA
    )

    def listed() -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in scope.db.column(f"SELECT path FROM terms t WHERE EXISTS ({seen.text}) ORDER BY path"):
            for level in path.split("/"):
                paths.setdefault(level, []).append(path)
        return paths

    return scope.db.cached(seen.identity, listed)
