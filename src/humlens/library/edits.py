"""Annotations, keys, collections and forgetting, with their history and undo.

Each call that edits is one change, of all the documents or of none. It returns the change's number for `undo`, or None
if all was so already. Files are never written.
"""

import os
from collections.abc import Sequence

from humlens import services
from humlens.catalogue import collections, journal, scalars
from humlens.catalogue.documents import forgotten_by, resolve_forgotten, set_forgotten
from humlens.catalogue.locations import locations_of
from humlens.catalogue.rights import Right
from humlens.errors import UsageError
from humlens.library.topic import Topic
from humlens.media.regions import Region
from humlens.model.annotations import ChangeSummary, DocumentAnnotation, Step, Suggestion
from humlens.model.collections import Collection
from humlens.model.documents import Forgotten, Reference, Selection
from humlens.music.tonality.names import NO_KEY, Key, parse_key
from humlens.ontology.positions import Position
from humlens.search.conditions import condition
from humlens.search.filters import plan
from humlens.search.query import And, quoted
from humlens.text import fold, readable


class Edits(Topic):
    def tag(self, document: Selection, *names: str, context: str = "misc", region: Region | None = None) -> int | None:
        """Tag documents, or a region of them.

        Args:
            document: One document or several.
            *names: The tags. `A/B/C` is a hierarchy.
            context: `who`, `what`, `where`, `when` or `misc`.
            region: Left, top, width and height in pixels as displayed.

        Returns:
            The number of the change, or None if all was so already.
        """
        return self.annotate(
            document, "tag", *names, context=context, position=None if region is None else Position(box=region)
        )

    def untag(self, document: Selection, *names: str) -> int | None:
        """Take tags off documents and their regions. A keyword of the file stays off, though the file keeps it.

        Args:
            document: One document or several.
            *names: The tags. The last levels of one are enough.

        Returns:
            The number of the change, or None if all was so already.
        """
        return self.unannotate(document, "tag", *names) if names else None

    def annotate(
        self,
        document: Selection,
        kind: str,
        *values: str | float | os.PathLike[str],
        context: str = "",
        position: Position | None = None,
        role: str = "",
        event: str = "",
        type: str = "",
        scale: tuple[float, float] | None = None,
    ) -> int | None:
        """Say something of documents.

        Args:
            document: One document or several.
            kind: Such as `person`, `rating` or `caption`. `humlens.ontology.annotations.KINDS` lists them all.
            *values: What is said. `captured` also takes a shift such as `+1h`, and `gps` the name of a town. The kind
                `zone` sets the time zone of `captured`. An empty value leaves a document without that detail.
            context: Of a tag: `who`, `what`, `where`, `when` or `misc`.
            position: Where in the picture, in pixels as displayed.
            role: The role of who or what is depicted.
            event: The event in which they take part.
            type: Of a claimer or of terms.
            scale: The least and the greatest value of a rating.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.annotate.annotate(
            self.session,
            document,
            kind,
            *values,
            context=context,
            position=position,
            role=role,
            event=event,
            type=type,
            scale=scale,
        )

    def annotations(self, document: Reference) -> list[DocumentAnnotation]:
        """List what people and the file say of a document.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            The annotations, the oldest first.
        """
        return services.annotate.listing(self.session, document)

    def unannotate(
        self, document: Selection, kind: str | None = None, *values: str, ids: Sequence[int] = ()
    ) -> int | None:
        """Remove annotations.

        Args:
            document: One document or several.
            kind: Their kind. `tag` covers everything depicted too.
            *values: Only those with these values. The last levels of a name are enough.
            ids: The ids that `annotations` gives, in place of a kind and values.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.annotate.unannotate(self.session, document, kind, *values, ids=ids)

    def suggestions(self, document: Reference) -> list[Suggestion]:
        """List the concepts that the model sees in a picture.

        Args:
            document: A document's id, or the path of one of its files.

        Returns:
            Those that nobody has accepted or rejected, the surest first.
        """
        from humlens.knowledge.suggestions import open_for

        with self.session.db.read():
            return open_for(self.session, self.session.stack_parent(document, Right.CONTENT))

    def review(self, document: Selection, *, accept: Sequence[str] = (), reject: Sequence[str] = ()) -> int | None:
        """Turn suggestions into tags of the user's, or turn them down for good.

        Args:
            document: One document or several.
            accept: The names of suggestions that become tags.
            reject: The names of those that are never offered again.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.annotate.review(self.session, document, accept=accept, reject=reject)

    def set_key(self, document: Selection, key: Key | str) -> int | None:
        """State recordings' key. It wins over the tag and the detected key.

        Args:
            document: One document or several.
            key: A key in any notation, or `none`.

        Returns:
            The number of the change, or None if all was so already.
        """
        name = None if fold(str(key)) == NO_KEY else str(parse_key(str(key)))
        return services.annotate.choose_key(self.session, document, scalars.Choice(name, self.session.user.id))

    def unset_key(self, document: Selection) -> int | None:
        """Go back to the key in the file's tags, or else to the detected one.

        Args:
            document: One document or several.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.annotate.choose_key(self.session, document, None)

    def collections(self) -> list[Collection]:
        """List the collections and saved searches. `in:NAME` finds what one holds.

        Returns:
            The user's own, and then those that are shared with them.
        """
        return collections.collections_of(self.session)

    def collect(self, name: str, *documents: Reference, position: int | None = None) -> int | None:
        """Put documents in a collection. A document is in a collection once, so this also reorders.

        Args:
            name: The collection, which is created if need be.
            *documents: Ids or paths of documents.
            position: Where the first of them goes, counted from 1. The default is the end.

        Returns:
            The number of the change, or None if all was so already.
        """
        if position is not None and position < 1:
            raise UsageError("Positions in a collection count from 1.")
        with services.edits.change(self.session) as change:
            collections.put(self.session, change, name, self.session.stack_parents(documents), position)
        return change.id

    def uncollect(self, name: str, *documents: Reference) -> int | None:
        """Take documents out of a collection.

        Args:
            name: The collection's name.
            *documents: Ids or paths of documents.

        Returns:
            The number of the change, or None if all was so already.
        """
        with services.edits.change(self.session) as change:
            collections.take_out(self.session, change, name, self.session.stack_parents(documents))
        return change.id

    def save_search(self, name: str, query: str) -> int | None:
        """Keep a query under a name, or replace the one of that name. A wrong query is refused.

        Args:
            name: What to call it.
            query: Words and fields, as `find` takes them.

        Returns:
            The number of the change, or None if all was so already.
        """
        with services.edits.change(self.session) as change:
            collections.save_search(self.session, change, name, readable(query))
            scope = self.session.scope()
            condition(scope, And(plan(scope, f"in:{quoted(name)}").parts))
        return change.id

    def rename_collection(self, name: str, new_name: str) -> int | None:
        """Rename a collection or a saved search. Saved searches that name it follow.

        Args:
            name: Its present name.
            new_name: The name that it is to have.

        Returns:
            The number of the change, or None if all was so already.
        """
        return services.rename.rename_collection(self.session, name, new_name)

    def delete_collection(self, name: str) -> int | None:
        """Delete a collection or a saved search. Its documents stay in the library.

        Args:
            name: Its name.

        Returns:
            The number of the change, or None if all was so already.
        """
        with services.edits.change(self.session) as change:
            collections.set_state(change, collections.lookup(self.session, name)[0], None)
        return change.id

    def forget(self, *references: Reference) -> int | None:
        """Drop documents from every search and count. Their files stay on disk, and no scan brings them back.

        Args:
            *references: Ids or paths of documents.

        Returns:
            The number of the change, or None if all was so already.
        """
        with services.edits.change(self.session) as change:
            set_forgotten(change, self.session.stack_parents(references, Right.OWN), forgotten=True)
        return change.id

    def remember(self, *references: Reference) -> int | None:
        """Undo `forget`. The documents return with all their annotations.

        Args:
            *references: Ids or paths of documents.

        Returns:
            The number of the change, or None if all was so already.
        """
        with services.edits.change(self.session) as change:
            numbers = [resolve_forgotten(self.session, each, paths=not self.session.remote) for each in references]
            set_forgotten(change, numbers, forgotten=False)
        return change.id

    def forgotten(self) -> list[Forgotten]:
        """List the user's forgotten documents.

        Returns:
            The latest first.
        """
        db = self.session.db
        return [
            Forgotten(row.id, location.path, row.forgotten or "")
            for row in forgotten_by(db, self.session.user.id)
            for location in locations_of(db, row.number)[:1]
        ]

    def history(
        self, document: Reference | None = None, *, limit: int | None = 50, before: int | None = None
    ) -> list[Step]:
        """Tell who changed what: the user's own steps, and anyone's on their documents.

        Args:
            document: Only the steps on this one.
            limit: The most steps to give. None gives all.
            before: Only those of changes with a lower number.

        Returns:
            The steps, the latest first.
        """
        number = None if document is None else self.session.stack_parent(document, Right.METADATA)
        most = journal.LARGEST if limit is None else min(max(limit, 0), journal.LARGEST)
        return journal.history(self.session, most, document=number, before=before)

    def changes(
        self, document: Reference | None = None, *, limit: int = 50, before: int | None = None
    ) -> list[ChangeSummary]:
        """Tell the same as `history`, in one sentence for each edit.

        Args:
            document: Only the edits that touched this one.
            limit: The most edits to give.
            before: Only those with a lower number. Pass the last one's to get the next page.

        Returns:
            The edits, the latest first.
        """
        number = None if document is None else self.session.stack_parent(document, Right.METADATA)
        most, below = (min(max(value, 0), journal.LARGEST) for value in (limit, before or journal.LARGEST))
        return services.history.changes(self.session, most, below, number)

    def undo(self, change: int | None = None, *, only: Reference | None = None) -> list[Step]:
        """Take back one of the user's changes. What has been changed again since keeps its newer value.

        That is a change too, and undoing it by its number redoes the first.

        Args:
            change: Its number. The default is the latest that stands.
            only: Take back just what the change did to this document.

        Returns:
            The steps that took it back.
        """
        number = None if only is None else self.session.stack_parent(only, Right.METADATA)
        return services.undo.undo(self.session, change, number)

    def redo(self) -> list[Step]:
        """Make the change that the user last undid again.

        Returns:
            The steps that did so.
        """
        return services.undo.redo(self.session)
