"""A recording's musical key. The one a user set, the one in its tags and the detected one stay apart."""

import json
from dataclasses import dataclass
from typing import Any

from humlens.catalogue.database import Database
from humlens.music.tonality.estimates import KeyEstimate
from humlens.music.tonality.names import WHEEL, Key, parse_key, read_key

ANALYSER_NAME = "key"


@dataclass(frozen=True)
class Keys:
    """`chosen_by` names whoever set `chosen`; if that is None, they said that there is no key.

    `tagged` is the text of the file's key tag as it stands, which need not name a key.
    """

    chosen: Key | None
    chosen_by: str | None
    tagged: str | None
    detected: KeyEstimate | None

    @property
    def origin(self) -> str | None:
        """Which of them counts: `user`, else `tag`, else `detected`."""
        if self.chosen_by:
            return "user"
        if read_key(self.tagged or ""):
            return "tag"
        return "detected" if self.detected else None

    @property
    def key(self) -> Key | None:
        if self.chosen_by:
            return self.chosen
        return read_key(self.tagged or "") or (self.detected.key if self.detected else None)

    def summary(self) -> dict[str, Any]:
        """What `show` gives, in plain values."""
        return {
            "key": self.key and str(self.key),
            "camelot": self.key and self.key.camelot,
            "key_origin": self.origin,
            "key_set_by": self.chosen_by,
            "key_tagged": self.tagged,
            "key_detected": self.detected and str(self.detected),
            "key_confidence": self.detected and self.detected.confidence,
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary() | {"compatible": self.key.compatible if self.key else [], "detected": self.detected}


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
