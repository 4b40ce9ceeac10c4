"""From grants to each user's rights on each document.

Content and metadata are decided apart. For one holder the nearest grant stands: on the document, else on a
collection, else on the deepest folder. A user then has the most that they or any of their groups were given,
unless their own grant says `hide`.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from humlens.catalogue.database import Database

HIDE = 0
ASPECTS = ("content", "metadata")

_ON_DOCUMENT, _ON_COLLECTION = 2_000_000, 1_000_000  # a folder's nearness is the length of its path
_SAID = "g.holder, g.content, g.metadata"
_IN_FOLDER = "g.source = {0}.source AND substr({0}.path, 1, length(g.folder)) = g.folder"


class _Grant(NamedTuple):
    nearness: int
    holder: int
    content: int | None
    metadata: int | None


def settle(db: Database) -> None:
    """Bring the audiences up to date with the change that is about to be committed."""
    _keep_hidden(db)
    groups = defaultdict(list)
    for group, user in db.all('SELECT "group", user FROM members'):
        groups[group].append(user)
    grants = _grants(db)
    audiences: dict[frozenset[_Grant], int] = {}
    changes, left = [], False
    for document, lead, former, removed in db.all(
        "SELECT d.n, coalesce(d.lead, d.n), d.audience, u.kind = 'removed' FROM documents d "
        "JOIN users u ON u.id = d.owner WHERE d.n IN (SELECT document FROM unsettled)"
    ):
        said = frozenset(() if removed else grants[lead])
        if said not in audiences:
            audiences[said] = _audience(db, _rights(_nearest(said), groups))
        if audiences[said] != former:
            changes.append((audiences[said], document))
            left = left or bool(former)
    db.connection.executemany("UPDATE documents SET audience = ? WHERE n = ?", changes)
    db.run("DELETE FROM unsettled")
    if left:
        db.run("DELETE FROM audiences WHERE id NOT IN (SELECT audience FROM documents WHERE audience)")


def _grants(db: Database) -> defaultdict[int, list[_Grant]]:
    """The grants on the unsettled documents. A RAW file or clip goes by those of the photo that stands for it."""
    for column, other in (("lead", "n"), ("n", "lead")):
        db.run(
            f"INSERT INTO unsettled (document) SELECT {column} FROM documents "
            f"WHERE lead NOT NULL AND {other} IN (SELECT document FROM unsettled)"
        )
    grants = defaultdict(list)
    for document, *grant in db.run(
        "WITH u AS (SELECT DISTINCT document FROM unsettled) "
        f"SELECT u.document, {_ON_DOCUMENT}, {_SAID} FROM u CROSS JOIN grants g ON g.document = u.document "
        f"UNION ALL SELECT u.document, {_ON_COLLECTION}, {_SAID} FROM u "
        "CROSS JOIN collection_items i ON i.document = u.document CROSS JOIN grants g ON g.collection = i.collection "
        "CROSS JOIN documents d ON d.n = u.document AND d.owner = g.owner "
        f"UNION ALL SELECT u.document, length(g.folder), {_SAID} FROM u "
        f"CROSS JOIN locations l ON l.document = u.document CROSS JOIN grants g ON {_IN_FOLDER.format('l')}"
    ):
        grants[document].append(_Grant(*grant))
    return grants


def _nearest(grants: Iterable[_Grant]) -> dict[tuple[int, str], int]:
    """The level that stands for each holder and aspect. Of equally near grants, `hide` wins, and else the most."""
    levels = {}
    for aspect in ASPECTS:
        said = [
            (grant.nearness, level, grant.holder) for grant in grants if (level := getattr(grant, aspect)) is not None
        ]
        for _, level, holder in sorted(said, key=lambda item: (item[0], item[1] == HIDE, item[1])):
            levels[holder, aspect] = level
    return levels


def _rights(levels: dict[tuple[int, str], int], groups: dict[int, list[int]]) -> Iterator[tuple[int, int, int]]:
    """Each user who has any right, with their levels for content and metadata."""
    rights: defaultdict[int, dict[str, int]] = defaultdict(lambda: dict.fromkeys(ASPECTS, HIDE))
    for (holder, aspect), level in levels.items():
        for user in groups.get(holder, [holder]):
            if level != HIDE and levels.get((user, aspect)) != HIDE:
                rights[user][aspect] = max(rights[user][aspect], level)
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
    left = defaultdict(list)
    for document, *grant in db.all(
        f"SELECT u.document, length(g.folder), {_SAID} FROM unsettled u CROSS JOIN grants g ON {_IN_FOLDER.format('u')}"
    ):
        left[document].append(_Grant(*grant))
    grants = _grants(db) if left else {}
    for document, former in left.items():
        now = _nearest(grants[document])
        for (holder, aspect), level in _nearest(grants[document] + former).items():
            if level == HIDE and now.get((holder, aspect)) != HIDE:
                db.run(
                    f"INSERT INTO grants (owner, holder, document, {aspect}) SELECT owner, ?, n, {HIDE} FROM documents "
                    f"WHERE n = ? ON CONFLICT (document, holder) DO UPDATE SET {aspect} = {HIDE}",
                    *(holder, document),
                )
