"""Documents: finding one, and keeping what is derived from its metadata up to date."""

import json
import os
import posixpath
import re
import sqlite3
import time
import zlib

from humlens.catalogue import file_annotations, gazetteer, keys
from humlens.catalogue.database import Database
from humlens.catalogue.locations import documents_at
from humlens.catalogue.rights import Right, has
from humlens.errors import NotFoundError
from humlens.media.formats import VISUAL_KINDS
from humlens.media.metadata import Metadata, Original
from humlens.model.documents import Reference
from humlens.model.users import User
from humlens.text import fold, readable, words

BACKWARDS = str.maketrans("0123456789", "9876543210")
_NAMES_A_PATH = re.compile("path|folder|directory", re.IGNORECASE)
_HOLDS_A_PATH = re.compile(r"""\\|file:|(^|[\s"'=>])(~|\.\.?|[A-Za-z]:)?/[^/\s]|/[^/]{1,255}\.[A-Za-z]\w{1,4}$""")
_BETWEEN_FIELDS = " \u2063 "  # a token that no query holds, so that a phrase never spans two fields


def candidates(db: Database, user: User, reference: Reference, *, paths: bool = True) -> list[int]:
    """What a reference could mean, before rights are applied."""
    by_id = db.column("SELECT n FROM documents WHERE id = ?", readable(reference)) if isinstance(reference, str) else []
    return by_id + (documents_at(db, user.id, reference) if paths else [])


def resolve(db: Database, user: User, reference: Reference, *, paths: bool = True) -> int:
    """The number of a document that the user knows of. One that is hidden looks like one that does not exist."""
    for document in candidates(db, user, reference, paths=paths):
        if has(db, user, Right.KNOW, document):
            return document
    raise NotFoundError(f"There is no document '{readable(os.fspath(reference))[:300]}' in the library.")


def stack_parent_of(db: Database, document: int) -> int:
    """The document that carries this one's annotations: itself, or the photo that it accompanies."""
    return int(db.value("SELECT coalesce(lead, n) FROM documents WHERE n = ?", document))


def metadata_of(db: Database, document: int) -> Metadata:
    return Metadata.from_json(db.value("SELECT merged FROM descriptions WHERE document = ?", document))


def thumbnail_of(db: Database, document: int) -> bytes | None:
    jpeg: bytes | None = db.value("SELECT jpeg FROM thumbnails WHERE document = ?", document)
    return jpeg


def pack(original: Original) -> bytes:
    return zlib.compress(json.dumps(original).encode(), 1)


def original_of(db: Database, document: int, *, paths: bool = True) -> Original:
    """Every tag that the file held, with those of its sidecars on top.

    Editors record where a file lay. Without `paths` such tags are left out, since they name the owner's folders.
    """
    packed = db.column("SELECT tags FROM originals WHERE document = ?", document)
    packed += db.column("SELECT sidecar_original FROM locations WHERE document = ? AND sidecar NOT NULL", document)
    stated = {name: values for blob in packed for name, values in json.loads(zlib.decompress(blob)).items()}
    return {
        name: values
        for name, values in stated.items()
        if paths or not (_NAMES_A_PATH.search(name) or any(map(_HOLDS_A_PATH.search, values)))
    }


def inherit(db: Database, parent: int, child: int, *, move: bool = False) -> None:
    """Give one document the annotations of another."""
    for table in db.column("SELECT name FROM inherited ORDER BY rowid"):
        columns = db.column("SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('id', 'document')", table)
        names = ", ".join(f'"{column}"' for column in columns)
        db.run(
            f"INSERT OR IGNORE INTO {table} (document, {names}) SELECT ?, {names} FROM {table} WHERE document = ?",
            child,
            parent,
        )
        if move:
            db.run(f"DELETE FROM {table} WHERE document = ?", parent)


