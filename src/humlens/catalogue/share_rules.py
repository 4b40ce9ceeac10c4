"""The rules by which the grants that bear on a document become each user's rights on it.

Content and metadata are decided apart, and first for each of a document's locations. For one holder the nearest
grant stands: on the document, else on a collection, else on the deepest folder. A user's own `hide` outranks their
groups, and a group's `hide` yields only to a share that is at least as near. A document that is hidden at any of its
locations is hidden, and a holder who has shares at several gets the least of them. Otherwise the user has the most
that they and their groups were given. Guests get nothing that is hidden from anyone, unless their link names the
document itself. A `hide` from everyone yields to no link, and only to a share that is nearer.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

HIDE = 0
ASPECTS = ("content", "metadata")

# A folder's nearness is the number of its levels. Another user's open album is further than all that the owner says.
ON_DOCUMENT, BY_QUERY, ON_COLLECTION, CONTRIBUTED = 3_000_000, 2_000_000, 1_000_000, -1

_Standing = dict[int, tuple[int, int]]
"""The nearness and level that stand for each holder at one location."""


class Grant(NamedTuple):
    nearness: int
    holder: int
    content: int | None
    metadata: int | None


class Holders(NamedTuple):
    """The members of each group, the holders that are guest links, and the group that stands for everyone."""

    groups: dict[int, list[int]]
    guests: frozenset[int]
    everyone: int | None


class Coverage(NamedTuple):
    """The grants on a document or its collections, and for each of its locations those on the folders above it."""

    everywhere: frozenset[Grant] = frozenset()
    folders: frozenset[frozenset[Grant]] = frozenset()

    def by_location(self) -> list[frozenset[Grant]]:
        return [self.everywhere | grants for grants in self.folders] or [self.everywhere]


def rights(coverage: Coverage, holders: Holders) -> Iterator[tuple[int, int, int]]:
    """Each user who has any right, with their levels for content and metadata."""
    found: defaultdict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(ASPECTS, HIDE))
    named = {grant.holder for grant in coverage.everywhere if grant.nearness == ON_DOCUMENT}
    left_out: frozenset[int] = frozenset()
    for aspect in ASPECTS:  # a guest who is left out of the content is left out of the metadata too
        if hidden := hidden_from(coverage, aspect):
            left_out |= holders.guests if holders.everyone in hidden else holders.guests - named
        by_user = defaultdict(list)
        for nearest in _capped([_nearest(grants, aspect) for grants in coverage.by_location()]):
            for user, level in _levels(nearest, holders).items():
                by_user[user].append(level)
        for user, levels in by_user.items():
            if HIDE not in levels and user not in left_out:
                found[user][aspect] = max(levels)
    return ((user, found[user]["content"], found[user]["metadata"]) for user in sorted(found))


def hidden_from(coverage: Coverage, aspect: str) -> set[int]:
    """The holders for whom a `hide` stands at any location."""
    standing = (_nearest(grants, aspect) for grants in coverage.by_location())
    return {holder for nearest in standing for holder, (_, level) in nearest.items() if level == HIDE}


def only_hides(folders: Iterable[frozenset[Grant]]) -> frozenset[frozenset[Grant]]:
    """The hides that stand at some locations which cannot share anything."""
    hides = (frozenset(_standing_hides(grants)) for grants in folders)
    return frozenset(filter(None, hides))


def _standing_hides(grants: frozenset[Grant]) -> Iterator[Grant]:
    for aspect, levels in (("content", (HIDE, None)), ("metadata", (None, HIDE))):
        for holder, (nearness, level) in _nearest(grants, aspect).items():
            if level == HIDE:
                yield Grant(nearness, holder, *levels)


def _nearest(grants: Iterable[Grant], aspect: str) -> _Standing:
    """Of equally near grants, `hide` wins, and else the most."""
    stated = [(grant.nearness, getattr(grant, aspect), grant.holder) for grant in grants]
    stated = [item for item in stated if item[1] is not None]
    stated.sort(key=lambda item: (item[0], item[1] == HIDE, item[1]))
    return {holder: (nearness, level) for nearness, level, holder in stated}


def _capped(locations: list[_Standing]) -> Iterator[_Standing]:
    """A share gives no more than its holder has at any other location, and nothing if that is a `hide`."""
    for standing in locations:
        capped = {}
        for holder, (nearness, level) in standing.items():
            least = min(other[holder][1] for other in locations if holder in other)
            if level == HIDE or least != HIDE:
                capped[holder] = nearness, least
        yield capped


def _levels(nearest: _Standing, holders: Holders) -> dict[int, int]:
    """At one location, the level of each user whom any grant reaches."""
    reaching = defaultdict(list)
    for holder, (nearness, level) in nearest.items():
        for user in holders.groups.get(holder, [holder]):
            reaching[user].append((nearness + (holder == holders.everyone), level))
    levels = {}
    for user, standings in reaching.items():
        nearest_hide = max((nearness for nearness, level in standings if level == HIDE), default=CONTRIBUTED)
        hidden_by_name = user in nearest and nearest[user][1] == HIDE
        levels[user] = HIDE if hidden_by_name else max(level for near, level in standings if near >= nearest_hide)
    return levels
