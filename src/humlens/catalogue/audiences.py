"""From grants to each user's rights on each document.

Content and metadata are decided apart, and first for each of a document's locations. For one holder the nearest
grant stands: on the document, else on a collection, else on the deepest folder. A user's own `hide` outranks their
groups, and a group's `hide` yields only to a share that is at least as near. A document that is hidden at any of its
locations is hidden. Otherwise the user has the most that they were given.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from humlens.catalogue.database import Database

HIDE = 0
ASPECTS = ("content", "metadata")

_ON_DOCUMENT, _ON_COLLECTION = 2_000_000, 1_000_000  # a folder's nearness is the number of its levels
_GRANT = "g.holder, g.content, g.metadata"
_IN_FOLDER = "g.source = {0}.source AND substr({0}.path, 1, length(g.folder)) = g.folder"


class _Grant(NamedTuple):
    nearness: int
    holder: int
    content: int | None
    metadata: int | None


class _Coverage(NamedTuple):
    """The grants on a document or its collections, and for each of its locations those on the folders above it."""

    everywhere: frozenset[_Grant] = frozenset()
    folders: frozenset[frozenset[_Grant]] = frozenset()

    def by_location(self) -> list[frozenset[_Grant]]:
        return [self.everywhere | grants for grants in self.folders] or [self.everywhere]


def settle(db: Database) -> None:
    """Bring the audiences up to date with the change that is about to be committed."""
    _keep_hidden(db)
    groups = defaultdict(list)
    for group, user in db.all('SELECT "group", user FROM members'):
        groups[group].append(user)
    coverages = _coverages(db)
    audiences: dict[_Coverage, int] = {}
    changes, left = [], False
    for document, parent, former, removed in db.all(
        "SELECT d.n, d.lead, d.audience, u.kind = 'removed' FROM documents d "
        "JOIN users u ON u.id = d.owner WHERE d.n IN (SELECT document FROM unsettled)"
    ):
        coverage = _Coverage() if removed else coverages[document]
        if parent and not removed:  # a RAW file or clip goes by the photo that stands for it, and by its own folders
            coverage = _Coverage(coverages[parent].everywhere, coverages[parent].folders | _hiding(coverage.folders))
        if coverage not in audiences:
            audiences[coverage] = _audience(db, _rights(coverage, groups))
        if audiences[coverage] != former:
            changes.append((audiences[coverage], document))
            left = left or bool(former)
    db.connection.executemany("UPDATE documents SET audience = ? WHERE n = ?", changes)
    db.run("DELETE FROM unsettled")
    if left:
        db.run("DELETE FROM audiences WHERE id NOT IN (SELECT audience FROM documents WHERE audience)")


def _hiding(folders: frozenset[frozenset[_Grant]]) -> frozenset[frozenset[_Grant]]:
    return frozenset(grants for grants in folders if any(HIDE in (each.content, each.metadata) for each in grants))


def _coverages(db: Database) -> defaultdict[int, _Coverage]:
    """Of the unsettled documents, and of the others in their stacks."""
    for column, other in (("lead", "n"), ("n", "lead")):
        db.run(
            f"INSERT INTO unsettled (document) SELECT {column} FROM documents "
            f"WHERE lead NOT NULL AND {other} IN (SELECT document FROM unsettled)"
        )
    everywhere = defaultdict(set)
    for document, *grant in db.run(
        "WITH u AS (SELECT DISTINCT document FROM unsettled) "
        f"SELECT u.document, {_ON_DOCUMENT}, {_GRANT} FROM u CROSS JOIN grants g ON g.document = u.document "
        f"UNION ALL SELECT u.document, {_ON_COLLECTION}, {_GRANT} FROM u "
        "CROSS JOIN collection_items i ON i.document = u.document CROSS JOIN grants g ON g.collection = i.collection "
        "CROSS JOIN documents d ON d.n = u.document AND d.owner = g.owner"
    ):
        everywhere[document].add(_Grant(*grant))
    folders = _folder_grants(db, "(SELECT DISTINCT document FROM unsettled) u CROSS JOIN locations l USING (document)")
    coverages: defaultdict[int, _Coverage] = defaultdict(_Coverage)
    for document in everywhere.keys() | folders.keys():
        coverages[document] = _Coverage(frozenset(everywhere[document]), frozenset(folders[document]))
    return coverages


def _folder_grants(db: Database, locations: str) -> defaultdict[int, set[frozenset[_Grant]]]:
    """For each document, the grants above each of its places among the SQL table `l`."""
    at_location = defaultdict(set)
    for document, location, folder, *grant in db.run(
        f"SELECT l.document, l.rowid, g.folder, {_GRANT} FROM {locations} "
        f"CROSS JOIN grants g ON {_IN_FOLDER.format('l')}"
    ):
        at_location[document, location].add(_Grant(folder.count(b"/"), *grant))
    folders = defaultdict(set)
    for (document, _), grants in at_location.items():
        folders[document].add(frozenset(grants))
    return folders


def _nearest(grants: Iterable[_Grant], aspect: str) -> dict[int, tuple[int, int]]:
    """The nearness and level that stand for each holder. Of equally near grants, `hide` wins, and else the most."""
    stated = [(grant.nearness, getattr(grant, aspect), grant.holder) for grant in grants]
    stated = [item for item in stated if item[1] is not None]
    stated.sort(key=lambda item: (item[0], item[1] == HIDE, item[1]))
    return {holder: (nearness, level) for nearness, level, holder in stated}


def _levels(grants: Iterable[_Grant], aspect: str, groups: dict[int, list[int]]) -> dict[int, int]:
    """At one location, the level of each user whom any grant reaches."""
    nearest, reaching = _nearest(grants, aspect), defaultdict(list)
    for holder, standing in nearest.items():
        for user in groups.get(holder, [holder]):
            reaching[user].append(standing)
    levels = {}
    for user, standings in reaching.items():
        nearest_hide = max((nearness for nearness, level in standings if level == HIDE), default=0)
        hidden_by_name = user in nearest and nearest[user][1] == HIDE
        levels[user] = HIDE if hidden_by_name else max(level for near, level in standings if near >= nearest_hide)
    return levels


def _rights(coverage: _Coverage, groups: dict[int, list[int]]) -> Iterator[tuple[int, int, int]]:
    """Each user who has any right, with their levels for content and metadata."""
    rights: defaultdict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(ASPECTS, HIDE))
    for aspect in ASPECTS:
        by_user = defaultdict(list)
        for grants in coverage.by_location():
            for user, level in _levels(grants, aspect, groups).items():
                by_user[user].append(level)
        for user, levels in by_user.items():
            if HIDE not in levels:
                rights[user][aspect] = max(levels)
    return ((user, rights[user]["content"], rights[user]["metadata"]) for user in sorted(rights))


def _audience(db: Database, rights: Iterable[tuple[int, int, int]]) -> int:
    if not (rights := list(rights)):
        return 0
    audience: int | None = db.value("SELECT id FROM audiences WHERE key = ?", json.dumps(rights))
    if not audience:
        audience = db.insert("audiences", key=json.dumps(rights))
        _admit(db, audience, rights)
    return audience


def rebuild(db: Database) -> None:
    """Spell out each audience's rights again. Which one a document has is left to `settle`."""
    db.run("DELETE FROM access")
    for audience, key in db.all("SELECT id, key FROM audiences"):
        _admit(db, audience, json.loads(key))


