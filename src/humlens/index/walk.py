"""Listing a source: which files are documents, and which are their sidecars and cover art."""

import fnmatch
import os
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from humlens.catalogue.format import FILE_NAME
from humlens.catalogue.sources import Source
from humlens.devices.device import AwayError, Device, Listed
from humlens.index import exported
from humlens.media import m3u
from humlens.media.formats import VISUAL_KINDS, Format, format_of
from humlens.media.tracks import disc_of
from humlens.text import fold, readable

# What operating systems, network drives and other photo programs leave about. Hidden names are skipped too.
_JUNK = re.compile(
    r"\..*|@eaDir|@Recycle|@Recently-Snapshot|@__thumb|[#~]snapshots?|#recycle|\$RECYCLE\.BIN|__MACOSX"
    r"|System Volume Information|lost\+found|.*\.(lrdata|lrlibrary)",
    re.IGNORECASE | re.DOTALL,
)
_DEEPEST = 100
_COVER = re.compile(r"(cover|folder|front|album|albumart.*)\.(jpe?g|png|webp)|(back|cd|disc)\.(jpe?g|png)", re.I)


@dataclass(frozen=True)
class Entry:
    """A file to index. Paths lie below the source's root. Of two sidecars, the later one wins.

    `artwork` marks a picture that is named like cover art and lies beside sound. A recording's `cover` is the best of
    those. Whether they are cover art is known only once the recordings have been read.

    `record` is the JSON file that Google Takeout or osxphotos wrote for it, or for the picture that it derives from.
    A clip that `borrows` that of its picture may prove to be another shot. `album` is that of its folder.
    """

    path: str
    format: Format
    size: int
    modified: int
    stamp: str
    sidecars: tuple[str, ...] = ()
    cover: str | None = None
    artwork: bool = False
    record: str | None = None
    album: str | None = None
    borrows: bool = False


