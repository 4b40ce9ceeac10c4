"""Sharing with users and groups, and with guests by a link."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from humlens import services
from humlens.catalogue import collections, grants
from humlens.catalogue.accounts import EVERYONE, all_users
from humlens.catalogue.rights import Right
from humlens.catalogue.view import View
from humlens.errors import UsageError
from humlens.library.topic import Topic
from humlens.model.documents import Access, Reference
from humlens.model.shares import Link, Share, ShareOutcome, Visit
from humlens.model.sources import Destination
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
        open: bool | None = None,
    ) -> ShareOutcome:
        """Set the rights of a user or group on documents, a folder, a collection, or a query's present hits.

        A right that is left out stays as it is. With neither, they are `view` and `see`. Hiding the content hides
        the metadata too, unless `metadata` is given.

        Args:
            *documents: Ids or paths of documents.
            to: The name of a user or a group. To hide from all users and guests, `everyone` or `*`.
            content: `view` or `hide`.
            metadata: `hide`, `see`, `add` or `change`.
            folder: A folder, as a path or as `SOURCE/below`, with the files that come later.
            collection: A collection, with what is put in it later.
            query: The user's own documents that this finds now.
            open: Whether they may add documents of their own to the collection. Alone, it keeps the rights they have.

        Returns:
            How many documents that covers, and how many of them they know of now.
        """
        stated = grants.levels(content=content, metadata=metadata)
        rights = stated or grants.levels(content="view", metadata="see")
        gives = any(rights.values()) or bool(open)
        targets = services.shares.targets_of(self.session, documents, folder, collection, query)
        holder = services.shares.holder_named(self.session, to, gives=gives)
        if holder.name == EVERYONE and gives:
            raise UsageError("You can only hide from everyone. To share with several users, name a group.")
        if open is not None:
            if not (targets and "collection" in targets[0]):
                raise UsageError("Only an album or a playlist can be opened to others.")
            if not stated and grants.exists(self.session.db, holder.id, targets[0]):
                rights = {}
            elif not (stated or open):
                raise UsageError(f"It is not shared with {holder.name}, so there is nothing to close.")
            rights["open"] = open
        change = partial(grants.grant, self.session.db, self.session.user, holder.id, targets, rights)
        return services.shares.apply(self.session, holder, targets, change)

    def unshare(
        self,
        *documents: Reference,
        to: str,
        folder: Reference | None = None,
        collection: str | None = None,
        query: str | None = None,
        dry_run: bool = False,
    ) -> ShareOutcome:
        """Take back what `share` said, be it a grant or a `hide`. Other shares still apply.

        Args:
            *documents: Ids or paths of documents.
            to: The name of a user or a group.
            folder: A folder, as a path or as `SOURCE/below`, with the files that come later.
            collection: A collection, with what is put in it later.
            query: The user's own documents that this finds now.
            dry_run: Only tell what would come of it.

        Returns:
            How many documents that covered, how many of them stay known through other shares, and whom it exposes
            any of them to.
        """
        targets = services.shares.targets_of(self.session, documents, folder, collection, query)
        holder = services.shares.holder_named(self.session, to, gives=False)
        change = partial(grants.withdraw, self.session.db, holder.id, targets)
        return services.shares.apply(self.session, holder, targets, change, dry_run=dry_run)

    def shares(self, document: Reference | None = None) -> list[Share]:
        """List what the user has shared or hidden.

        Args:
            document: Only the shares that bear on this one of their documents.

        Returns:
            The shares, by the name of their holder, and then what the user has added to others' albums.
        """
        number = None if document is None else self.session.stack_parent(document, Right.OWN)
        stated = grants.shares_of(self.session.db, self.session.user, number)
        return stated + collections.contributions_of(self.session, number)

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
        password: str | None = None,
        originals: bool = False,
    ) -> str:
        """Make a guest link. One to a folder, a collection or a query leaves out what is hidden from anyone.

        Args:
            *documents: Ids or paths of documents.
            days: How long it works.
            name: The title that guests see.
            folder: A folder, as a path or as `SOURCE/below`, with the files that come later.
            collection: A collection, with what is put in it later.
            query: The user's own documents that this finds now.
            password: What guests must give first. It has at least 8 characters.
            originals: Give the files as they are. By default guests get copies without any metadata.

        Returns:
            The part of its address after the server's.
        """
        targets = services.shares.targets_of(self.session, documents, folder, collection, query)
        query = services.guests.query_behind(self.session, collection, query)
        secret = services.guests.add(
            self.session, targets, query, name=name, days=days, password=password, originals=originals
        )
        return f"/guest/{secret}"

    def links(self, document: Reference | None = None) -> list[Link]:
        """List the user's guest links. `revoke` ends one.

        Args:
            document: Only the links whose guests get this one of their documents.

        Returns:
            Those that have not expired, with what they cover.
        """
        number = None if document is None else self.session.document(document, Right.OWN)
        return services.guests.links(self.session, number)

    def unlock(self, secret: str, password: str, *, address: str = "") -> str:
        """Give the password of a guest link. Wrong guesses are limited as they are for signing in.

        Args:
            secret: The last part of the link's address.
            password: The link's password.
            address: Where the visitor comes from.

        Returns:
            The key for `guest` and `visit`.
        """
        return services.guests.unlock(self.session, secret, password, address)

    def guest(self, secret: str, *, key: str = "") -> Self:
        """Open a guest link, for its thumbnails and files.

        Args:
            secret: The last part of the link's address.
            key: What `unlock` gave, if the link has a password.

        Returns:
            The library as that link's visitor.
        """
        return self._acting_as(services.guests.guest_session(self.session, secret, key))

    def visit(self, secret: str, *, limit: int | None = None, offset: int = 0, key: str = "") -> Visit:
        """List what a guest link holds.

        Args:
            secret: The last part of the link's address.
            limit: The most documents to give. None gives all.
            offset: How many to skip.
            key: What `unlock` gave, if the link has a password.

        Returns:
            Its title and its documents, in the order in which its owner sees them.
        """
        return services.guests.visit(self.session, secret, key, Request(limit=limit, offset=offset).page)

    def archive(self, *documents: Reference, query: str | None = None) -> Iterator[bytes]:
        """Pack files as a zip archive, each as `content` gives it. `Not included.txt` names those that are off line.

        Args:
            *documents: Ids or paths of documents. With none and no query, it is all that the user or guest may see.
            query: The confident hits of this, such as `in:Holiday`.

        Returns:
            The archive's bytes, in pieces that are made as they are read.
        """
        return services.archives.archive(self.session, documents, query)

    def destinations(self, *, source: str | None = None, folder: str | None = None) -> list[Destination]:
        """Tell where `upload` would put files, and who would see them there.

        Args:
            source: As for `upload`.
            folder: As for `upload`.

        Returns:
            One folder for all kinds of files, or several.
        """
        return services.uploads.destinations(self.session, source, folder)