def _admit(db: Database, audience: int, rights: Iterable[tuple[int, int, int]]) -> None:
    for user, content, metadata in rights:
        db.insert("access", user=user, audience=audience, content=content, metadata=metadata)
    db.run(
        "UPDATE audiences SET seats = (SELECT coalesce(sum((a.content + 2 * (a.metadata > 0)) << 2 * u.seat), 0) "
        "FROM users u CROSS JOIN access a ON a.user = u.id AND a.audience = ?1) WHERE id = ?1",
        audience,
    )


def _keep_hidden(db: Database) -> None:
    """A document that leaves a hidden folder takes the `hide` along, so renaming that folder exposes nothing."""
    left = _folder_grants(db, "unsettled l")
    coverages = _coverages(db) if left else {}
    for document, former_folders in left.items():
        now = coverages[document]
        for aspect in ASPECTS:
            hidden_before = _hidden_from(_Coverage(now.everywhere, frozenset(former_folders)), aspect)
            for holder in hidden_before - _hidden_from(now, aspect):
                db.run(
                    f"INSERT INTO grants (owner, holder, document, {aspect}) SELECT owner, ?, n, {HIDE} FROM documents "
                    f"WHERE n = ? ON CONFLICT (document, holder) DO UPDATE SET {aspect} = {HIDE}",
                    *(holder, document),
                )


def _hidden_from(coverage: _Coverage, aspect: str) -> set[int]:
    """The holders for whom a `hide` stands at any location."""
    standing = (_nearest(grants, aspect) for grants in coverage.by_location())
    return {holder for nearest in standing for holder, (_, level) in nearest.items() if level == HIDE}
