"""Recordings by album and by artist, as their tags have it."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from humlens.catalogue.locations import BEST_LOCATION
from humlens.catalogue.rights import Right
from humlens.media.metadata import Metadata
from humlens.model.music import Album, Artist
from humlens.search.scope import Scope
from humlens.text import fold

VARIOUS = "Various artists"


@dataclass(frozen=True)
class Track:
    number: int
    id: str
    tags: Metadata
    has_cover: bool
    folder: tuple[int, str] | None

    @property
    def artists(self) -> list[str]:
        """Everyone who is credited, the album's artist first."""
        return [name for name in (self.tags.album_artist, *self.tags.artist) if name]


def _tracks(scope: Scope) -> list[Track]:
    query = scope.select(
        f"d.n, d.id, m.merged, {scope.may(Right.CONTENT)} AND EXISTS (SELECT 1 FROM thumbnails WHERE document = d.n), "
        "l.source, l.folded_folder",
        tables=f"documents d JOIN descriptions m ON m.document = d.n JOIN locations l ON l.id = {BEST_LOCATION}",
        where="d.kind = 'audio'",
        then="ORDER BY d.folded_name, d.id",
        right=Right.METADATA,
    )

    def fetch() -> list[Track]:
        return [
            Track(number, id, Metadata.from_json(tags), bool(cover), (source, folder))
            for number, id, tags, cover, source, folder in query
        ]

    return scope.db.cached(query.identity, fetch)


def _cover(tracks: list[Track]) -> str | None:
    return next((track.id for track in tracks if track.has_cover), None)


def albums(scope: Scope) -> list[tuple[Album, list[Track]]]:
    """Each with its tracks in disc and track order.

    Two artists' "Greatest Hits" stay apart. Without an album artist, several artists in one folder are a compilation.
    """
    titled = [(fold(track.tags.album), track) for track in _tracks(scope) if track.tags.album]
    main_artist = {track.number: next(iter(track.artists), "") for _, track in titled}
    sharing = defaultdict(set)
    for title, track in titled:
        sharing[title, track.folder].add(fold(main_artist[track.number]))
    groups = defaultdict(list)
    for title, track in titled:
        if not track.tags.album_artist and len(sharing[title, track.folder]) > 1:
            main_artist[track.number] = VARIOUS
        groups[fold(main_artist[track.number]), title].append(track)
    found = []
    for _, tracks in sorted(groups.items(), key=lambda group: (not group[0][0], group[0])):
        tracks.sort(key=lambda track: (track.tags.disc or 1, track.tags.track or 0))
        first, duration = tracks[0], sum(track.tags.duration or 0 for track in tracks)
        about = first.tags.album or "", main_artist[first.number] or None, first.tags.year
        found.append((Album(first.id, *about, len(tracks), round(duration, 3), _cover(tracks)), tracks))
    return found


def artists(scope: Scope) -> list[Artist]:
    """Each under the spelling that most of their tracks have."""
    groups: dict[str, list[tuple[str, Track]]] = defaultdict(list)
    for track in _tracks(scope):
        for key, name in {fold(name): name for name in track.artists}.items():
            groups[key].append((name, track))
    return [
        Artist(Counter(name for name, _ in group).most_common(1)[0][0], len(group), _cover([t for _, t in group]))
        for _, group in sorted(groups.items())
    ]
