"""A recording's key and its changes: a `KeyEstimate` as JSON."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import keys
from humlens.catalogue.database import Database
from humlens.serialising import to_json

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.music.tonality.methods import key_of_blocks

    found = key_of_blocks(subject.blocks())
    return to_json(found).encode() if found else None


def derive(db: Database, document: int, data: bytes | None) -> None:
    keys.settle(db, document)


ANALYSER = Analyser(keys.ANALYSER_NAME, 1, frozenset({"audio"}), analyse, deep=True, derive=derive)
