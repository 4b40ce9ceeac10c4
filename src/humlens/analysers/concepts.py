"""The concepts of the taxonomy that the model sees in a picture: their names and confidences, as JSON."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.analysers.embedding import forward_pass
from humlens.catalogue import suggestions
from humlens.catalogue.database import Database
from humlens.media.formats import VISUAL_KINDS
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import HL, Triple, literal
from humlens.pretrained.registry import SIGLIP

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.vision.embedding.concepts import suggest

    found = suggest(forward_pass(subject).vector)
    return json.dumps(found).encode() if found else None


def derive(db: Database, document: int, data: bytes | None) -> None:
    suggestions.replace(db, document, json.loads(data or "{}"))


def describe(found: Extracted) -> Iterator[Triple]:
    for concept, confidence in json.loads(found.stored).items():
        if concept not in found.rejected:
            node = found.part(concept)
            yield from found.annotation(node, HL.Suggestion, confidence)
            yield from ((node, HL.suggestedConcept, HL[concept]), (node, HL.suggestedName, literal(concept)))


ANALYSER = Analyser("concepts", 1, VISUAL_KINDS, analyse, deep=True, models=(SIGLIP,), derive=derive)
DESCRIPTION = Description(describe, frozenset({HL.Suggestion, HL.suggestedConcept, HL.suggestedName}))
