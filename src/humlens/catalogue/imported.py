"""Collections that come from files: Takeout's albums and favourites, and playlists.

A scan makes them, so they are no steps of the journal. What a user has since taken out or deleted stays so.
"""

import itertools
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from humlens.catalogue import collections, documents
from humlens.catalogue.database import Database
from humlens.media.metadata import Metadata
from humlens.text import fold


@dataclass(frozen=True)
class Playlist:
    """A playlist file as it was last read. Each of its `entries` has a document, or None if that was not found."""

    stamp: str
    entries: list[str]
    documents: list[int | None]
    collection: int | None = None


def store_export(db: Database, document: int, exported: Metadata) -> set[int]:
    """Keep what a JSON file says of a document, and put that into the collections that it names for the first time.

    Returns those that this has created.
    """
    earlier = documents.exported_metadata_of(db, document) or Metadata()
    has_copies = db.value("SELECT count(*) > 1 FROM locations WHERE document = ?", document)
    is_only_an_album = exported.stated().keys() <= {"collections"}
    kept = earlier if has_copies or is_only_an_album else Metadata(collections=earlier.collections)
    documents.store_exported(db, document, kept.overlaid(exported))
    owner = documents.get(db, document).owner
    created = set()
    for name in (name for name in exported.collections if name not in earlier.collections):
        spellings = _spellings(_name_today(db, owner, name))
        spelling = next(each for each in spellings if _is_free_or_private(db, owner, each))
        collection = collections.own_id(db, owner, spelling)
        if not collection:
            collection = _create(db, owner, spelling)
            created.add(collection)
        db.insert("imported_albums", conflict="REPLACE", owner=owner, folded=fold(name), collection=collection)
        _append(db, collection, documents.stack_parent_of(db, document))
    return created


def _name_today(db: Database, owner: int, exported: str) -> str:
    became = "SELECT collection FROM imported_albums WHERE owner = ? AND folded = ?"
    return str(db.value(f"SELECT name FROM collections WHERE id = ({became})", owner, fold(exported)) or exported)


def _is_free_or_private(db: Database, owner: int, name: str) -> bool:
    """Nothing that a scan finds may be shared by surprise."""
    known = collections.own_id(db, owner, name)
    is_shared = db.value("SELECT 1 FROM grants WHERE collection = ? AND (content OR metadata)", known)
    return not is_shared and not db.value("SELECT query NOT NULL FROM collections WHERE id = ?", known)


def _spellings(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name} ({count})" for count in itertools.count(2)))


def _create(db: Database, owner: int, name: str) -> int:
    folded = collections.folded_name(name)
    return db.insert("collections", conflict="ABORT", id=collections.new_id(), owner=owner, name=name, folded=folded)


def _append(db: Database, collection: int, document: int) -> None:
    db.run(
        "INSERT OR IGNORE INTO collection_items SELECT ?1, ?2, coalesce(max(position), -1) + 1 "
        "FROM collection_items WHERE collection = ?1",
        collection,
        document,
    )


def order_by_date(db: Database, collection: int) -> None:
    """Takeout does not tell an album's order."""
    ordered = db.column(
        "SELECT n FROM collection_items JOIN documents ON n = document WHERE collection = ? "
        "ORDER BY captured NULLS LAST, name_order",
        collection,
    )
    _set_items(db, collection, ordered)


def _set_items(db: Database, collection: int, items: Sequence[int]) -> None:
    gone = set(collections.items_of(db, collection)) - set(items)
    db.run_many("DELETE FROM collection_items WHERE collection = ? AND document = ?", [(collection, n) for n in gone])
    db.run_many(
        "INSERT INTO collection_items VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET position = excluded.position "
        "WHERE position != excluded.position",
        [(collection, document, index) for index, document in enumerate(items)],
    )


def playlists_of(db: Database, source: int) -> dict[str, Playlist]:
    """By their paths below the source. Those whose files have gone are among them."""
    rows = db.all("SELECT path, stamp, entries, documents, collection FROM playlists WHERE source = ?", source)
    return {
        os.fsdecode(path): Playlist(stamp, json.loads(entries), json.loads(found), collection)
        for path, stamp, entries, found, collection in rows
    }


def move_playlist(db: Database, source: int, old: str, new: str) -> None:
    db.run("UPDATE playlists SET path = ? WHERE source = ? AND path = ?", os.fsencode(new), source, os.fsencode(old))


def store_playlist(db: Database, owner: int, source: int, path: str, name: str, new: Playlist) -> None:
    """Bring a playlist's collection in line with its file. What a user added or took out stays added or out."""
    row = db.one("SELECT documents, collection FROM playlists WHERE source = ? AND path = ?", source, os.fsencode(path))
    before, collection = (_found(json.loads(row[0])), row[1]) if row else ([], None)
    after = _found(new.documents)
    if after and not collection:
        collection = _for_playlist(db, owner, name, after)
    if after != before and collection and collections.state_of(db, collection):
        now = collections.items_of(db, collection)
        taken_out, listed = set(before) - set(now), {*before, *after}
        _set_items(db, collection, [n for n in after if n not in taken_out] + [n for n in now if n not in listed])
    db.insert(
        "playlists",
        conflict="REPLACE",
        source=source,
        path=os.fsencode(path),
        stamp=new.stamp,
        entries=json.dumps(new.entries),
        documents=json.dumps(new.documents),
        collection=collection,
    )


def _found(found: list[int | None]) -> list[int]:
    return list(dict.fromkeys(filter(None, found)))


def _for_playlist(db: Database, owner: int, name: str, items: list[int]) -> int:
    """A collection of its own, unless a private one of its name has these very items, as for a copy of the file."""
    private = (each for each in _spellings(name) if _is_free_or_private(db, owner, each))
    spellings = ((each, collections.own_id(db, owner, each)) for each in private)
    spelling, known = next(pair for pair in spellings if not pair[1] or collections.items_of(db, pair[1]) == items)
    return known or _create(db, owner, spelling)
