"""Users and groups."""

import itertools
import secrets
import sqlite3
from collections.abc import Iterable

from humlens.catalogue.database import Database
from humlens.errors import NotFoundError, UsageError
from humlens.model.users import Group, User
from humlens.text import clean_name, fold, readable, suggestion

EVERYONE = "*"
DELETED_GROUP = "deleted group"
FIRST_USER = 1
BIT_SLOTS = 31
"""So many users have their rights as bits of each document, which a search tests at no cost. Others need a look-up."""

_NAME_CHARACTERS = 64


def user_of(row: sqlite3.Row) -> User:
    return User(row["id"], row["name"], bool(row["administrator"]), row["bit_slot"])


def all_users(db: Database, kind: str = "user") -> list[User]:
    return [user_of(row) for row in db.all("SELECT * FROM users WHERE kind = ? ORDER BY folded", kind)]


def find_user(db: Database, name: str | None, kinds: tuple[str, ...] = ("user",)) -> User:
    """The user of that name, or the library's owner. With other `kinds`, a group or a removed user."""
    if name is None:
        return user_of(db.one("SELECT * FROM users WHERE id = ?", FIRST_USER))
    rows = {row["folded"]: row for row in db.all("SELECT * FROM users WHERE kind != 'guest'") if row["kind"] in kinds}
    if row := rows.get(fold(name)):
        return user_of(row)
    what, name = " or ".join(kinds).replace("removed", "removed user"), readable(name)[:_NAME_CHARACTERS]
    raise NotFoundError(f"There is no {what} '{name}'. {suggestion(name, (row['name'] for row in rows.values()))}")


def free_name(db: Database, name: str, holder: int | None = None) -> dict[str, str]:
    """The columns for a name that no other user or group has."""
    name = clean_name(name, "name")
    if len(name) > _NAME_CHARACTERS or not name.isprintable() or "/" in name:
        raise UsageError(f"A user's or group's name has at most {_NAME_CHARACTERS} printable characters and no slash.")
    kind = db.value("SELECT kind FROM users WHERE folded = ? AND id IS NOT ?", fold(name), holder)
    if kind == "removed":
        raise UsageError(f"A user '{name}' was removed. Restore that user, or pick another name.")
    if kind:
        raise UsageError(f"There is already a {kind} '{name}'. Pick another name.")
    return {"name": name, "folded": fold(name)}


def add_user(db: Database, name: str, password_hash: str | None, administrator: bool) -> None:
    slot = db.value("SELECT count(bit_slot) FROM users")
    columns = {
        "administrator": administrator,
        "password": password_hash,
        "bit_slot": slot if slot < BIT_SLOTS else None,
    }
    db.insert("users", conflict="ABORT", **columns, **free_name(db, name))


def all_groups(db: Database) -> list[Group]:
    members = (
        "SELECT u.name FROM members m JOIN users u ON u.id = m.user WHERE m.\"group\" = ? AND u.kind = 'user' "
        "ORDER BY u.folded"
    )
    groups = db.all("SELECT id, name FROM users WHERE kind = 'group' ORDER BY folded")
    return [Group(name, db.column(members, group)) for group, name in groups]


def is_group(db: Database, name: str) -> bool:
    return bool(db.value("SELECT 1 FROM users WHERE folded = ? AND kind = 'group'", fold(name)))


def name_of(db: Database, user: int) -> str:
    return str(db.value("SELECT name FROM users WHERE id = ?", user))


def rename(db: Database, user: int, name: str) -> None:
    db.update("users", user, **free_name(db, name, user))


def set_administrator(db: Database, user: int, administrator: bool) -> None:
    if user == FIRST_USER and not administrator:
        raise UsageError("The library's owner is always an administrator.")
    db.update("users", user, administrator=administrator)


def set_removed(db: Database, user: int, removed: bool) -> None:
    """A removed user's tokens end, but not their guest links, which wait like their shares."""
    db.update("users", user, kind="removed" if removed else "user")
    if removed:
        db.run("DELETE FROM tokens WHERE user = ? AND guest IS NULL", user)


def add_members(db: Database, group: str, users: Iterable[str]) -> None:
    """The group is created if need be."""
    if not is_group(db, group):
        db.insert("users", conflict="ABORT", kind="group", **free_name(db, group))
    holder = find_user(db, group, ("group",))
    for name in users:
        db.run("INSERT OR IGNORE INTO members VALUES (?, ?)", holder.id, find_user(db, name).id)


def remove_members(db: Database, group: str, users: Iterable[str]) -> None:
    holder = find_user(db, group, ("group",))
    for name in users:
        db.run('DELETE FROM members WHERE "group" = ? AND user = ?', holder.id, find_user(db, name).id)


def delete_group(db: Database, group: str) -> None:
    """Its shares end. It lives on under another name as the holder of its hides, which only their owners withdraw."""
    holder = find_user(db, group, ("group",))
    names = (f"{holder.name} (deleted{f' {number}' if number > 1 else ''})" for number in itertools.count(1))
    name = next(name for name in names if not db.value("SELECT 1 FROM users WHERE folded = ?", fold(name)))
    db.update("users", holder.id, kind=DELETED_GROUP, name=name, folded=fold(name))
    end_shares_of_deleted_groups(db)


def end_shares_of_deleted_groups(db: Database) -> None:
    theirs = f"holder IN (SELECT id FROM users WHERE kind = '{DELETED_GROUP}')"
    db.run(f"DELETE FROM grants WHERE {theirs} AND content IS NOT 0 AND metadata IS NOT 0")
    db.run(
        "UPDATE grants SET content = iif(content = 0, 0, NULL), metadata = iif(metadata = 0, 0, NULL), open = NULL "
        f"WHERE {theirs} AND (content OR metadata OR open)"
    )


def is_deleted_group(db: Database, holder: int) -> bool:
    return bool(db.value("SELECT 1 FROM users WHERE id = ? AND kind = ?", holder, DELETED_GROUP))


def former_holder(db: Database, name: str) -> User | None:
    """The deleted group or removed user of that name."""
    row = db.one("SELECT * FROM users WHERE folded = ? AND kind IN (?, 'removed')", fold(name), DELETED_GROUP)
    return user_of(row) if row else None


def add_guest(db: Database) -> int:
    """The holder of one guest link's rights."""
    return db.insert("users", name="guest", folded=f"guest/{secrets.token_hex(8)}", kind="guest")


def everyone(db: Database) -> User:
    """The holder of what is hidden from all users and guests, present or to come. It is made on first use."""
    with db.write():
        if not db.value("SELECT 1 FROM users WHERE kind = 'everyone'"):
            db.insert("users", name=EVERYONE, folded="everyone/", kind="everyone")
        return user_of(db.one("SELECT * FROM users WHERE kind = 'everyone'"))
