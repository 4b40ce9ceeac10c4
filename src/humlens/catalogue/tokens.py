"""Secrets that stand for a user: API tokens, sessions and guest links. Only their hashes are stored."""

import hashlib
import secrets
import sqlite3

from humlens.catalogue.database import Database
from humlens.errors import NotFoundError, UsageError
from humlens.model.users import Token, User
from humlens.text import clean_name, fold, readable, timestamp

_MOST_DAYS = 3650
_ID = "lower(hex(substr(t.hash, 1, 6)))"  # says nothing of how many tokens others have
_VALID = "(t.expires IS NULL OR t.expires > strftime('%Y-%m-%dT%H:%M:%SZ'))"


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def issue(
    db: Database,
    user: User,
    purpose: str,
    *,
    name: str = "",
    days: float | None = None,
    parent: int | None = None,
    guest: int | None = None,
    password_hash: str | None = None,
) -> str:
    """A new token. That of a start of the server replaces the last start's."""
    if days is not None and not 0 < days <= _MOST_DAYS:
        raise UsageError(f"The number of days must be above 0 and at most {_MOST_DAYS}.")
    token = f"hl_{secrets.token_urlsafe(32)}"
    expires = days and timestamp(days)
    with db.write():
        db.run(f"DELETE FROM users WHERE id IN (SELECT guest FROM tokens t WHERE NOT {_VALID})")
        db.run(f"DELETE FROM tokens AS t WHERE NOT {_VALID}")
        if purpose == "serve":
            db.run("DELETE FROM tokens WHERE user = ? AND purpose = ?", user.id, purpose)
        if parent:
            if not (row := db.one("SELECT expires FROM tokens WHERE id = ?", parent)):
                raise NotFoundError("The token has just been revoked.")
            expires = min(filter(None, (expires, row["expires"])), default=None)
        name = fold(name) and clean_name(name, "name")
        details = {"purpose": purpose, "name": name, "parent": parent, "guest": guest, "expires": expires}
        db.insert("tokens", conflict="ABORT", user=user.id, hash=_hash(token), password=password_hash, **details)
    return token


def lookup(db: Database, token: str) -> sqlite3.Row | None:
    """The row of the user who made a valid token, with the token's `token`, `guest`, `title`, `expires` and `lock`."""
    row: sqlite3.Row | None = db.one(
        "SELECT u.*, t.id AS token, t.guest, t.name AS title, t.expires, t.password AS lock "
        f"FROM tokens t JOIN users u ON u.id = t.user WHERE t.hash = ? AND {_VALID} AND u.kind = 'user'",
        _hash(token),
    )
    return row


def tokens_of(db: Database, user: User, *, links: bool, current: int | None = None) -> list[Token]:
    rows = db.all(
        f"SELECT {_ID}, purpose, name, created, expires, id FROM tokens t "
        f"WHERE user = ? AND (guest NOT NULL) = ? AND {_VALID} ORDER BY id",
        *(user.id, links),
    )
    return [
        Token(id, purpose, name, made, expires, number == current) for id, purpose, name, made, expires, number in rows
    ]


def guests_of(db: Database, user: User) -> dict[str, tuple[int, bool]]:
    """By the id of each link: who its visitors are, and whether it has a password."""
    rows = db.all(f"SELECT {_ID}, guest, password NOT NULL FROM tokens t WHERE user = ? AND guest NOT NULL", user.id)
    return {id: (guest, bool(locked)) for id, guest, locked in rows}


def revoke(db: Database, user: User, reference: str) -> None:
    """End one of a user's tokens, named by its id or given whole, and the sessions that it opened."""
    with db.write():
        rows = db.all(
            f"DELETE FROM tokens AS t WHERE user = ? AND id IN (SELECT id FROM tokens t WHERE {_ID} = ? OR hash = ?) "
            "RETURNING guest",
            *(user.id, readable(reference), _hash(reference.rpartition("/")[2])),
        )
        if not rows:
            raise NotFoundError("You have no token or link with that id.")
        db.run("DELETE FROM users WHERE id = ?", rows[0]["guest"])


def end_session(db: Database, token: int | None) -> None:
    db.run("DELETE FROM tokens WHERE id = ? AND purpose = 'session'", token)


def end_other_sessions(db: Database, user: User, token: int | None) -> None:
    db.run("DELETE FROM tokens WHERE user = ? AND purpose = 'session' AND id IS NOT ?", user.id, token)
