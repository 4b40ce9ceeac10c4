"""Listing a source: which files are documents, and which are their sidecars and cover art."""

import fnmatch
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from humlens.catalogue.database import FILE_NAME
from humlens.media.formats import Format, format_of
from humlens.text import fold, readable

# What operating systems, network drives and other photo programs leave about. Hidden names are skipped too.
_JUNK = re.compile(
    r"\..*|@eaDir|@Recycle|@Recently-Snapshot|@__thumb|[#~]snapshots?|#recycle|\$RECYCLE\.BIN|__MACOSX"
    r"|System Volume Information|lost\+found|.*\.(lrdata|lrlibrary)",
    re.IGNORECASE | re.DOTALL,
)
_COVER = re.compile(r"(cover|folder|front|album|albumart.*)\.(jpe?g|png|webp)|(back|cd|disc)\.(jpe?g|png)", re.I)


@dataclass(frozen=True)
class Listed:
    """A name in a folder. Times are in nanoseconds; `changed` also moves when a program restores `modified`."""

    name: str
    size: int
    modified: int
    changed: int

    @property
    def stamp(self) -> str:
        return f"{self.size}:{self.modified}:{self.changed}"


@dataclass(frozen=True)
class Entry:
    """A file to index. Paths lie below the source's root. Of two sidecars, the later one wins."""

    path: str
    format: Format
    size: int
    modified: int
    stamp: str
    sidecars: tuple[str, ...] = ()
    cover: str | None = None


@dataclass
class Listing:
    """What a walk found, and what it has to say about the rest."""

    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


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


def walk(root: str, excluded: Callable[[str], bool], tick: Callable[[], None]) -> Listing:
    """List a local folder. Links are not followed, so there are no loops and nothing outside is exposed."""
    listing, folders = Listing(), [""]
    while folders:
        tick()
        folder = folders.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as scan:
                children = [child for child in scan if not _JUNK.fullmatch(child.name)]
        except OSError as error:
            listing.notes.append(f"{Path(root, folder)} cannot be listed: {error.strerror}.")
            continue
        if folder and any(child.name == FILE_NAME for child in children):
            continue  # a library's own folder
        files = []
        for child in children:
            path = posixpath.join(folder, child.name)
            try:
                if excluded(path):
                    continue
                if child.is_symlink():
                    listing.notes += _link_note(child, root)
                elif child.is_dir():
                    folders.append(path)
                elif child.is_file() and (format_of(child.name) or child.name.lower().endswith(".xmp")):
                    stat = child.stat()
                    files.append(Listed(child.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
            except OSError as error:
                listing.notes.append(f"{child.path} cannot be looked at: {error.strerror}.")
        listing.entries += entries_of(folder, files, listing.notes)
    return listing


def _link_note(link: os.DirEntry[str], root: str) -> list[str]:
    target = Path(os.path.realpath(link.path))
    if target.is_relative_to(root) or not (target.is_dir() or (format_of(target) and target.is_file())):
        return []
    return [f"{link.path} is a link out of the source, so it is skipped. Add the folder it leads to instead."]


def entries_of(folder: str, files: list[Listed], notes: list[str]) -> Iterator[Entry]:
    """Sort the files of one folder into documents, sidecars and cover art."""
    media = {file: known for file in files if (known := format_of(file.name))}
    sidecars = {file.name[:-4].lower(): file for file in files if file.name.lower().endswith(".xmp")}
    covers = []
    if any(known.kind == "audio" for known in media.values()):
        covers = sorted((file for file in media if _COVER.fullmatch(file.name)), key=_cover_rank)
        media = {file: known for file, known in media.items() if file not in covers}
    owners = _owners_of_short_sidecars(media, sidecars, folder, notes) if sidecars else {}
    for file, known in media.items():
        own = [sidecar for sidecar in (owners.get(file), sidecars.get(file.name.lower())) if sidecar]
        cover = covers[:1] if known.kind == "audio" else []
        yield Entry(
            posixpath.join(folder, file.name),
            known,
            file.size,
            file.modified,
            " ".join(part.stamp for part in (file, *own, *cover)),
            tuple(posixpath.join(folder, sidecar.name) for sidecar in own),
            posixpath.join(folder, cover[0].name) if cover else None,
        )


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
