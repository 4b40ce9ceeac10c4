"""Sharing with users and groups, and with guests by a link."""

from typing import Self

from humlens import services
from humlens.catalogue import accounts, grants, tokens
from humlens.catalogue.accounts import all_users
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import UsageError
from humlens.library.topic import Topic
from humlens.model.documents import Access, Reference
from humlens.model.shares import Share, ShareOutcome, Visit
from humlens.model.users import Token
from humlens.search.request import Request


class Sharing(Topic):
    def share(
        self,
        *documents: Reference,
        to: str,
        content: str | None = None,
        metadata: str | None = None,
        folder: Reference | None = None,
        collection: str | None = None,
        query: str | None = None,
    ) -> ShareOutcome:
        """Set the rights of a user or group on documents, a folder, a collection, or a query's present hits.

        A right that is left out stays as it is. With neither, they are `view` and `see`.

        Args:
            *documents: Ids or paths of documents.
            to: The name of a user or a group.
            content: `view` or `hide`.
            metadata: `hide`, `see`, `add` or `change`.
            folder: A folder, as a path or as `SOURCE/below`, with the files that come later.
            collection: A collection, with what is put in it later.
            query: The user's own documents that this finds now.

        Returns:
            How many documents that covers, and how many of them they know of now.
        """
        rights = grants.levels(content=content, metadata=metadata) or grants.levels(content="view", metadata="see")
        targets, holder = (
            services.shares.targets_of(self.session, documents, folder, collection, query),
            services.shares.holder_named(self.session, to),
        )
        with self.session.db.write():
            grants.grant(self.session.db, self.session.user, holder.id, targets, rights)
        return services.shares.outcome_of(self.session, holder, targets)

    def unshare(
        self,
        *documents: Reference,
        to: str,
        folder: Reference | None = None,
        collection: str | None = None,
        query: str | None = None,
    ) -> ShareOutcome:
        """Take back what `share` said, be it a grant or a `hide`. Other shares still apply.

        Args:
            *documents: Ids or paths of documents.
            to: The name of a user or a group.
            folder: A folder, as a path or as `SOURCE/below`, with the files that come later.
            collection: A collection, with what is put in it later.
            query: The user's own documents that this finds now.

        Returns:
            How many documents that covered, and how many of them stay known through other shares.
        """
        targets, holder = (
            services.shares.targets_of(self.session, documents, folder, collection, query),
            services.shares.holder_named(self.session, to),
        )
        with self.session.db.write():
            grants.withdraw(self.session.db, holder.id, targets)
        return services.shares.outcome_of(self.session, holder, targets)

    def shares(self, document: Reference | None = None) -> list[Share]:
        """List what the user has shared or hidden.

        Args:
            document: Only the shares that bear on this one of their documents.

        Returns:
            The shares, by the name of their holder.
        """
        return grants.shares_of(
            self.session.db,
            self.session.user,
            None if document is None else self.session.stack_parent(document, Right.OWN),
        )

    def audience(self, document: Reference) -> dict[str, Access]:
        """Tell who else knows of one of the user's documents.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            The rights that all shares together give each of them, by name.
        """
        db = self.session.db
        with db.read():
            number = self.session.document(document, Right.OWN)
            others = [user for user in all_users(db) if user.id != self.session.user.id]
            levels = {user.name: View(db, user).levels_on(number) for user in others}
        return {
            name: Access(content=content, metadata=metadata)
            for name, (content, metadata) in levels.items()
            if (content, metadata) != ("hide", "hide")
        }

    def link(
        self,
        *documents: Reference,
        days: float = 7,
        name: str = "",
        folder: Reference | None = None,
        collection: str | None = None,
        query: str | None = None,
    ) -> str:
        """Make a guest link. It gives content without any metadata.

        Args:
            *documents: Ids or paths of documents.
            days: How long it works.
            name: The title that guests see.
            folder: A folder, as a path or as `SOURCE/below`, with the files that come later.
            collection: A collection, with what is put in it later.
            query: The user's own documents that this finds now.

        Returns:
            The part of its address after the server's.
        """
        targets = services.shares.targets_of(self.session, documents, folder, collection, query)
        if not targets:
            raise UsageError("The query finds none of your documents, so there is nothing to link to.")
        with self.session.db.write():
            guest = accounts.add_guest(self.session.db)
            grants.grant(self.session.db, self.session.user, guest, targets, grants.levels(content="view"))
            return (
                f"/guest/{tokens.issue(self.session.db, self.session.user, 'link', name=name, days=days, guest=guest)}"
            )

    def links(self) -> list[Token]:
        """List the user's guest links. `revoke` ends one.

        Returns:
            Those that have not expired.
        """
        return tokens.tokens_of(self.session.db, self.session.user, links=True)

    def guest(self, secret: str) -> Self:
        """Open a guest link, for its thumbnails and files.

        Args:
            secret: The last part of the link's address.

        Returns:
            The library as that link's visitor.
        """
        return self._acting_as(services.shares.guest_session(self.session, secret))

    def visit(self, secret: str, *, limit: int | None = None, offset: int = 0) -> Visit:
        """List what a guest link holds.

        Args:
            secret: The last part of the link's address.
            limit: The most documents to give. None gives all.
            offset: How many to skip.

        Returns:
            Its title and its documents, in the order in which its owner sees them.
        """
        return services.shares.visit(self.session, secret, Request(limit=limit, offset=offset).page)
