"""Albums, playlists, favourites and saved searches. `in:NAME` finds what any of them holds."""

from humlens.catalogue import collections
from humlens.errors import UsageError
from humlens.library.base import Base
from humlens.model.collections import Collection
from humlens.model.documents import Reference
from humlens.search.filters import condition, plan
from humlens.search.query import And, quoted
from humlens.text import readable


class Collecting(Base):
    def collections(self) -> list[Collection]:
        """The user's collections and saved searches."""
        return collections.collections_of(self.db, self.user)

    def collect(self, name: str, *documents: Reference, position: int | None = None) -> None:
        """Put documents in a collection, which is created if need be: at the end, or from a position (1 is first).

        A document is in a collection once, so this also reorders.
        """
        if position is not None and position < 1:
            raise UsageError("Positions in a collection count from 1.")
        with self.db.write():
            collections.put(self.db, self.user, name, [self._lead(document) for document in documents], position)

    def uncollect(self, name: str, *documents: Reference) -> None:
        """Take documents out of a collection."""
        with self.db.write():
            collections.take_out(self.db, self.user, name, [self._lead(document) for document in documents])

    def save_search(self, name: str, query: str) -> None:
        """Keep a query under a name, or replace the one of that name. A wrong query is refused."""
        with self.db.write():
            collections.save_search(self.db, self.user, name, readable(query))
            condition(self._scope(), And(plan(self._scope(), f"in:{quoted(name)}").parts))

    def rename_collection(self, name: str, new_name: str) -> None:
        """Rename a collection or a saved search."""
        with self.db.write():
            collections.rename(self.db, self.user, name, new_name)

    def delete_collection(self, name: str) -> None:
        """Delete a collection or a saved search. Its documents stay in the library."""
        with self.db.write():
            collections.delete(self.db, self.user, name)
