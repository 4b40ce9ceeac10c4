"""Users, groups, passwords and tokens."""

from typing import Self

from humlens.catalogue import accounts, passwords, tokens
from humlens.catalogue.accounts import FIRST_USER, find_user
from humlens.errors import NotAllowedError, UsageError
from humlens.library.base import Base
from humlens.model.users import Group, Token, User


class Accounts(Base):
    def users(self) -> list[User]:
        """Everyone who can be shared with."""
        return accounts.all_users(self.db)

    def add_user(self, name: str, password: str | None = None, *, administrator: bool = False) -> None:
        """Add a user. Without a password they can sign in only with a token."""
        self._require_administrator("add a user")
        password_hash = None if password is None else passwords.hashed(password)
        with self.db.write():
            accounts.add_user(self.db, name, password_hash, administrator)

    def change_user(self, name: str, *, new_name: str | None = None, administrator: bool | None = None) -> None:
        """Rename a user, or make or unmake an administrator."""
        self._require_administrator("change a user")
        with self.db.write():
            user = find_user(self.db, name)
            if new_name is not None:
                self.db.update("users", user.id, **accounts.free_name(self.db, new_name, user.id))
            if administrator is not None:
                if user.id == FIRST_USER and not administrator:
                    raise UsageError("The library's owner is always an administrator.")
                self.db.update("users", user.id, administrator=administrator)
        if user.id == self.user.id:
            self.user = find_user(self.db, new_name or name)

    def remove_user(self, name: str) -> None:
        """Shut a user out, and suspend what they share. Their documents and annotations wait for `restore_user`."""
        self._require_administrator("remove a user")
        with self.db.write():
            user = find_user(self.db, name)
            if user.id in (FIRST_USER, self.user.id):
                raise UsageError("You cannot remove the library's owner or yourself.")
            self.db.update("users", user.id, kind="removed")
            self.db.run("DELETE FROM tokens WHERE user = ? AND guest IS NULL", user.id)

    def restore_user(self, name: str) -> None:
        """Undo `remove_user`."""
        self._require_administrator("restore a user")
        with self.db.write():
            self.db.update("users", find_user(self.db, name, ("removed",)).id, kind="user")

    def set_password(self, password: str, *, user: str | None = None, current: str | None = None) -> None:
        """Set the acting user's password, or as an administrator anyone's. That user's other sessions end.

        A visitor who changes their own must give the `current` one, if they have one.
        """
        target = self.user if user is None else find_user(self.db, user)
        password_hash = passwords.hashed(password)
        if target.id != self.user.id:
            self._require_administrator("set another user's password")
        elif self._remote and self.has_password() and not passwords.verify(self.db, target.name, current or "", ""):
            raise NotAllowedError("The current password is wrong.")
        with self.db.write():
            passwords.store(self.db, target, password_hash)
            self.db.run(
                "DELETE FROM tokens WHERE user = ? AND purpose = 'session' AND id IS NOT ?", target.id, self._token
            )

    def has_password(self) -> bool:
        """Whether the acting user has set a password."""
        return bool(self.db.value("SELECT password FROM users WHERE id = ?", self.user.id))

    def groups(self) -> list[Group]:
        """Every group with its members, so that whoever shares with one knows who gets to see."""
        return accounts.all_groups(self.db)

    def add_to_group(self, group: str, *users: str) -> None:
        """Put users in a group, which is created if need be."""
        self._require_administrator("change a group")
        with self.db.write():
            if not accounts.is_group(self.db, group):
                self.db.insert("users", conflict="ABORT", kind="group", **accounts.free_name(self.db, group))
            holder = find_user(self.db, group, ("group",))
            for name in users:
                self.db.run("INSERT OR IGNORE INTO members VALUES (?, ?)", holder.id, find_user(self.db, name).id)

    def remove_from_group(self, group: str, *users: str) -> None:
        """Take users out of a group, and with that out of what is shared with it."""
        self._require_administrator("change a group")
        with self.db.write():
            holder = find_user(self.db, group, ("group",))
            for name in users:
                self.db.run(
                    'DELETE FROM members WHERE "group" = ? AND user = ?', holder.id, find_user(self.db, name).id
                )

    def delete_group(self, group: str) -> None:
        """Delete a group, and all that was shared with it."""
        self._require_administrator("change a group")
        with self.db.write():
            self.db.run("DELETE FROM users WHERE id = ?", find_user(self.db, group, ("group",)).id)

    def token(self, purpose: str = "api", *, name: str = "", days: float | None = None) -> str:
        """A new token for the acting user, which can expire. Only its hash is kept, so it cannot be shown again."""
        if purpose == "session":
            return tokens.issue(self.db, self.user, purpose, name=name, days=tokens.SESSION_DAYS, parent=self._token)
        return tokens.issue(self.db, self.user, purpose, name=name, days=days)

    def tokens(self) -> list[Token]:
        """The user's API tokens and sessions."""
        return tokens.tokens_of(self.db, self.user, links=False, current=self._token)

    def revoke(self, token: str) -> None:
        """End a token, session or guest link, named by its id or given whole. Sessions that it opened end too."""
        tokens.revoke(self.db, self.user, token)

    def authenticate(self, token: str) -> Self | None:
        """The library as the visitor who holds a token, or None if the token is not valid."""
        row = tokens.lookup(self.db, token)
        return self.for_visitor(accounts.user_of(row), row["token"]) if row and not row["guest"] else None

    def sign_in(self, name: str, password: str, *, address: str = "") -> Self | None:
        """The library as the visitor with this name and password, or None. Repeated failures are refused."""
        user = passwords.verify(self.db, name, password, address)
        return self.for_visitor(user) if user else None

    def sign_out(self) -> None:
        """End the visitor's session. An API token stays until it is revoked."""
        with self.db.write():
            self.db.run("DELETE FROM tokens WHERE id = ? AND purpose = 'session'", self._token)
