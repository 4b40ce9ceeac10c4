"""Renaming, placing, stacking, the trash, and deleting for good.

Calls that return a change's number are in the journal, so `undo` takes them back.
"""

import os
from collections.abc import Sequence
from typing import BinaryIO

from humlens import services
from humlens.catalogue import series
from humlens.catalogue.documents import thumbnail_of
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError, UsageError
from humlens.library.topic import Topic
from humlens.model.annotations import Geotagged
from humlens.model.documents import Reference, Selection
from humlens.model.tidying import Trashed
from humlens.search.engine import confident_hits
from humlens.search.scope import EACH_OF


class Tidying(Topic):
    def matches(self, query: str) -> list[str]:
        """Turn a query into a selection for any edit.

        Args:
            query: Words and fields, as `find` takes them.

        Returns:
            The ids of all its confident hits, with every member of a stack.
        """
        with self.session.db.read():
            numbers = confident_hits(self.session.scope(), query, Right.KNOW)
            return self.session.select("d.id", tables=EACH_OF, then="ORDER BY d.id", values=[str(numbers)]).column()

    def rename(self, kind: str, old: str, new: str, *, only: Selection | None = None) -> int | None:
        """Rename a tag, a person or an event that the user or their files gave. Onto a name that exists, it merges.

        Boxes, relations, saved searches and sidecars follow, and new files with the old name get the new one.

        Args:
            kind: `tag`, `person` or `event`.
            old: Its name. Of a tag, any level with enough of those above it to tell it from others.
            new: The new name. For a tag, a path such as `Trips/Rome` also moves it, and `/Rome` moves it to the top.
            only: Change the name on these documents alone, as when they show someone else of the same name.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.rename.rename(self.session, kind, old, new, only)

    def geotag(
        self, document: Selection, track: str | os.PathLike[str] | BinaryIO, *, zone: str | None = None
    ) -> Geotagged:
        """Give documents without a position the one that a GPX track has for their time.

        Args:
            document: One document or several.
            track: The path of a GPX file, or the open file.
            zone: That of the camera's clock, such as `+02:00` or `Europe/Lisbon`, for documents that do not say theirs.
                The default is the zone in which the track begins.

        Returns:
            The change, and how many documents were placed.
        """
        from humlens.media.gpx import read_track

        return services.annotate.geotag(self.session, document, read_track(track), zone)

    def stack(self, *documents: Reference) -> int | None:
        """Put some of the user's documents under one hit. `stack:ID` finds all of them.

        Args:
            *documents: Ids or paths. The first stands for all, and each brings the stack that it is in.

        Returns:
            The number of the change.
        """
        with services.edits.change(self.session) as change:
            named = self.session.stack_parents(documents, Right.OWN)
            members = list(dict.fromkeys([*named, *(one for each in named for one in series.members(change.db, each))]))
            if len(members) < 2:
                raise UsageError("A stack needs at least two documents.")
            series.stack(change, members)
        return change.id

    def unstack(self, *documents: Reference, whole: bool = True) -> int | None:
        """Make the members of stacks hits of their own, also those of a burst or of a photo and its edited copies.

        Args:
            *documents: Ids or paths of documents.
            whole: Take their stacks apart. Otherwise only these documents leave them.

        Returns:
            The number of the change, or None if all was so already.
        """
        with services.edits.change(self.session) as change:
            named = self.session.stack_parents(documents, Right.OWN)
            members = [one for each in named for one in series.members(change.db, each)]
            series.unstack(change, members if whole else named)
        return change.id

    def resolve_duplicates(self, group: Selection, *, keep: Reference | None = None) -> int | None:
        """Keep one of some duplicates, with the annotations and collections of all, and move the others to the trash.

        Args:
            group: The user's documents. Given only one, its exact copies are resolved.
            keep: The one to keep, or the path of the copy to keep. The default is the best, which `duplicates` lists
                first.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.duplicates.resolve(self.session, group, keep)

    def trash(self, *documents: Reference, copies: Sequence[tuple[str, str]] = ()) -> int | None:
        """Move files with their sidecars and companions to a hidden folder of their source.

        Args:
            *documents: An id means all of a document's files. A path means only that copy, if there are several.
            copies: Single copies, each as a document's id and the path of that file.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.trash.put_away(self.session, documents, copies)

    def untrash(self, *documents: Reference) -> int | None:
        """Put files back where they were, with all that was said of them.

        Args:
            *documents: Ids, or the paths that the files had.

        Returns:
            The number of the change.
        """
        return services.trash.bring_back(self.session, documents)

    def trashed(self) -> list[Trashed]:
        """List what the user's trash holds.

        Returns:
            The latest first.
        """
        return services.trash.listing(self.session)

    def trashed_thumbnail(self, document: Reference) -> bytes:
        """Show what is in the trash.

        Args:
            document: An id that `trashed` lists.

        Returns:
            A small JPEG.
        """
        entry = services.trash.entries_named(self.session, document)[0]
        if not (jpeg := thumbnail_of(self.session.db, entry.document)):
            raise NotFoundError("That document has no thumbnail.")
        return jpeg

    def empty_trash(self, *documents: Reference) -> int:
        """Delete the files in the trash, and all that the library knows of them. This cannot be undone.

        Args:
            *documents: Only these. The default is everything in the user's trash.

        Returns:
            How many items were deleted.
        """
        return services.purge.empty_trash(self.session, documents)

    def purge(self, *documents: Reference) -> int:
        """Delete all that the library knows of forgotten or missing documents. This cannot be undone.

        Args:
            *documents: Ids or paths. `forgotten` lists the first kind, and `is:missing` finds the second.

        Returns:
            How many documents were purged.
        """
        return services.purge.purge_documents(self.session, documents)
