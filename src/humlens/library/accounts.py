"""Tokens."""

from typing import Self

from humlens.catalogue import accounts
from humlens.library.base import Base


class Accounts(Base):
    def token(self, purpose: str = "api") -> str:
        """A new API token for the acting user. Only its hash is kept, so it cannot be shown again."""
        return accounts.issue_token(self.db, self.user, purpose)

    def authenticate(self, token: str) -> Self | None:
        """The library as the visitor who holds a token, or None if the token is not valid."""
        user = accounts.token_holder(self.db, token)
        return self.for_visitor(user) if user else None
