"""The lines that are written in a photo, and whether it is a screenshot or a document, as deflated JSON."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.analysers.embedding import forward_pass
from humlens.catalogue import written_words
from humlens.catalogue.database import Database
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import Triple
from humlens.pretrained.registry import SIGLIP

if TYPE_CHECKING:
    from humlens.media.subject import Subject
    from humlens.vision.writing.recognition import Line

Placed = tuple[str, float, float]
"""A folded word, and where it begins and ends, in fractions of its line's length."""

_PIXELS = 4_000_000  # a JPEG of 12 MP decodes straight to half its width
_APART = " \u2063 "  # a token that no query holds, so that no phrase runs on into other spellings


@dataclass(frozen=True)
class StoredLine:
    """`outline` is its corners in fractions of the picture. The three lists are those of `spelling.spell`."""

    text: str
    outline: list[list[float]]
    words: list[Placed]
    others: list[Placed]
    unclear: list[Placed]


def analyse(subject: "Subject") -> bytes | None:
    from humlens.vision.writing import gate

    seen = forward_pass(subject)
    if not (hint := gate.hint(seen)):
        return None
    from humlens.vision.writing.detection import glance
    from humlens.vision.writing.reading import any_legible, read_lines
    from humlens.vision.writing.sorts import sort_of

    glimpsed = [] if hint.certain else glance(subject.image, hint.region)
    if not (hint.certain or glimpsed):
        return None
    picture = subject.decode(_PIXELS)
    scale = picture.image.width / subject.image.width
    if glimpsed and not any_legible(picture.image, [box.moved(0, scale) for box in glimpsed]):
        return None
    read, size = read_lines(picture, subject.decode)
    lines = [_stored(line, below.text if below else "", size) for line, below in zip_longest(read, read[1:])]
    return pack(lines, sort_of(picture, gate.sorts(seen), sum(len(line.words) for line in lines))) if lines else None


def _stored(line: "Line", next_line: str, size: tuple[int, int]) -> StoredLine:
    from humlens.vision.writing.spelling import spell

    outline = [
        [round(point.real / size[0], 4), round(point.imag / size[1], 4)] for point in line.box.corners().tolist()
    ]
    words, others, unclear = (
        [(word.text, round(line.edges[word.start], 3), round(line.edges[word.stop], 3)) for word in group]
        for group in spell(line.text, next_line=next_line)
    )
    return StoredLine(line.text, outline, words, others, unclear)


def pack(lines: list[StoredLine], sort: str) -> bytes:
    return zlib.compress(json.dumps({"sort": sort, "lines": [vars(line) for line in lines]}).encode())


def unpack(data: bytes | None) -> tuple[list[StoredLine], str]:
    if not data:
        return [], ""
    stored = json.loads(zlib.decompress(data))
    return [StoredLine(**line) for line in stored["lines"]], stored["sort"]


def derive(db: Database, document: int, data: bytes | None) -> None:
    lines, sort = unpack(data)
    in_order = " ".join(word for line in lines for word, _, _ in line.words)
    others = dict.fromkeys(word for line in lines for word, _, _ in line.others)
    unclear = dict.fromkeys(word for line in lines for word, _, _ in line.unclear)
    written_words.replace(db, document, sort, _APART.join([in_order, *others]), " ".join(unclear))


def describe(found: Extracted) -> Iterator[Triple]:
    lines, _ = unpack(found.stored)
    return found.data("words", "string", [word for line in lines for word in line.text.split()])


ANALYSER = Analyser("writing", 1, frozenset({"photo"}), analyse, deep=True, models=(SIGLIP,), derive=derive)
DESCRIPTION = Description(describe)
