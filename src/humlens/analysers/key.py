"""A recording's key and its changes: a `KeyEstimate` as JSON."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import keys
from humlens.catalogue.database import Database
from humlens.json_output import to_json
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import HL, Triple, literal

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.music.tonality.methods import key_of_blocks

    found = key_of_blocks(subject.blocks())
    return to_json(found).encode() if found else None


def derive(db: Database, document: int, data: bytes | None) -> None:
    keys.settle(db, document)


def describe(found: Extracted) -> Iterator[Triple]:
    estimate, node = json.loads(found.stored), found.part("estimate")
    yield from found.annotation(node, HL.KeyEstimate, estimate["confidence"])
    yield node, HL.musicalKey, literal(estimate["key"])
    yield from found.data("start", "seconds", [span["start"] for span in estimate["timeline"]])
    yield from found.data("key", "key", [(span["key"] or "none").replace(" ", "_") for span in estimate["timeline"]])


ANALYSER = Analyser(keys.ANALYSER_NAME, 1, frozenset({"audio"}), analyse, deep=True, derive=derive)
DESCRIPTION = Description(describe, frozenset({HL.KeyEstimate, HL.musicalKey}))
