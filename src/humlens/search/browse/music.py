"""Recordings by album and by artist, as their tags have it."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from humlens.catalogue.locations import BEST_LOCATION
from humlens.catalogue.rights import Right
from humlens.media.metadata import Metadata
from humlens.media.tracks import disc_of
from humlens.model.music import Album, Artist
from humlens.search import ordinary
from humlens.search.scope import Scope
from humlens.text import fold, natural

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

    @property
    def position(self) -> tuple[int, str, int]:
        return self.tags.disc or 1, self.tags.side or "", self.tags.track or 0


def _tracks(scope: Scope) -> list[Track]:
    present = ordinary.present(scope)
    query = scope.select(
        f"d.n, d.id, m.merged, {scope.may(Right.CONTENT)} AND EXISTS (SELECT 1 FROM thumbnails WHERE document = d.n), "
        "l.source, l.folded_folder",
        tables=f"documents d JOIN descriptions m ON m.document = d.n JOIN locations l ON l.id = {BEST_LOCATION}",
        where=f"d.kind = 'audio' AND {present.text}",
        values=present.values,
        then="ORDER BY d.name_order, d.id",
        right=Right.METADATA,
    )

    def fetch() -> list[Track]:
        return [
            Track(number, id, Metadata.from_json(tags), bool(cover), (source, _above_discs(folder)))
            for number, id, tags, cover, source, folder in query
        ]

    return scope.db.cached(query.identity, fetch)


def _above_discs(folder: str) -> str:
    above, _, name = folder.rstrip("/").rpartition("/")
    return f"{above}/" if disc_of(name) else folder


def _editions(tracks: list[Track]) -> list[list[Track]]:
    """Folders of different years are different albums, if the same track numbers occur in them."""
    years: dict[object, Counter[int]] = defaultdict(Counter)
    for track in tracks:
        years[track.folder].update(filter(None, [track.tags.year]))
    by_year = defaultdict(list)
    for track in tracks:
        by_year[next((year for year, _ in years[track.folder].most_common(1)), 0)].append(track)
    positions = Counter(each for year, some in by_year.items() if year for each in {track.position for track in some})
    return [some for _, some in sorted(by_year.items())] if max(positions.values(), default=0) > 1 else [tracks]


def _sort_keys(tracks: list[Track]) -> Callable[[str], str]:
    """From an artist's folded name to where they stand."""
    stated = {fold(name): fold(sorted_as) for track in tracks for name, sorted_as in track.tags.sort_names}
    return lambda name: natural(stated.get(name, name))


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
    found, sort_key = [], _sort_keys(_tracks(scope))
    ordered = sorted(groups, key=lambda key: (not key[0], sort_key(key[0]), natural(key[1])))
    for tracks in (edition for key in ordered for edition in _editions(groups[key])):
        tracks.sort(key=lambda track: track.position)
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
    sort_key = _sort_keys(_tracks(scope))
    return [
        Artist(Counter(name for name, _ in group).most_common(1)[0][0], len(group), _cover([t for _, t in group]))
        for _, group in sorted(groups.items(), key=lambda item: sort_key(item[0]))
    ]
