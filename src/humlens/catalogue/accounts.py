"""Users and their tokens. A token is stored only as its hash."""

import hashlib
import secrets
from dataclasses import dataclass

from humlens.catalogue.database import Database
from humlens.errors import NotFoundError
from humlens.text import fold

FIRST_USER = 1


@dataclass(frozen=True)
class User:
    id: int
    name: str
    administrator: bool


def _user(db: Database, condition: str, value: object) -> User | None:
    row = db.one(f"SELECT id, name, administrator FROM users WHERE {condition}", value)
    return User(row["id"], row["name"], bool(row["administrator"])) if row else None


def find_user(db: Database, name: str | None) -> User:
    """The user of that name, or the library's owner."""
    user = _user(db, "id = ?", FIRST_USER) if name is None else _user(db, "key = ?", fold(name))
    if not user:
        raise NotFoundError(f"There is no user '{name}'.")
    return user


def _hash(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def issue_token(db: Database, user: User, purpose: str) -> str:
    """A new token for the API, a browser's session, or a start of the server, which replaces the last start's."""
    token = f"hl_{secrets.token_urlsafe(32)}"
    with db.write():
        if purpose == "serve":
            db.run("DELETE FROM tokens WHERE user = ? AND purpose = ?", user.id, purpose)
        db.insert("tokens", user=user.id, hash=_hash(token), purpose=purpose)
    return token


def token_holder(db: Database, token: str) -> User | None:
    return _user(db, "id = (SELECT user FROM tokens WHERE hash = ?)", _hash(token))
