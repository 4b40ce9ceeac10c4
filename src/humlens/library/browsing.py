"""Overviews of the library: by date, folder, album, artist, facet and likeness."""

from typing import TYPE_CHECKING

from humlens.catalogue.rights import Right
from humlens.errors import NotFoundError
from humlens.library.base import Base
from humlens.model.documents import Reference
from humlens.model.hits import Hit
from humlens.model.music import Album, Artist
from humlens.model.overviews import Completion, Facet, Listing, Month
from humlens.search.browse import completion, facets, folders, music, timeline
from humlens.search.engine import matching
from humlens.search.hits import hits_for
from humlens.text import fold, readable

if TYPE_CHECKING:
    from humlens.model.overviews import Map


class Browsing(Base):
    def timeline(self) -> list[Month]:
        """How many photos and videos each month holds, the newest first. Undated ones go by their file's time."""
        return timeline.months(self._scope())

    def folders(self, path: str = "") -> Listing:
        """The user's sources, or the folders inside one, named as in `Pictures/2020/Italy`."""
        with self.db.read():
            return folders.listing(self._scope(), path)

    def albums(self, artist: str | None = None) -> list[Album]:
        """Music albums by artist and title: all, or those on which an artist appears."""
        return [
            album
            for album, tracks in music.albums(self._scope())
            if not artist or fold(artist) in map(fold, {album.artist or ""}.union(*(t.artists for t in tracks)))
        ]

    def album(self, track: Reference) -> tuple[Album, list[Hit]]:
        """The album that a recording is on, and its tracks in disc and track order."""
        with self.db.read():
            number = self._document(track, Right.METADATA)
            for album, tracks in music.albums(self._scope()):
                if number in (numbers := [one.number for one in tracks]):
                    return album, hits_for(self._scope(), numbers)
        raise NotFoundError("This document is on no album.")

    def artists(self) -> list[Artist]:
        """Everyone who is credited on a recording, by name."""
        return music.artists(self._scope())

    def facets(self, query: str | None = None, *, limit: int = 50) -> list[Facet]:
        """The kinds, years, tags, people and so on among a query's confident hits: up to `limit` values of each."""
        with self.db.read():
            scope = self._scope()
            return facets.facets(scope, matching(scope, query or ""), max(limit, 0))

    def complete(self, text: str, *, limit: int = 12) -> list[Completion]:
        """Ways to finish one term of a query, such as `ta` or `who:an`."""
        with self.db.read():
            return completion.completions(self._scope(), readable(text), max(limit, 0))

    def map(self, by: str | None = None) -> "Map":
        """The pictures on a self-organising map, in a space such as `meaning`, `colour` or `texture`."""
        from humlens.search.browse.map import collection_map

        with self.db.read():
            return collection_map(self._scope(), by)
