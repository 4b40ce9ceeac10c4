"""A recording's musical key. The one a user set, the one in its tags and the detected one stay apart."""

import json

from humlens.catalogue.database import Database
from humlens.model.music import Keys
from humlens.music.tonality.estimates import KeyEstimate
from humlens.music.tonality.names import WHEEL, Key, parse_key

ANALYSER_NAME = "key"


def keys_of(db: Database, document: int) -> Keys:
    chosen = db.one(
        "SELECT c.key, u.name FROM chosen_keys c JOIN users u ON u.id = c.author WHERE c.document = ?", document
    )
    name, author = chosen or (None, None)
    tagged = db.value("SELECT json_extract(merged, '$.key') FROM descriptions WHERE document = ?", document)
    found = db.value("SELECT data FROM features WHERE document = ? AND analyser = ?", document, ANALYSER_NAME)
    return Keys(parse_key(name) if name else None, author, tagged, found and KeyEstimate.from_json(json.loads(found)))


def settle(db: Database, document: int) -> None:
    """Derive the searchable key again. Call it after a change to any of the three."""
    key = keys_of(db, document).key
    db.update("documents", document, wheel=key and WHEEL.index(key))


def choose(db: Database, document: int, key: Key | None, author: int) -> None:
    db.insert("chosen_keys", conflict="REPLACE", document=document, key=key and str(key), author=author)
    settle(db, document)


def withdraw(db: Database, document: int) -> None:
    db.run("DELETE FROM chosen_keys WHERE document = ?", document)
    settle(db, document)
