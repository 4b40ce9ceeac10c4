"""Photos that stand under one hit: a burst, a photo with its edited copies, or any that the owner has stacked.

Unlike companions, each keeps its own annotations and rights.
"""

import json
import os
import posixpath
import secrets
import zlib
from collections.abc import Sequence

from humlens.catalogue.database import JSON_LIST, Database
from humlens.catalogue.journal import Change
from humlens.catalogue.triggers import Derivation, Input
from humlens.media.series import ORIGINAL_RANK, member_named

STEP = "series"

Choice = list[str | int | None] | None
"""What the owner has said of a document: its series and rank, or None and 0 for one that is to stand alone."""

_BURST_TAGS = ("Xmp.GCamera.BurstID", "Exif.Apple.BurstUUID")


def stack(change: Change, documents: Sequence[int]) -> None:
    """The first stands for all."""
    series = f"chosen {secrets.token_hex(8)}"
    choose(change, {document: [series, rank] for rank, document in enumerate(documents)}, "add")


def unstack(change: Change, documents: Sequence[int]) -> None:
    stacked = [document for document in documents if len(members(change.db, document)) > 1]
    choose(change, {document: [None, 0] for document in stacked}, "remove")


def members(db: Database, document: int) -> list[int]:
    """All of its series in order, whoever may see them, or only itself."""
    sql = "SELECT document FROM series WHERE name = (SELECT name FROM series WHERE document = ?)"
    return db.column(f"{sql} ORDER BY rank, document", document) or [document]


def choice_of(db: Database, document: int) -> Choice:
    row = db.one("SELECT name, rank FROM chosen_series WHERE document = ?", document)
    return list(row) if row else None


def choose(change: Change, choices: dict[int, Choice], action: str) -> None:
    db = change.db
    moves = [(number, choice_of(db, number), after) for number, after in choices.items()]
    for document, choice in choices.items():
        db.run("DELETE FROM chosen_series WHERE document = ?", document)
        if choice:
            db.insert("chosen_series", document=document, name=choice[0], rank=choice[1])
    if moves:
        items = "1 item" if len(moves) == 1 else f"{len(moves):,} items"
        change.record(STEP, None, action, f"{items} {'to' if action == 'add' else 'from'} a stack", {"moves": moves})


def _update(db: Database, documents: list[int]) -> None:
    """An original is in a series only while it has an edited copy, so the others of a series are looked at too."""
    listed = json.dumps(documents)
    former = db.column(f"SELECT name FROM series WHERE document IN {JSON_LIST}", listed)
    db.run(f"DELETE FROM series WHERE document IN {JSON_LIST}", listed)
    unmarked = []
    for document, source, stem, chosen, rank, tags in db.all(
        "SELECT d.n, l.source, l.stem, c.name, c.rank, o.tags FROM documents d "
        "JOIN locations l ON l.id = (SELECT min(id) FROM locations WHERE document = d.n) "
        "LEFT JOIN chosen_series c ON c.document = d.n LEFT JOIN originals o ON o.document = d.n "
        f"WHERE d.n IN {JSON_LIST} AND (d.kind IN ('photo', 'video') OR c.document)",
        listed,
    ):
        found = (chosen and (chosen.encode(), rank)) if rank is not None else _by_its_file(source, stem, tags)
        if found:
            db.insert("series", document=document, name=found[0], rank=found[1])
            former.append(found[0])
        elif rank is None:
            unmarked.append(_name(source, stem))
    copied = "SELECT 1 FROM series WHERE name = ?"
    for name in {*former, *(name for name in unmarked if db.value(copied, name))}:
        _join_originals(db, name)


def _name(source: int, stem: bytes) -> bytes:
    return b"%d/%s" % (source, stem)


def _by_its_file(source: int, stem: bytes, tags: bytes | None) -> tuple[bytes, int] | None:
    folder, name = posixpath.split(os.fsdecode(stem))
    if member := member_named(name):
        return _name(source, os.fsencode(posixpath.join(folder, member.series))), member.rank
    text = zlib.decompress(tags) if tags else b""
    stated = json.loads(text) if b"Burst" in text else {}
    burst = next((stated[tag][0] for tag in _BURST_TAGS if stated.get(tag)), None)
    return (_name(source, os.fsencode(posixpath.join(folder, f"burst {burst}"))), ORIGINAL_RANK) if burst else None


def _join_originals(db: Database, name: bytes) -> None:
    source, _, stem = name.partition(b"/")
    if not source.isdigit():
        return
    originals = json.dumps(
        db.column(
            "SELECT l.document FROM locations l JOIN documents d ON d.n = l.document "
            "WHERE l.source = ? AND l.stem = ? AND d.kind IN ('photo', 'video') "
            "AND l.document NOT IN (SELECT document FROM chosen_series)",
            int(source),
            stem,
        )
    )
    db.run(f"DELETE FROM series WHERE name = ? AND document IN {JSON_LIST}", name, originals)
    if db.value("SELECT 1 FROM series WHERE name = ?", name):
        db.run(f"INSERT OR IGNORE INTO series SELECT value, ?, {ORIGINAL_RANK} FROM json_each(?)", name, originals)


DERIVATION = Derivation("series", (Input("locations", "source path"), Input("chosen_series", "name rank")), _update)
