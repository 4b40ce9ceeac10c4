"""Guest links: making them, telling what they cover, and what their visitors get."""

import hmac
import json
from dataclasses import replace

from humlens.catalogue import accounts, collections, grants, passwords, tokens
from humlens.catalogue.database import JSON_LIST
from humlens.catalogue.grants import Target
from humlens.catalogue.locations import NOT_MISSING
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import NotAllowedError, NotFoundError, UsageError
from humlens.model.hits import Hit
from humlens.model.shares import Link, Visit
from humlens.model.users import Token, User
from humlens.search.hits import hits_for
from humlens.session import Session

_ENDED = "This link has expired or was withdrawn. Ask for a new one."
_IN_THE_CONTENT = ("width", "height", "duration", "silent")


def query_behind(session: Session, collection: str | None, query: str | None) -> str | None:
    return query if collection is None else collections.lookup(session, collection)[1]


def add(
    session: Session,
    targets: list[Target],
    query: str | None,
    *,
    name: str,
    days: float,
    password: str | None,
    originals: bool,
) -> str:
    """Returns the link's secret."""
    if not targets:
        raise UsageError("The query finds none of your documents, so there is nothing to link to.")
    db, password_hash = session.db, None if password is None else passwords.hashed(password)
    rights = grants.levels(content="view", metadata="see" if originals else None)
    with db.write():
        guest = accounts.add_guest(db)
        grants.grant(db, session.user, guest, targets, {**rights, "query": query})
        return tokens.issue(db, session.user, "link", name=name, days=days, guest=guest, password_hash=password_hash)


def links(session: Session, document: int | None) -> list[Link]:
    """The user's links, or those whose guests get one document."""
    with session.db.read():
        guests, found = tokens.guests_of(session.db, session.user), []
        for token in tokens.tokens_of(session.db, session.user, links=True):
            guest, locked = guests[token.id]
            view = View(session.db, _visitor(guest))
            if document is None or view.has(Right.KNOW, document):
                found.append(_described(session, token, view, locked))
        return found


def _described(session: Session, token: Token, guest: View, locked: bool) -> Link:
    rows = grants.rows_of(session.db, session.user, "g.holder = ?", guest.user.id)
    kind, _, covers = grants.described(rows[0]) if rows else ("collection", "", "a deleted collection")
    if kind == "document" and rows[0]["query"]:
        kind, covers = "query", rows[0]["query"]
    elif kind == "document":
        kind, covers = "documents", covers + (f" and {len(rows) - 1:,} more" if len(rows) > 1 else "")
    covered = sum(grants.size_of(session.db, row) for row in rows)
    given = min(guest.select("count(*)", where=NOT_MISSING).value(), covered)
    return Link(
        **vars(token),
        kind=kind,
        covers=covers,
        documents=given,
        left_out=covered - given,
        originals=any(row["metadata"] for row in rows),
        password=locked,
    )


def _visitor(guest: int) -> User:
    return User(guest, "guest", administrator=False)


def _key(secret: str, password_hash: str) -> str:
    """Proof that the password was given. The hash's salt keeps it from being worked out of the link."""
    return hmac.new(password_hash.encode(), secret.encode(), "sha256").hexdigest()


def unlock(session: Session, secret: str, password: str, address: str) -> str:
    row = tokens.lookup(session.db, secret)
    if not row or not row["guest"]:
        raise NotFoundError(_ENDED)
    if not row["lock"]:
        return ""
    if not passwords.attempt(session.db, f"{secret} {address}", row["lock"], password, address):
        raise NotAllowedError("The password is wrong.")
    return _key(secret, row["lock"])


def guest_session(session: Session, secret: str, key: str) -> Session:
    row = tokens.lookup(session.db, secret)
    if not row or not row["guest"]:
        raise NotFoundError(_ENDED)
    if row["lock"] and not (key.isascii() and hmac.compare_digest(key, _key(secret, row["lock"]))):
        raise NotAllowedError("This link has a password. Open its page, and give the password there.")
    return session.for_visitor(_visitor(row["guest"]), row["token"])


def in_order(guest: Session) -> list[int]:
    """The documents of a link, as its owner sees them."""
    position = (
        "SELECT position FROM collection_items JOIN grants USING (collection) "
        "WHERE holder = ? AND collection_items.document = d.n"
    )
    order = f"ORDER BY ({position}), d.ordering, d.id"
    return guest.select("d.n", where=NOT_MISSING, then=order, values=[guest.user.id]).column()


def visit(session: Session, secret: str, key: str, page: slice) -> Visit:
    with session.db.read():
        guest = guest_session(session, secret, key)
        name, expires = session.db.one("SELECT name, expires FROM tokens WHERE id = ?", guest.token)
        numbers = in_order(guest)
        return Visit(name, expires, len(numbers), _hits(guest, numbers[page]))


def _hits(guest: Session, numbers: list[int]) -> list[Hit]:
    """With only the details that the picture or sound itself shows. Originals give no more than their files hold."""
    rows = guest.select(
        "d.id, m.merged",
        tables="documents d JOIN descriptions m ON m.document = d.n",
        where=f"d.n IN {JSON_LIST}",
        values=[json.dumps(numbers)],
    )
    described = {id: json.loads(merged) for id, merged in rows}
    hits = []
    for hit in hits_for(guest.scope(), numbers):
        details = {name: described[hit.id][name] for name in _IN_THE_CONTENT if name in described[hit.id]}
        hits.append(replace(hit, details=details | {"thumbnail": hit.details["thumbnail"]}))
    return hits
