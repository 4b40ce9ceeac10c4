"""Sharing with users and groups, and with guests by a link."""

import json
import os
import secrets
from collections.abc import Sequence
from typing import Self

from humlens.catalogue import collections, grants, sources, tokens
from humlens.catalogue.accounts import all_users, find_user
from humlens.catalogue.grants import Target
from humlens.catalogue.rights import Right, listed, rights_on
from humlens.errors import NotFoundError, UsageError
from humlens.library.base import Base
from humlens.model.documents import Reference
from humlens.model.shares import Share, ShareOutcome, Visit
from humlens.model.users import Token, User
from humlens.search.engine import search
from humlens.search.hits import hits_for
from humlens.search.request import Request
from humlens.search.scope import Scope


class Sharing(Base):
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

        `content` is `view` or `hide`, and `metadata` is `hide`, `see`, `add` or `change`. One that is left out
        stays as it is; with neither, they are `view` and `see`. Files that later enter the folder or the
        collection are included.
        """
        rights = grants.levels(content=content, metadata=metadata) or grants.levels(content="view", metadata="see")
        targets, holder = self._targets(documents, folder, collection, query), self._holder(to)
        with self.db.write():
            grants.grant(self.db, self.user, holder.id, targets, rights)
        return self._outcome(holder, targets)

    def unshare(
        self,
        *documents: Reference,
        to: str,
        folder: Reference | None = None,
        collection: str | None = None,
        query: str | None = None,
    ) -> ShareOutcome:
        """Take back what `share` said, be it a grant or a `hide`. Other shares still apply."""
        targets, holder = self._targets(documents, folder, collection, query), self._holder(to)
        with self.db.write():
            grants.withdraw(self.db, holder.id, targets)
        return self._outcome(holder, targets)

    def shares(self, document: Reference | None = None) -> list[Share]:
        """What the user has shared, or the shares that bear on one of their documents."""
        return grants.shares_of(self.db, self.user, None if document is None else self._lead(document, Right.OWN))

    def audience(self, document: Reference) -> dict[str, dict[str, str]]:
        """The other users who know of one of the user's documents, with the rights that all shares give them."""
        with self.db.read():
            number = self._document(document, Right.OWN)
            held = {user.name: rights_on(self.db, user, number) for user in all_users(self.db) if user != self.user}
        return {name: rights for name, rights in held.items() if set(rights.values()) != {"hide"}}

    def link(
        self,
        *documents: Reference,
        days: float = 7,
        name: str = "",
        folder: Reference | None = None,
        collection: str | None = None,
        query: str | None = None,
    ) -> str:
        """A guest link, as the part of its address after the server's. It gives content without any metadata."""
        targets = self._targets(documents, folder, collection, query)
        if not targets:
            raise UsageError("The query finds none of your documents, so there is nothing to link to.")
        with self.db.write():
            guest = self.db.insert("users", name="guest", key=f"guest/{secrets.token_hex(8)}", kind="guest")
            grants.grant(self.db, self.user, guest, targets, grants.levels(content="view"))
            return f"/guest/{tokens.issue(self.db, self.user, 'link', name=name, days=days, guest=guest)}"

    def links(self) -> list[Token]:
        """The user's guest links that have not expired. `revoke` ends one."""
        return tokens.tokens_of(self.db, self.user, links=True)

    def guest(self, secret: str) -> Self:
        """The library as the visitor of a guest link, for its thumbnails and files."""
        row = tokens.lookup(self.db, secret)
        if not row or not row["guest"]:
            raise NotFoundError("This link has expired or was withdrawn. Ask for a new one.")
        return self.for_visitor(User(row["guest"], "guest", administrator=False), row["token"])

    def visit(self, secret: str, *, limit: int | None = None, offset: int = 0) -> Visit:
        """What a guest link holds, in the order in which its owner sees it."""
        page = Request(limit=limit, offset=offset).page
        with self.db.read():
            guest = self.guest(secret)
            name, expires = self.db.one("SELECT name, expires FROM tokens WHERE id = ?", guest._token)
            numbers = self.db.column(
                f"SELECT d.n FROM documents d WHERE {listed(guest.user)} ORDER BY (SELECT position FROM "
                "collection_items JOIN grants USING (collection) WHERE holder = ? "
                "AND collection_items.document = d.n), d.place, d.id",
                guest.user.id,
            )
            return Visit(name, expires, len(numbers), hits_for(Scope(self.db, guest.user), numbers[page]))

    def _holder(self, name: str) -> User:
        holder = find_user(self.db, name, ("user", "group"))
        if holder.id == self.user.id:
            raise UsageError("You have every right on your own documents. Name another user or a group.")
        return holder

    def _targets(
        self, documents: Sequence[Reference], folder: Reference | None, collection: str | None, query: str | None
    ) -> list[Target]:
        if bool(documents) + sum(part is not None for part in (folder, collection, query)) != 1:
            raise UsageError("Name documents, or one folder, collection or query.")
        if len(documents) == 1 and not self._remote and os.path.isdir(os.path.expanduser(documents[0])):
            folder = documents[0]
        if folder is not None:
            source, path = sources.find_folder(self.db, self.user, os.fspath(folder), paths=not self._remote)
            return [{"source": source.id, "folder": path}]
        if collection is not None:
            number, query = collections.lookup(self.db, self.user, collection)
            if query is None:
                with self.db.write():
                    collections.put(self.db, self.user, collection, [], None)  # favourites may not exist yet
                return [{"collection": number or collections.lookup(self.db, self.user, collection)[0]}]
        if query is None:
            return [{"document": self._lead(document, Right.OWN)} for document in documents]
        if not query.strip():
            raise UsageError("An empty query would mean everything. To share a whole source, name its folder.")
        sure = [hit.id for hit in search(self._scope(), Request(query, limit=None)) if hit.confident]
        own = "SELECT n FROM documents WHERE id IN (SELECT value FROM json_each(?)) AND owner = ?"
        return [{"document": number} for number in self.db.column(own, json.dumps(sure), self.user.id)]

    def _outcome(self, holder: User, targets: list[Target]) -> ShareOutcome:
        values: list[object]
        if targets and "collection" in targets[0]:
            covered, values = "SELECT document FROM collection_items WHERE collection = ?", [*targets[0].values()]
        elif targets and "folder" in targets[0]:
            covered = "SELECT document FROM locations WHERE source = ?1 AND substr(path, 1, length(?2)) = ?2"
            values = [*targets[0].values()]
        else:
            covered, values = "SELECT value FROM json_each(?)", [json.dumps([t["document"] for t in targets])]
        reached = f'user = {holder.id} OR user IN (SELECT user FROM members WHERE "group" = {holder.id})'
        documents, known = self.db.one(
            f"SELECT count(*), total(d.audience IN (SELECT audience FROM access WHERE {reached})) FROM documents d "
            f"WHERE d.n IN ({covered}) AND {listed(self.user, Right.OWN)}",
            *values,
        )
        return ShareOutcome(documents, int(known))