def refresh(db: Database, document: int) -> None:
    """Derive a document's searchable columns, words and keyword tags again. Call it after any change to one."""
    row = db.one("SELECT owner, kind, forgotten, lead FROM documents WHERE n = ?", document)
    locations = _places(db, document)
    if not locations:
        db.update("documents", document, active=0, available=0)
        return
    metadata, files = _described(db, document, locations), list(locations)
    for companion in db.column("SELECT n FROM documents WHERE lead = ?", document):
        theirs = _places(db, companion)
        metadata = _with_companion(metadata, _described(db, companion, theirs))
        files += theirs
    standing = []
    if row["lead"] is None:
        standing = file_annotations.follow_file(db, document, row["owner"], metadata)
        metadata = file_annotations.corrected(metadata, standing, row["owner"])
        gazetteer.locate(db, document, metadata.gps)
    db.update("descriptions", document, merged=metadata.to_json())
    if row["kind"] == "audio":
        keys.settle(db, document)

    names = [readable(posixpath.basename(os.fsdecode(location["path"]))) for location in files]
    modified = locations[0]["modified"] // 10**9
    db.update(
        "documents",
        document,
        active=row["forgotten"] is None,
        available=locations[0]["present"] or bool(db.value("SELECT 1 FROM kept WHERE document = ?", document)),
        name=names[0],
        name_key="/".join(dict.fromkeys(map(fold, names))),
        place=_place(row["kind"], metadata, modified, fold(names[0])),
        modified=modified,
        captured=metadata.captured,
        year=metadata.year or (int(metadata.captured[:4]) if metadata.captured else None),
        rating=metadata.rating,
        duration=metadata.duration,
        title_key=_key(metadata.title),
        camera_key=_key(f"{metadata.make or ''} {metadata.model or ''}"),
        artist_key=_key(*metadata.artist, metadata.album_artist),
        album_key=_key(metadata.album),
        genre_key=_key(*metadata.genre),
    )
    about = [metadata.title, metadata.caption, metadata.album, metadata.album_artist]
    about += [*metadata.artist, *metadata.creator, *metadata.genre]
    about += [one.annotation.value for one in standing if one.annotation.context or one.annotation.kind == "comment"]
    db.insert(
        "words",
        conflict="REPLACE",
        rowid=document,
        name=_searchable(*names),
        about=_searchable(*about),
        folder=_searchable(*(location["folder_key"] for location in locations)),
    )
    if row["lead"] is not None:
        refresh(db, row["lead"])


def _places(db: Database, document: int) -> list[sqlite3.Row]:
    return db.all(
        "SELECT path, folder_key, modified, present, sidecar FROM locations WHERE document = ? "
        "ORDER BY present DESC, id",
        document,
    )


def _described(db: Database, document: int, locations: list[sqlite3.Row]) -> Metadata:
    metadata = Metadata.from_json(db.value("SELECT embedded FROM descriptions WHERE document = ?", document))
    for location in reversed(locations):
        if location["sidecar"]:
            metadata = metadata.overlaid(Metadata.from_json(location["sidecar"]))
    return metadata


def _with_companion(own: Metadata, other: Metadata) -> Metadata:
    """What was said of a RAW file holds for its JPEG, where that says nothing itself."""
    annotation = {name: getattr(other, name) for name in ("title", "caption", "gps", "creator", "rights", "rating")}
    missing = {name: value for name, value in annotation.items() if not getattr(own, name)}
    return own.overlaid(Metadata(keywords=other.keywords, hierarchies=other.hierarchies, marks=other.marks, **missing))


def _key(*texts: str | None) -> str | None:
    return "\n".join(folded for text in texts if text and (folded := fold(text))) or None


def _searchable(*texts: str | None) -> str:
    return _BETWEEN_FIELDS.join(" ".join(words(text)) for text in texts if text)


def _place(kind: str, metadata: Metadata, modified: int, name: str) -> str:
    """Pictures come first, the newest on top. Music follows by album, in disc and track order."""
    if kind in VISUAL_KINDS:
        moment = metadata.captured or time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(max(modified, 0)))
        return f"0{moment.ljust(19, '0').translate(BACKWARDS)}{name}"
    return f"1{_key(metadata.album) or '~'}\1{_key(metadata.album_artist) or ''}\1" + (
        f"{metadata.disc or 1:04}{metadata.track or 0:04}{name}"
    )
