"""Users, groups, passwords and tokens."""

from dataclasses import replace
from typing import Self

from humlens.catalogue import accounts, passwords, tokens
from humlens.catalogue.accounts import FIRST_USER, find_user
from humlens.errors import NotAllowedError, UsageError
from humlens.library.topic import Topic
from humlens.model.users import SESSION_DAYS, Group, Token, User


class Accounts(Topic):
    def users(self, *, removed: bool = False) -> list[User]:
        """Everyone who can be shared with.

        Args:
            removed: List those who can be restored instead. That takes an administrator.

        Returns:
            The users, by name.
        """
        if removed:
            self.session.require_administrator("list removed users")
        return accounts.all_users(self.session.db, "removed" if removed else "user")

    def add_user(self, name: str, password: str | None = None, *, administrator: bool = False) -> None:
        """Add a user. Without a password they can sign in only with a token.

        Args:
            name: A name that no user or group has.
            password: At least 8 characters.
            administrator: Whether they may manage users and add any folder of this machine.
        """
        self.session.require_administrator("add a user")
        password_hash = None if password is None else passwords.hashed(password)
        with self.session.db.write():
            accounts.add_user(self.session.db, name, password_hash, administrator)

    def change_user(self, name: str, *, new_name: str | None = None, administrator: bool | None = None) -> None:
        """Rename a user, or make or unmake an administrator.

        Args:
            name: The user's present name.
            new_name: The name that it is to have.
            administrator: Whether they are to be one. None leaves it as it is.
        """
        self.session.require_administrator("change a user")
        db = self.session.db
        with db.write():
            user = find_user(db, name)
            if new_name is not None:
                accounts.rename(db, user.id, new_name)
            if administrator is not None:
                accounts.set_administrator(db, user.id, administrator)
        if user.id == self.session.user.id:
            self.session = replace(self.session, user=find_user(db, new_name or name))

    def remove_user(self, name: str) -> None:
        """Shut a user out, and suspend what they share. Their documents and annotations wait for `restore_user`.

        Args:
            name: The user's name.
        """
        self.session.require_administrator("remove a user")
        with self.session.db.write():
            user = find_user(self.session.db, name)
            if user.id in (FIRST_USER, self.session.user.id):
                raise UsageError("You cannot remove the library's owner or yourself.")
            accounts.set_removed(self.session.db, user.id, True)

    def restore_user(self, name: str) -> None:
        """Undo `remove_user`.

        Args:
            name: The removed user's name.
        """
        self.session.require_administrator("restore a user")
        with self.session.db.write():
            accounts.set_removed(self.session.db, find_user(self.session.db, name, ("removed",)).id, False)

    def set_password(self, password: str, *, user: str | None = None, current: str | None = None) -> None:
        """Set a password. That user's other sessions end.

        Args:
            password: At least 8 characters.
            user: Whose it is, if not the acting user's. That takes an administrator.
            current: The present password, which a visitor who has one must give.
        """
        target = self.session.user if user is None else find_user(self.session.db, user)
        password_hash = passwords.hashed(password)
        if target.id != self.session.user.id:
            self.session.require_administrator("set another user's password")
        elif (
            self.session.remote
            and self.has_password()
            and not passwords.verify(self.session.db, target.name, current or "", "")
        ):
            raise NotAllowedError("The current password is wrong.")
        with self.session.db.write():
            passwords.store(self.session.db, target, password_hash)
            tokens.end_other_sessions(self.session.db, target, self.session.token)

    def has_password(self) -> bool:
        """Tell whether the acting user can sign in by name.

        Returns:
            Whether they have set a password.
        """
        return bool(self.session.db.value("SELECT password FROM users WHERE id = ?", self.session.user.id))

    def groups(self) -> list[Group]:
        """List every group, so that whoever shares with one knows who gets to see.

        Returns:
            The groups with their members, by name.
        """
        return accounts.all_groups(self.session.db)

    def add_to_group(self, group: str, *users: str) -> None:
        """Put users in a group, which is created if need be.

        Args:
            group: The group's name.
            *users: The users' names.
        """
        self.session.require_administrator("change a group")
        with self.session.db.write():
            accounts.add_members(self.session.db, group, users)

    def remove_from_group(self, group: str, *users: str) -> None:
        """Take users out of a group, and with that out of what is shared with it.

        Args:
            group: The group's name.
            *users: The users' names.
        """
        self.session.require_administrator("change a group")
        with self.session.db.write():
            accounts.remove_members(self.session.db, group, users)

    def delete_group(self, group: str) -> None:
        """Delete a group and its shares. What was hidden from it stays hidden from its members and from guests.

        Args:
            group: The group's name.
        """
        self.session.require_administrator("change a group")
        with self.session.db.write():
            accounts.delete_group(self.session.db, group)

    def token(self, purpose: str = "api", *, name: str = "", days: float | None = None) -> str:
        """Make a token for the acting user. Only its hash is kept, so it cannot be shown again.

        Args:
            purpose: `api`, `session` or `serve`.
            name: What it is for, to tell it from others.
            days: How long it works. The default is until it is revoked.

        Returns:
            The secret, to send as `Authorization: Bearer`.
        """
        if purpose == "session":
            return tokens.issue(
                self.session.db, self.session.user, purpose, name=name, days=SESSION_DAYS, parent=self.session.token
            )
        return tokens.issue(self.session.db, self.session.user, purpose, name=name, days=days)

    def tokens(self) -> list[Token]:
        """List the user's API tokens and sessions.

        Returns:
            Those that are still valid, the oldest first.
        """
        return tokens.tokens_of(self.session.db, self.session.user, links=False, current=self.session.token)

    def revoke(self, token: str) -> None:
        """End a token, session or guest link. Sessions that it opened end too.

        Args:
            token: Its id, or the whole secret or address.
        """
        tokens.revoke(self.session.db, self.session.user, token)

    def authenticate(self, token: str) -> Self | None:
        """Find out who holds a token.

        Args:
            token: The secret.

        Returns:
            The library as that visitor, or None if the token is not valid.
        """
        row = tokens.lookup(self.session.db, token)
        if not row or row["guest"]:
            return None
        return self._acting_as(self.session.for_visitor(accounts.user_of(row), row["token"]))

    def sign_in(self, name: str, password: str, *, address: str = "") -> Self | None:
        """Check a name and password. Repeated failures are refused.

        Args:
            name: The user's name.
            password: What they typed.
            address: Where the attempt comes from, for the limit on failures.

        Returns:
            The library as that visitor, or None if either is wrong.
        """
        user = passwords.verify(self.session.db, name, password, address)
        return self._acting_as(self.session.for_visitor(user)) if user else None

    def sign_out(self) -> None:
        """End the visitor's session. An API token stays until it is revoked."""
        with self.session.db.write():
            tokens.end_session(self.session.db, self.session.token)
