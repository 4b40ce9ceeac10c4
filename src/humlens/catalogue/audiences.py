"""From grants to each user's rights on each document. `share_rules` decides them, and this keeps them in step."""

import json
from collections import defaultdict
from collections.abc import Iterable

from humlens.catalogue import share_rules
from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.descriptions import with_stack_parents
from humlens.catalogue.share_rules import (
    ASPECTS,
    BY_QUERY,
    CONTRIBUTED,
    HIDE,
    ON_COLLECTION,
    ON_DOCUMENT,
    Coverage,
    Grant,
    Holders,
    hidden_from,
    only_hides,
)
from humlens.catalogue.triggers import Derivation, Input

_VIEW, _ADD = 1, 2
_GRANT = "g.holder, g.content, g.metadata"
_IN_FOLDER = "g.source = l.source AND substr(l.path, 1, length(g.folder)) = g.folder"
_BITS = (
    "active * (coalesce((SELECT 3 << 2 * bit_slot FROM users WHERE id = documents.owner), 0) "
    "| coalesce((SELECT permission_bits FROM audiences WHERE id = documents.audience), 0))"
)


def holders_of(db: Database) -> Holders:
    groups = defaultdict(list)
    for group, user in db.all('SELECT "group", user FROM members'):
        groups[group].append(user)
    everyone = db.value("SELECT id FROM users WHERE kind = 'everyone'")
    if everyone:
        groups[everyone] = db.column("SELECT id FROM users WHERE kind IN ('user', 'removed', 'guest')")
    return Holders(dict(groups), frozenset(db.column("SELECT id FROM users WHERE kind = 'guest'")), everyone)


def _update(db: Database, documents: list[int]) -> None:
    stacks = _with_stacks(db, documents)
    _keep_hidden(db)
    holders, coverages = holders_of(db), coverages_of(db, stacks)
    contributed = _contributed(db, stacks, holders)
    audiences: dict[Coverage, int] = {}
    changes, left = [], False
    for document, parent, former, removed in db.all(
        "SELECT d.n, d.stack_parent, d.audience, u.kind = 'removed' FROM documents d "
        f"JOIN users u ON u.id = d.owner WHERE d.n IN {JSON_LIST}",
        stacks,
    ):
        coverage = Coverage() if removed else coverages[document]
        if parent and not removed:  # a RAW file or clip goes by the photo that stands for it, and by its own folders
            coverage = Coverage(coverages[parent].everywhere, coverages[parent].folders | only_hides(coverage.folders))
        if (parent or document) in contributed and not removed:
            coverage = Coverage(coverage.everywhere | contributed[parent or document], coverage.folders)
        if coverage not in audiences:
            audiences[coverage] = _audience(db, share_rules.rights(coverage, holders))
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


def _contributed(db: Database, documents: str, holders: Holders) -> dict[int, frozenset[Grant]]:
    """What open albums give on the documents that others put in them, while those still have the album.

    That is what the album gives its users, at most the right to add. Its guests get none of them.
    """
    given: defaultdict[int, frozenset[Grant]] = defaultdict(frozenset)
    for document, contributor, collection, host in db.all(
        "SELECT d.n, d.owner, c.id, c.owner FROM contributions JOIN collection_items USING (document, collection) "
        "JOIN documents d ON d.n = document JOIN collections c ON c.id = collection JOIN users u ON u.id = c.owner "
        f"WHERE document IN {JSON_LIST} AND u.kind = 'user'",
        documents,
    ):
        rows = db.all(f"SELECT {ON_COLLECTION}, {_GRANT} FROM grants g WHERE collection = ?", collection)
        album = Coverage(frozenset(Grant(*row) for row in rows if row["holder"] not in holders.guests))
        users = {user: levels for user, *levels in share_rules.rights(album, holders)} | {host: [_VIEW, _ADD]}
        if users.pop(contributor, None):
            given[document] |= {
                Grant(CONTRIBUTED, user, content or None, min(metadata, _ADD) or None)
                for user, (content, metadata) in users.items()
            }
    return given


def coverages_of(db: Database, documents: str) -> defaultdict[int, Coverage]:
    """Of the documents in a JSON list."""
    everywhere = defaultdict(set)
    for document, *grant in db.run(
        "WITH u AS (SELECT value AS document FROM json_each(?)) "
        f"SELECT u.document, iif(g.query IS NULL, {ON_DOCUMENT}, {BY_QUERY}), {_GRANT} "
        "FROM u CROSS JOIN grants g ON g.document = u.document "
        f"UNION ALL SELECT u.document, {ON_COLLECTION}, {_GRANT} FROM u "
        "CROSS JOIN collection_items i ON i.document = u.document CROSS JOIN grants g ON g.collection = i.collection "
        "CROSS JOIN documents d ON d.n = u.document AND d.owner = g.owner",
        documents,
    ):
        everywhere[document].add(Grant(*grant))
    folders = _folder_grants(db, "json_each(?) j CROSS JOIN locations l ON l.document = j.value", documents)
    former = "json_each(?) j CROSS JOIN former_locations l ON l.document = j.value"
    for document, grants in _folder_grants(db, former, documents).items():
        folders[document] |= only_hides(grants)
    coverages: defaultdict[int, Coverage] = defaultdict(Coverage)
    for document in everywhere.keys() | folders.keys():
        coverages[document] = Coverage(frozenset(everywhere[document]), frozenset(folders[document]))
    return coverages


def _folder_grants(db: Database, locations: str, *values: str) -> defaultdict[int, set[frozenset[Grant]]]:
    """For each document, the grants above each of its locations among the SQL table `l`."""
    at_location = defaultdict(set)
    for document, location, folder, *grant in db.run(
        f"SELECT l.document, l.rowid, g.folder, {_GRANT} FROM {locations} CROSS JOIN grants g ON {_IN_FOLDER}",
        *values,
    ):
        at_location[document, location].add(Grant(folder.count(b"/"), *grant))
    folders = defaultdict(set)
    for (document, _), grants in at_location.items():
        folders[document].add(frozenset(grants))
    return folders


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
    coverages = coverages_of(db, json.dumps([*left])) if left else {}
    for document, former_folders in left.items():
        now = coverages[document]
        for aspect in ASPECTS:
            hidden_before = hidden_from(Coverage(now.everywhere, frozenset(former_folders)), aspect)
            for holder in hidden_before - hidden_from(now, aspect):
                _hide(db, document, holder, aspect)


def inherit_hides(db: Database, original: int, copy: int) -> None:
    """A copy that splits off stays hidden from whoever its original's folders and collections are hidden from."""
    for table in ("locations", "former_locations"):
        db.run(f"INSERT INTO departures SELECT ?, source, path FROM {table} WHERE document = ?", copy, original)
    coverage = Coverage(coverages_of(db, json.dumps([original]))[original].everywhere)
    for aspect in ASPECTS:
        for holder in hidden_from(coverage, aspect):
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
        Input("users", "kind", "SELECT document FROM contributions", updates_only=True),
        Input("contributions"),
        Input("former_locations", "source path", when=_SOURCE_IS_SHARED),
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
