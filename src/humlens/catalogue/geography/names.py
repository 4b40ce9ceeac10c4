"""Which places a name can mean."""

from dataclasses import dataclass, field
from functools import lru_cache

from humlens.catalogue.geography import gazetteer
from humlens.catalogue.geography.spelling import Naming, key

_LEVELS_TO_A_TOWN, _MOST_LEVELS = 4, 6
_WEIGHT_OF_ANOTHER_NAME = 0.25


@dataclass(frozen=True)
class Place:
    """`kind` is `continent`, `country`, `region` or `town`. The position of a region is that of its largest town.

    `paths` is the place's own, as in `Europe/Italy`. An area that is no level of any path, such as an island or
    Scandinavia, has those of its parts. `other_names` are in the form of `spelling.key`.
    """

    kind: str
    name: str
    paths: tuple[str, ...]
    latitude: float
    longitude: float
    people: int
    is_well_known: bool
    other_names: tuple[str, ...] = field(repr=False, compare=False)

    @property
    def path(self) -> str:
        return self.paths[0]

    def contains(self, path: str) -> bool:
        """Whether the path of a position lies in it. A town may stand there as a district, after its city."""
        levels = path.split("/")
        enclosing = ["/".join(levels[:count]) for count in range(1, len(levels) + 1)]
        if self.kind == "town" or len(levels) > _LEVELS_TO_A_TOWN:  # Florida in New York is no part of Florida
            enclosing.append("/".join([*levels[:-2], levels[-1]]))
        return any(one in self.paths for one in enclosing)


@lru_cache(4096)
def places_named(text: str, *, codes: bool = False) -> tuple[Place, ...]:
    """All that a name in any language can mean, the likeliest first.

    `Paris, Texas` and `Canada/London` choose among namesakes. With `codes`, `NL` and `NLD` are names too.
    """
    name, *enclosing = text.split(",") if "," in text else reversed(text.strip("/").split("/"))
    if not enclosing:
        return tuple(_called(name, codes))
    if len(enclosing) > _MOST_LEVELS:
        return ()
    found = _called(name, codes)
    if exact := [place for place in found if key(place.path) == key(text)]:
        return tuple(exact)
    for outer in (_called(one, codes=True) for one in enclosing):
        found = [place for place in found if any(other.contains(place.path) for other in outer)]
    return tuple(found or _called(text, codes))


def town_named(text: str) -> Place | None:
    """The likeliest town. Whoever types Italy or Florida does not mean a small namesake somewhere else."""
    named = places_named(text)
    for town in (place for place in named if place.kind == "town"):
        likeliest = named[0]
        is_rival = likeliest.kind == "region" and (town.is_well_known or not likeliest.is_well_known)
        if is_rival or likeliest.contains(town.path):
            return town
    return None


@lru_cache(16384)
def places_along(path: str) -> tuple[Place, ...]:
    """The places that the levels of a position's path name."""
    named = (_of_level(level) for level in dict.fromkeys(path.split("/")))
    return tuple(place for places in named for place in places if place.contains(path))


@lru_cache(4096)
def _of_level(level: str) -> list[Place]:
    return [place for place, naming in _listed(level) if naming == Naming.OWN]


def _listed(name: str) -> list[tuple[Place, Naming]]:
    rows = gazetteer.ask(
        "SELECT kind, name, paths, latitude, longitude, people, well_known, other_names, naming "
        "FROM names JOIN places ON id = place WHERE key = ?",
        key(name),
    )
    return [
        (Place(kind, own, tuple(paths.split("\n")), north, east, people, bool(known), tuple(others.splitlines())), how)
        for kind, own, paths, north, east, people, known, others, how in rows
    ]


def _called(name: str, codes: bool) -> list[Place]:
    listed = _listed(name)
    usual = [place for place, naming in listed if naming <= Naming.USUAL or (codes and naming == Naming.CODE)]
    others = [place for place, naming in listed if naming == Naming.OTHER and not _is_overshadowed(place, usual)]

    def rank(place: Place) -> tuple[bool, bool, float]:
        weight = _WEIGHT_OF_ANOTHER_NAME if place in others else 1
        return place.kind in ("continent", "country"), place.is_well_known, weight * place.people

    return sorted([*usual, *others], key=rank, reverse=True)


def _is_overshadowed(town: Place, namesakes: list[Place]) -> bool:
    """Munich is Monaco in Italian, and Dayton was once Venice, but whoever types those names means neither."""
    continent = town.path.split("/")[0]
    return any(
        (other.kind in ("continent", "country") and not (town.is_well_known and other.contains(town.path)))
        or (other.people > _WEIGHT_OF_ANOTHER_NAME * town.people and not other.path.startswith(continent))
        for other in namesakes
        if other.is_well_known
    )
