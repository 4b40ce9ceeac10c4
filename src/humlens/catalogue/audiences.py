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

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.descriptions import with_stack_parents
from humlens.catalogue.triggers import Derivation, Input

HIDE = 0
ASPECTS = ("content", "metadata")

_ON_DOCUMENT, _ON_COLLECTION = 2_000_000, 1_000_000  # a folder's nearness is the number of its levels
_GRANT = "g.holder, g.content, g.metadata"
_IN_FOLDER = "g.source = l.source AND substr(l.path, 1, length(g.folder)) = g.folder"
_BITS = (
    "active * (coalesce((SELECT 3 << 2 * bit_slot FROM users WHERE id = documents.owner), 0) "
    "| coalesce((SELECT permission_bits FROM audiences WHERE id = documents.audience), 0))"
)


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


def _update(db: Database, documents: list[int]) -> None:
    stacks = _with_stacks(db, documents)
    _keep_hidden(db)
    groups = defaultdict(list)
    for group, user in db.all('SELECT "group", user FROM members'):
        groups[group].append(user)
    coverages = _coverages(db, stacks)
    audiences: dict[_Coverage, int] = {}
    changes, left = [], False
    for document, parent, former, removed in db.all(
        "SELECT d.n, d.stack_parent, d.audience, u.kind = 'removed' FROM documents d "
        f"JOIN users u ON u.id = d.owner WHERE d.n IN {JSON_LIST}",
        stacks,
    ):
        coverage = _Coverage() if removed else coverages[document]
        if parent and not removed:  # a RAW file or clip goes by the photo that stands for it, and by its own folders
            coverage = _Coverage(coverages[parent].everywhere, coverages[parent].folders | _hiding(coverage.folders))
        if coverage not in audiences:
            audiences[coverage] = _audience(db, _rights(coverage, groups))
        if audiences[coverage] != former:
            changes.append((audiences[coverage], document))
            left = left or bool(former)
    db.run_many("UPDATE documents SET audience = ? WHERE n = ?", changes)
    db.run(
        f"UPDATE documents SET permission_bits = {_BITS} WHERE n IN {JSON_LIST} AND permission_bits != {_BITS}", stacks
    )
    if left:
        db.run("DELETE FROM audiences WHERE id NOT IN (SELECT audience FROM documents WHERE audience)")


def _with_stacks(db: Database, documents: list[int]) -> str:
    """Some documents and the others in their stacks, as JSON."""
    parents = json.dumps(with_stack_parents(db, documents))
    companions = db.column(f"SELECT n FROM documents WHERE stack_parent IN {JSON_LIST}", parents)
    return json.dumps([*{*json.loads(parents), *companions}])


def _hiding(folders: frozenset[frozenset[_Grant]]) -> frozenset[frozenset[_Grant]]:
    return frozenset(grants for grants in folders if any(HIDE in (each.content, each.metadata) for each in grants))


def _coverages(db: Database, documents: str) -> defaultdict[int, _Coverage]:
    """Of the documents in a JSON list."""
    everywhere = defaultdict(set)
    for document, *grant in db.run(
        "WITH u AS (SELECT value AS document FROM json_each(?)) "
        f"SELECT u.document, {_ON_DOCUMENT}, {_GRANT} FROM u CROSS JOIN grants g ON g.document = u.document "
        f"UNION ALL SELECT u.document, {_ON_COLLECTION}, {_GRANT} FROM u "
        "CROSS JOIN collection_items i ON i.document = u.document CROSS JOIN grants g ON g.collection = i.collection "
        "CROSS JOIN documents d ON d.n = u.document AND d.owner = g.owner",
        documents,
    ):
        everywhere[document].add(_Grant(*grant))
    folders = _folder_grants(db, "json_each(?) j CROSS JOIN locations l ON l.document = j.value", documents)
    coverages: defaultdict[int, _Coverage] = defaultdict(_Coverage)
    for document in everywhere.keys() | folders.keys():
        coverages[document] = _Coverage(frozenset(everywhere[document]), frozenset(folders[document]))
    return coverages


