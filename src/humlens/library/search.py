"""Finding documents, overviews of them, and queries that are trained by yes and no."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from humlens import services
from humlens.catalogue import saved_concepts
from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError
from humlens.library.topic import Topic
from humlens.media.regions import Region
from humlens.model.collections import SavedConcept
from humlens.model.documents import Reference
from humlens.model.hits import Duplicates, Hit, Hits, Reason
from humlens.model.music import Album, Artist, KeyCount
from humlens.model.overviews import Completion, Facet, Listing, Map, Month
from humlens.model.reading import Reading
from humlens.music.tonality.names import WHEEL
from humlens.search.browse import completion, folders, music, timeline
from humlens.search.browse.facets import values_of
from humlens.search.engine import matching
from humlens.search.filters import plan
from humlens.search.hits import hits_for
from humlens.text import clean_name, fold, readable

if TYPE_CHECKING:
    from humlens.music.humming.queries import Hum


class Search(Topic):
    def find(
        self,
        query: str | None = None,
        *,
        like: Reference | Sequence[Reference] | None = None,
        region: Region | None = None,
        by: str | None = None,
        hum: "str | os.PathLike[str] | Hum | None" = None,
        sketch: Reference | None = None,
        icons: Sequence[str] = (),
        yes: Sequence[Reference] = (),
        no: Sequence[Reference] = (),
        learner: str | None = None,
        propose: bool = False,
        limit: int | None = 50,
        offset: int = 0,
    ) -> Hits:
        """Search. All parts combine, and none at all lists everything.

        Args:
            query: A sentence and fields, such as `red boat in 2019` or `Ann rating:4..`.
            like: A document or any file to compare with, or several. `DOC@SECONDS` is a moment of a video.
            region: A part of the first example: left, top, width and height in pixels.
            by: The space to compare in, such as `meaning`, `colour` or `melody`.
            hum: A file with a hum or MIDI in it, typed notes ("C E G C"), or a contour ("*UUDR").
            sketch: The file of a drawing.
            icons: Placed colours, such as "blue@top".
            yes: Hits that are wanted, to learn from. A video counts by the moment that matched, or that it names.
            no: Hits that are not.
            learner: `radial` (the default), `polynomial`, `linear` or `probabilistic`.
            propose: List what is most worth judging next, or a random sample while nothing is judged.
            limit: The most hits to give. None gives all.
            offset: How many to skip.

        Returns:
            The hits, best first.
        """
        return services.searches.find(
            self.session,
            query,
            like=like,
            region=region,
            by=by,
            hum=hum,
            sketch=sketch,
            icons=icons,
            yes=yes,
            no=no,
            learner=learner,
            propose=propose,
            limit=limit,
            offset=offset,
        )

    def reading(self, query: str) -> Reading:
        """Say how the words of a query are understood, without searching. `Hits.reading` holds the same.

        Args:
            query: A sentence and fields, as `find` takes them.

        Returns:
            Its dates, places, people and other phrases.
        """
        with self.session.db.read():
            return plan(self.session.scope(), query).reading

    def why(self, document: Reference, query: str) -> list[Reason]:
        """Explain a hit.

        Args:
            document: A document's id, or the path of one of its files.
            query: Words and fields, as `find` takes them.

        Returns:
            For each term of the query that the document meets, the steps that show it.
        """
        from humlens.search.reasons import reasons

        with self.session.db.read():
            return reasons(self.session.scope(), self.session.stack_parent(document), query)

    def duplicates(self, *, near: bool = True) -> list[Duplicates]:
        """Find the user's files that are there more than once.

        Args:
            near: Also those with the same picture or sound in other bytes.

        Returns:
            The groups, exact ones first.
        """
        from humlens.search.duplicates import exact_duplicates, near_duplicates

        with self.session.db.read():
            return exact_duplicates(self.session.scope()) + (near_duplicates(self.session.scope()) if near else [])

    def timeline(self) -> list[Month]:
        """Count the photos and videos of each month. The undated ones come last, together.

        Returns:
            The months, the newest first.
        """
        return timeline.months(self.session.scope())

    def folders(self, path: str = "") -> Listing:
        """List the user's sources, or the folders inside one.

        Args:
            path: A folder, named as in `Pictures/2020/Italy`. The default lists the sources.

        Returns:
            Its folders, and the query for all the documents below it.
        """
        with self.session.db.read():
            return folders.listing(self.session.scope(), path)

    def albums(self, artist: str | None = None) -> list[Album]:
        """List music albums.

        Args:
            artist: Only those on which this artist appears.

        Returns:
            The albums, by artist and title.
        """
        return [
            album
            for album, tracks in music.albums(self.session.scope())
            if not artist or fold(artist) in map(fold, {album.artist or ""}.union(*(t.artists for t in tracks)))
        ]

    def album(self, track: Reference) -> tuple[Album, list[Hit]]:
        """Find the album that a recording is on.

        Args:
            track: The recording's id or path.

        Returns:
            The album, and its tracks in disc and track order.
        """
        with self.session.db.read():
            number = self.session.document(track, Right.METADATA)
            for album, tracks in music.albums(self.session.scope()):
                if number in (numbers := [one.number for one in tracks]):
                    return album, hits_for(self.session.scope(), numbers)
        raise NotFoundError("This document is on no album.")

    def artists(self) -> list[Artist]:
        """List everyone who is credited on a recording.

        Returns:
            The artists, by name.
        """
        return music.artists(self.session.scope())

    def facets(self, query: str | None = None, *, limit: int | None = None, **search: Any) -> list[Facet]:
        """Count the kinds, years, tags, people and so on among a search's confident hits.

        Args:
            query: Words and fields, as `find` takes them.
            limit: The most values to give of each field. None gives all.
            search: Examples and judgements, as `find` takes them: `like`, `region`, `by`, `yes`, `no` and so on.

        Returns:
            The fields that have any value.
        """
        return services.searches.facets_of(self.session, query, limit, **search)

    def key_counts(self, query: str | None = None) -> list[KeyCount]:
        """Count the recordings of each key among a query's hits.

        Args:
            query: Words and fields, as `find` takes them.

        Returns:
            The 24 keys, in Camelot order.
        """
        with self.session.db.read():
            scope = self.session.scope()
            counts = {found.value: found.count for found in values_of(scope, "key", matching(scope, query or ""))}
        return [KeyCount(key, counts.get(str(key), 0)) for key in WHEEL]

    def complete(self, text: str, *, limit: int = 12) -> list[Completion]:
        """Offer ways to finish one term of a query.

        Args:
            text: What has been typed of it, such as `ta` or `who:an`.
            limit: The most offers to give.

        Returns:
            Fields first, and then values, the commonest first.
        """
        with self.session.db.read():
            return completion.completions(self.session.scope(), readable(text), max(limit, 0))

    def map(self, by: str | None = None) -> Map:
        """Lay the pictures out on a self-organising map.

        Args:
            by: A space such as `meaning`, `colour` or `texture`.

        Returns:
            Its cells, each with the query that lists it.
        """
        from humlens.search.browse.map import collection_map

        with self.session.db.read():
            return collection_map(self.session.scope(), by)

    def saved_concepts(self) -> list[SavedConcept]:
        """List the user's saved concepts. `concept:NAME` finds what one accepts.

        Returns:
            Each with the documents that it was taught by.
        """
        return saved_concepts.concepts_of(self.session)

    def save_concept(
        self,
        name: str,
        *,
        yes: Sequence[Reference],
        no: Sequence[Reference] = (),
        region: Region | None = None,
        by: str | None = None,
        learner: str | None = None,
        replace: bool = False,
    ) -> None:
        """Train a query as `find` would, and keep it.

        Args:
            name: What to call it.
            yes: Documents or files that are wanted.
            no: Documents or files that are not.
            region: The part of the first `yes` that is wanted: left, top, width and height in pixels.
            by: The space to learn in.
            learner: `radial` (the default), `polynomial`, `linear` or `probabilistic`.
            replace: Whether one of the same name gives way.
        """
        services.concept_training.train(
            self.session,
            clean_name(name, "concept's name"),
            services.concept_training.lesson(self.session, yes, no, region, learner),
            by,
            replace,
        )

    def teach_concept(self, name: str, *, yes: Sequence[Reference] = (), no: Sequence[Reference] = ()) -> None:
        """Train a concept again, on what it was taught by and on these, which overrule that.

        Args:
            name: The saved concept's name.
            yes: Documents or files that are wanted.
            no: Documents or files that are not.
        """
        services.concept_training.teach(self.session, name, yes=yes, no=no)

    def delete_concept(self, name: str) -> None:
        """Delete a saved concept, with the judgements that it was taught by.

        Args:
            name: The saved concept's name.
        """
        with self.session.db.write():
            saved_concepts.delete(self.session, saved_concepts.lookup(self.session, name)["name"])
