"""Users and groups."""

import sqlite3

from humlens.catalogue.database import Database
from humlens.errors import NotFoundError, UsageError
from humlens.model.users import Group, User
from humlens.text import clean_name, fold, readable, suggestion

FIRST_USER = 1
BIT_SLOTS = 31
"""So many users have their rights as bits of each document, which a search tests at no cost. Others need a look-up."""

_NAME_CHARACTERS = 64


def user_of(row: sqlite3.Row) -> User:
    return User(row["id"], row["name"], bool(row["administrator"]), row["seat"])


def all_users(db: Database) -> list[User]:
    return [user_of(row) for row in db.all("SELECT * FROM users WHERE kind = 'user' ORDER BY key")]


def find_user(db: Database, name: str | None, kinds: tuple[str, ...] = ("user",)) -> User:
    """The user of that name, or the library's owner. With other `kinds`, a group or a removed user."""
    if name is None:
        return user_of(db.one("SELECT * FROM users WHERE id = ?", FIRST_USER))
    rows = {row["key"]: row for row in db.all("SELECT * FROM users WHERE kind != 'guest'") if row["kind"] in kinds}
    if row := rows.get(fold(name)):
        return user_of(row)
    what, name = " or ".join(kinds).replace("removed", "removed user"), readable(name)[:_NAME_CHARACTERS]
    raise NotFoundError(f"There is no {what} '{name}'. {suggestion(name, (row['name'] for row in rows.values()))}")


def free_name(db: Database, name: str, holder: int | None = None) -> dict[str, str]:
    """The columns for a name that no other user or group has."""
    name = clean_name(name, "name")
    if len(name) > _NAME_CHARACTERS or not name.isprintable() or "/" in name:
        raise UsageError(f"A user's or group's name has at most {_NAME_CHARACTERS} printable characters and no slash.")
    kind = db.value("SELECT kind FROM users WHERE key = ? AND id IS NOT ?", fold(name), holder)
    if kind == "removed":
        raise UsageError(f"A user '{name}' was removed. Restore that user, or pick another name.")
    if kind:
        raise UsageError(f"There is already a {kind} '{name}'. Pick another name.")
    return {"name": name, "key": fold(name)}


def add_user(db: Database, name: str, password_hash: str | None, administrator: bool) -> None:
    seat = db.value("SELECT count(seat) FROM users")
    columns = {"administrator": administrator, "password": password_hash, "seat": seat if seat < BIT_SLOTS else None}
    db.insert("users", conflict="ABORT", **columns, **free_name(db, name))


def all_groups(db: Database) -> list[Group]:
    members = (
        "SELECT u.name FROM members m JOIN users u ON u.id = m.user WHERE m.\"group\" = ? AND u.kind = 'user' "
        "ORDER BY u.key"
    )
    groups = db.all("SELECT id, name FROM users WHERE kind = 'group' ORDER BY key")
    return [Group(name, db.column(members, group)) for group, name in groups]


def is_group(db: Database, name: str) -> bool:
    return bool(db.value("SELECT 1 FROM users WHERE key = ? AND kind = 'group'", fold(name)))