@dataclass
class Listing:
    """What a walk found, and what it has to say about the rest."""

    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    playlists: list[tuple[str, Listed]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    discarded: list[str] = field(default_factory=list)


def exclusion(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test of paths below a source. A pattern with a slash starts at the root; any other fits a name anywhere."""
    if not patterns:
        return lambda path: False
    whole = re.compile(
        "|".join(fnmatch.translate(fold(p).strip("/")) for p in patterns if "/" in p.rstrip("/")) or "$^"
    )
    level = re.compile(
        "|".join(fnmatch.translate(fold(p).strip("/")) for p in patterns if "/" not in p.rstrip("/")) or "$^"
    )

    def excluded(path: str) -> bool:
        levels = fold(path).split("/")
        return any(level.match(name) or whole.match("/".join(levels[: i + 1])) for i, name in enumerate(levels))

    return excluded


def is_skipped(patterns: Sequence[str], path: str) -> bool:
    """Whether a walk would pass over a path below a source."""
    return any(map(_JUNK.fullmatch, path.split("/"))) or exclusion(patterns)(path)


def is_foreign(root: str, path: str) -> bool:
    """Whether a path is among what another photo program has thrown away, locked up, or drawn for itself."""
    return exported.is_discarded(root, path) or exported.is_preview(root, path)


def is_read(path: str) -> bool:
    """Whether a scan may have a use for a file of this name."""
    return bool(format_of(path)) or path.lower().endswith((".xmp", ".json", *m3u.SUFFIXES))


def walk(device: Device, source: Source, tick: Callable[[], None]) -> Listing:
    """List a source. Links are not followed, so there are no loops and nothing outside is exposed.

    Raises an `OSError` if the device fails as a whole, since a part of a listing says nothing of the rest.
    """
    listing, folders, excluded = Listing(), [""], exclusion(source.excludes)
    covers_above: dict[str, Listed] = {}
    while folders:
        tick()
        folder = folders.pop()
        try:
            children = [child for child in device.list(folder) if _is_wanted(child.name)]
        except OSError as error:
            if isinstance(error, AwayError) or not folder:
                raise
            listing.notes.append(f"{source.path_of(folder)} cannot be listed: {error.strerror}.")
            continue
        if folder and any(child.name == FILE_NAME for child in children):
            continue  # a library's own folder
        files, discs, discarded = [], [], exported.discarded_among(children)
        for child in children:
            path = posixpath.join(folder, child.name)
            if excluded(path):
                continue
            may_be_foreign = child.kind == "folder" or not folder or "library" in folder.lower()
            if child.name in discarded or (may_be_foreign and is_foreign(source.root, path)):
                if child.name in discarded or exported.is_discarded(source.root, path):
                    listing.discarded.append(path)
                    listing.notes.append(f"{source.path_of(path)} is not indexed: it was thrown away or locked up.")
            elif child.kind == "link" and not source.remote:
                listing.notes += _link_note(source.path_of(path), source.root)
            elif child.kind == "folder" and path.count("/") < _DEEPEST:
                folders.append(path)
                discs += [path] if disc_of(child.name) else []
            elif child.kind == "folder":  # a server may follow links itself, round and round
                listing.notes.append(
                    f"{source.path_of(path)} lies more than {_DEEPEST} folders deep, so it is skipped."
                )
            elif child.kind == "file":
                files.append(child)
        above = covers_above.pop(folder, None)
        listing.entries += entries_of(folder, files, listing.notes, has_discs=bool(discs), cover_above=above)
        if discs and (covers := _covers(files)):
            covers_above |= dict.fromkeys(discs, covers[0])
        for file in files:
            if file.name.lower().endswith(m3u.SUFFIXES):
                listing.playlists.append((posixpath.join(folder, file.name), file))
            elif not is_read(file.name):
                listing.skipped[readable(posixpath.splitext(file.name)[1].lower())] += 1
    return listing


def _is_wanted(name: str) -> bool:
    """A server can send any name, also one that would lead out of its folder."""
    return bool(name) and not (_JUNK.fullmatch(name) or "/" in name or os.sep in name or "\0" in name)


def _link_note(link: str, root: str) -> list[str]:
    target = os.path.realpath(link)
    if Path(target).is_relative_to(root) or not (
        os.path.isdir(target) or (format_of(target) and os.path.isfile(target))
    ):
        return []
    return [f"{link} is a link out of the source, so it is skipped. Add the folder it leads to instead."]


def entries_of(
    folder: str, files: list[Listed], notes: list[str], *, has_discs: bool = False, cover_above: Listed | None = None
) -> Iterator[Entry]:
    """The media files of one folder, each with its sidecars and possible cover art.

    An album's cover may lie above the folders of its discs.
    """
    media = {file: known for file in files if (known := format_of(file.name))}
    sidecars = {file.name[:-4].lower(): file for file in files if file.name.lower().endswith(".xmp")}
    covers = _covers(files) if has_discs or any(known.kind == "audio" for known in media.values()) else []
    best_cover = covers[:1] or ([cover_above] if cover_above else [])
    cover_folder = folder if covers else posixpath.dirname(folder)
    records = exported.Records(folder, files)
    record_of = _records_of(media, records)
    owners = _owners_of_short_sidecars(media, sidecars, folder, notes) if sidecars else {}
    for file, known in media.items():
        own = [sidecar for sidecar in (owners.get(file), sidecars.get(file.name.lower())) if sidecar]
        own.sort(key=lambda sidecar: sidecar.modified)  # where two disagree, the later one counts
        cover = best_cover if known.kind == "audio" else []
        record, album = record_of.get(file), records.album if known.kind in VISUAL_KINDS else None
        yield Entry(
            posixpath.join(folder, file.name),
            known,
            file.size,
            file.modified,
            " ".join(part.stamp for part in (file, *own, *cover, record, album) if part),
            tuple(posixpath.join(folder, sidecar.name) for sidecar in own),
            posixpath.join(cover_folder, cover[0].name) if cover else None,
            artwork=file in covers,
            record=posixpath.join(folder, record.name) if record else None,
            album=posixpath.join(folder, album.name) if album else None,
            borrows=bool(record) and known.kind == "video" and not records.of_original(file.name),
        )


def _records_of(media: dict[Listed, Format], records: exported.Records) -> dict[Listed, Listed | None]:
    """The clip of a Live Photo has no JSON file of its own, and takes its picture's."""
    found = {
        file: records.own(file.name) or records.of_original(file.name)
        for file, known in media.items()
        if known.kind in VISUAL_KINDS
    }
    by_stem = {
        posixpath.splitext(f.name)[0]: record for f, record in found.items() if record and media[f].kind == "photo"
    }
    clips = (file for file, record in found.items() if not record and media[file].kind == "video")
    return found | {clip: by_stem.get(posixpath.splitext(clip.name)[0]) for clip in clips}


def _covers(files: list[Listed]) -> list[Listed]:
    """The best first."""
    return sorted((file for file in files if _COVER.fullmatch(file.name)), key=_cover_rank)


def _cover_rank(file: Listed) -> tuple[bool, int]:
    return not re.match("cover|folder|front", file.name, re.I), -file.size


def _owners_of_short_sidecars(
    media: dict[Listed, Format], sidecars: dict[str, Listed], folder: str, notes: list[str]
) -> dict[Listed, Listed]:
    """`a.xmp` belongs to the RAW file named `a` if there is one, as in Lightroom, or else to the only picture."""
    by_stem = defaultdict(list)
    for file in media:
        by_stem[posixpath.splitext(file.name)[0].lower()].append(file)
    owners = {}
    for stem in by_stem.keys() & sidecars:
        files = by_stem[stem]
        files = [f for f in files if media[f].raw] or [f for f in files if media[f].kind == "photo"] or files
        if len(files) == 1:
            owners[files[0]] = sidecars[stem]
        else:
            notes.append(
                f"{readable(posixpath.join(folder, sidecars[stem].name))} could belong to several files, so it is "
                f"not read. Give it the full name of one, such as {readable(files[0].name)}.xmp."
            )
    return owners