def _folder_grants(db: Database, locations: str, *values: str) -> defaultdict[int, set[frozenset[_Grant]]]:
    """For each document, the grants above each of its locations among the SQL table `l`."""
    at_location = defaultdict(set)
    for document, location, folder, *grant in db.run(
        f"SELECT l.document, l.rowid, g.folder, {_GRANT} FROM {locations} CROSS JOIN grants g ON {_IN_FOLDER}",
        *values,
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
    audience: int | None = db.value("SELECT id FROM audiences WHERE rights = ?", json.dumps(rights))
    if not audience:
        audience = db.insert("audiences", rights=json.dumps(rights))
        _admit(db, audience, rights)
    return audience


def _reset(db: Database) -> None:
    """Spell out each audience's rights again."""
    db.run("DELETE FROM access")
    for audience, rights in db.all("SELECT id, rights FROM audiences"):
        _admit(db, audience, json.loads(rights))


def _admit(db: Database, audience: int, rights: Iterable[tuple[int, int, int]]) -> None:
    for user, content, metadata in rights:
        db.insert("access", user=user, audience=audience, content=content, metadata=metadata)
    db.run(
        "UPDATE audiences SET permission_bits = "
        "(SELECT coalesce(sum((a.content + 2 * (a.metadata > 0)) << 2 * u.bit_slot), 0) "
        "FROM users u CROSS JOIN access a ON a.user = u.id AND a.audience = ?1) WHERE id = ?1",
        audience,
    )


def _keep_hidden(db: Database) -> None:
    """A document that leaves a hidden folder takes the `hide` along, so renaming that folder exposes nothing."""
    left = _folder_grants(db, "departures l")
    db.run("DELETE FROM departures")
    coverages = _coverages(db, json.dumps([*left])) if left else {}
    for document, former_folders in left.items():
        now = coverages[document]
        for aspect in ASPECTS:
            hidden_before = _hidden_from(_Coverage(now.everywhere, frozenset(former_folders)), aspect)
            for holder in hidden_before - _hidden_from(now, aspect):
                _hide(db, document, holder, aspect)


def _hidden_from(coverage: _Coverage, aspect: str) -> set[int]:
    """The holders for whom a `hide` stands at any location."""
    standing = (_nearest(grants, aspect) for grants in coverage.by_location())
    return {holder for nearest in standing for holder, (_, level) in nearest.items() if level == HIDE}


def inherit_hides(db: Database, original: int, copy: int) -> None:
    """A copy that splits off stays hidden from whoever its original's folders and collections are hidden from."""
    db.run("INSERT INTO departures SELECT ?, source, path FROM locations WHERE document = ?", copy, original)
    coverage = _Coverage(_coverages(db, json.dumps([original]))[original].everywhere)
    for aspect in ASPECTS:
        for holder in _hidden_from(coverage, aspect):
            _hide(db, copy, holder, aspect)


def _hide(db: Database, document: int, holder: int, aspect: str) -> None:
    db.run(
        f"INSERT INTO grants (owner, holder, document, {aspect}) SELECT owner, ?, n, {HIDE} FROM documents "
        f"WHERE n = ? ON CONFLICT (document, holder) DO UPDATE SET {aspect} = {HIDE}",
        holder,
        document,
    )


_SOURCE_IS_SHARED = "EXISTS (SELECT 1 FROM grants WHERE source = {row}.source)"
_DEPARTS = "BEGIN INSERT INTO departures VALUES (old.document, old.source, old.path); END"

DERIVATION = Derivation(
    "permissions",
    (
        Input("grants", "source folder content metadata", "SELECT document FROM covered WHERE id = {row}.id"),
        Input("members", documents='SELECT document FROM covered WHERE holder = {row}."group"'),
        Input("users", "kind", "SELECT document FROM covered WHERE owner = {row}.id", updates_only=True),
        Input("collection_items", "document", when="EXISTS (SELECT 1 FROM grants WHERE collection = {row}.collection)"),
        Input("locations", "source path", when=_SOURCE_IS_SHARED),
        Input("documents", "active owner stack_parent", "SELECT {row}.n"),
    ),
    _update,
    reset=_reset,
    setup=(
        "CREATE TEMP TABLE departures (document INTEGER NOT NULL, source INTEGER, path BLOB)",
        f"CREATE TEMP TRIGGER location_moved AFTER UPDATE OF source, path ON main.locations {_DEPARTS}",
        "CREATE TEMP TRIGGER location_dropped AFTER DELETE ON main.locations "
        f"WHEN {_SOURCE_IS_SHARED.format(row='old')} {_DEPARTS}",
    ),
)
