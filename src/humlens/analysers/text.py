"""The words of a text, folded and deflated."""

import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import word_index
from humlens.catalogue.database import Database
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import Triple
from humlens.text import words

if TYPE_CHECKING:
    from humlens.media.subject import Subject

_SHARED_BY_AN_EDIT = 0.5


def analyse(subject: "Subject") -> bytes:
    from humlens.media.readers.text import text_of

    return zlib.compress(" ".join(words(text_of(subject.path))).encode(), 1)


def _words(data: bytes) -> str:
    return zlib.decompress(data).decode()


def derive(db: Database, document: int, data: bytes | None) -> None:
    word_index.replace_text(db, document, _words(data) if data else None)


def is_edit_of(new: bytes | None, old: bytes | None) -> bool:
    """Whether half of the shorter text's different words, weighed by their length, are in the other."""
    one, other = (set(_words(data).split()) if data else set() for data in (new, old))
    common, least = sum(map(len, one & other)), min(sum(map(len, one)), sum(map(len, other)))
    return bool(least) and common >= _SHARED_BY_AN_EDIT * least


def describe(found: Extracted) -> Iterator[Triple]:
    return found.data("words", "string", sorted(set(_words(found.stored).split())))


ANALYSER = Analyser("words", 1, frozenset({"text"}), analyse, derive=derive)
DESCRIPTION = Description(describe)
