"""What a share or a guest link is about, and what comes of it."""

import json
import os
from collections.abc import Sequence

from humlens.catalogue import collections, sources, tokens
from humlens.catalogue.accounts import find_user
from humlens.catalogue.grants import Target
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.model.documents import Reference
from humlens.model.shares import ShareOutcome, Visit
from humlens.model.users import User
from humlens.search.engine import confident_hits
from humlens.search.hits import hits_for
from humlens.session import Session


def holder_named(session: Session, name: str) -> User:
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


def outcome_of(session: Session, holder: User, targets: list[Target]) -> ShareOutcome:
    values: list[object]
    if targets and "collection" in targets[0]:
        covered, values = "SELECT document FROM collection_items WHERE collection = ?", [*targets[0].values()]
    elif targets and "folder" in targets[0]:
        covered = "SELECT document FROM locations WHERE source = ?1 AND substr(path, 1, length(?2)) = ?2"
        values = [*targets[0].values()]
    else:
        covered, values = "SELECT value FROM json_each(?)", [json.dumps([t["document"] for t in targets])]
    reached = f'user = {holder.id} OR user IN (SELECT user FROM members WHERE "group" = {holder.id})'
    documents, known = session.select(
        f"count(*), total(d.audience IN (SELECT audience FROM access WHERE {reached}))",
        where=f"d.n IN ({covered})",
        values=values,
        right=Right.OWN,
    ).one()
    return ShareOutcome(documents, int(known))


def guest_session(session: Session, secret: str) -> Session:
    row = tokens.lookup(session.db, secret)
    if not row or not row["guest"]:
        raise NotFoundError("This link has expired or was withdrawn. Ask for a new one.")
    return session.for_visitor(User(row["guest"], "guest", administrator=False), row["token"])


def visit(session: Session, secret: str, page: slice) -> Visit:
    with session.db.read():
        guest = guest_session(session, secret)
        name, expires = session.db.one("SELECT name, expires FROM tokens WHERE id = ?", guest.token)
        position = (
            "SELECT position FROM collection_items JOIN grants USING (collection) "
            "WHERE holder = ? AND collection_items.document = d.n"
        )
        numbers = guest.select("d.n", then=f"ORDER BY ({position}), d.ordering, d.id", values=[guest.user.id]).column()
        return Visit(name, expires, len(numbers), hits_for(guest.scope(), numbers[page]))
