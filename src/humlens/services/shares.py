"""What a share or a guest link is about, and what comes of a share."""

import json
import os
from collections.abc import Callable, Sequence
from functools import cache

from humlens.catalogue import collections, grants, sources
from humlens.catalogue.accounts import EVERYONE, everyone, find_user, former_holder
from humlens.catalogue.grants import Target
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.model.documents import Reference
from humlens.model.shares import ShareOutcome
from humlens.model.users import User
from humlens.search.engine import confident_hits
from humlens.session import Session
from humlens.text import fold


def holder_named(session: Session, name: str, *, gives: bool) -> User:
    """`everyone` is all users and guests, unless a user or group is called so. `*` always is.

    A deleted group or a removed user can be named only if it `gives` them nothing.
    """
    if not gives and (former := former_holder(session.db, name)):
        return former
    is_free = not session.db.value("SELECT 1 FROM users WHERE folded = 'everyone'")
    if name == EVERYONE or (fold(name) == "everyone" and is_free):
        return everyone(session.db)
    holder = find_user(session.db, name, ("user", "group"))
    if holder.id == session.user.id:
        raise UsageError("You have every right on your own documents. Name another user or a group.")
    return holder


def targets_of(
    session: Session,
    documents: Sequence[Reference],
    folder: Reference | None,
    collection: str | None,
    query: str | None,
) -> list[Target]:
    if bool(documents) + sum(part is not None for part in (folder, collection, query)) != 1:
        raise UsageError("Name documents, or one folder, collection or query.")
    if len(documents) == 1 and not session.remote and os.path.isdir(os.path.expanduser(documents[0])):
        folder = documents[0]
    if folder is not None:
        source, path = sources.find_folder(session.db, session.user, os.fspath(folder), paths=not session.remote)
        return [{"source": source.id, "folder": path}]
    if collection is not None:
        number, query = collections.lookup(session, collection)
        if query is None:
            with session.db.write():
                return [{"collection": number or collections.favourites_id(session)}]
    if query is None:
        return [{"document": session.stack_parent(document, Right.OWN)} for document in documents]
    if not query.strip():
        raise UsageError("An empty query would mean everything. To share a whole source, name its folder.")
    return [{"document": number} for number in confident_hits(session.scope(), query, Right.OWN)]


def apply(
    session: Session, holder: User, targets: list[Target], change: Callable[[], None], *, dry_run: bool = False
) -> ShareOutcome:
    """Change the grants on some targets, and tell what comes of it."""
    db, (covered, values) = session.db, _covered(targets)
    with db.write(), db.savepoint(discard=dry_run):
        before = _sight(session, covered, values)
        change()
        db.derive()
        after = _sight(session, covered, values)
        reached = f'user = {holder.id} OR user IN (SELECT user FROM members WHERE "group" = {holder.id})'
        if holder.name == EVERYONE:
            reached = f"user != {session.user.id}"
        documents, known = session.select(
            f"count(*), total(d.audience IN (SELECT audience FROM access WHERE {reached}))",
            where=f"d.n IN ({covered})",
            values=values,
            right=Right.OWN,
        ).one()
    exposed = {user for document, seen in after.items() for user, _ in seen - before[document]} - {session.user.id}
    return ShareOutcome(documents, int(known), grants.names_of(db, exposed))


def _sight(session: Session, covered: str, values: list[object]) -> dict[int, frozenset[tuple[int, Right]]]:
    """For each of some documents, who sees its content and who its metadata."""

    @cache
    def seen(audience: int) -> frozenset[tuple[int, Right]]:
        rows = session.db.all("SELECT user, content, metadata FROM access WHERE audience = ?", audience)
        rights = {"content": Right.CONTENT, "metadata": Right.METADATA}
        return frozenset((row["user"], right) for row in rows for aspect, right in rights.items() if row[aspect])

    rows = session.select("d.n, d.audience", where=f"d.n IN ({covered})", values=values, right=Right.OWN).all()
    return {document: seen(audience) for document, audience in rows}


def _covered(targets: list[Target]) -> tuple[str, list[object]]:
    """SQL for the documents that some targets cover, and its values."""
    values: list[object]
    if targets and "collection" in targets[0]:
        covered, values = "SELECT document FROM collection_items WHERE collection = ?", [*targets[0].values()]
    elif targets and "folder" in targets[0]:
        below = "WHERE source = ?1 AND substr(path, 1, length(?2)) = ?2"
        covered = f"SELECT document FROM locations {below} UNION ALL SELECT document FROM former_locations {below}"
        values = [*targets[0].values()]
    else:
        covered, values = "SELECT value FROM json_each(?)", [json.dumps([t["document"] for t in targets])]
    return covered, values
