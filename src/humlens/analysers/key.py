"""A recording's key and its changes: a `KeyEstimate` as JSON."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.catalogue import accounts, documents, features, scalars
from humlens.catalogue.database import Database
from humlens.json_output import to_json
from humlens.media.metadata import Metadata
from humlens.model.analysis import Scalar
from humlens.model.music import Keys
from humlens.music.tonality.estimates import KeyEstimate
from humlens.music.tonality.names import WHEEL, Key, parse_key, read_key
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import HL, Triple, literal

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes | None:
    from humlens.music.tonality.methods import key_of_blocks

    found = key_of_blocks(subject.blocks())
    return to_json(found).encode() if found else None


def _number(key: Key | None) -> float | None:
    """Keys are stored in Camelot order, from 0 for 1A to 23 for 12B."""
    return None if key is None else WHEEL.index(key)


def _key(number: float) -> Key:
    return WHEEL[int(number)]


def _detected(data: bytes) -> float | None:
    return _number(parse_key(json.loads(data)["key"]))


def _tagged(metadata: Metadata) -> float | None:
    return _number(read_key(metadata.key or ""))


def _parse(text: str) -> float:
    return WHEEL.index(parse_key(text))


def _format(number: float) -> str:
    return str(_key(number))


def _matches(text: str) -> list[float]:
    key = parse_key(text.removeprefix("~"))
    return [WHEEL.index(match) for match in (key.compatible if text.startswith("~") else [key])]


def _details(number: float) -> dict[str, object]:
    return {"key": _format(number), "camelot": _key(number).camelot}


def keys_of(db: Database, document: int) -> Keys:
    """The key that a user set, the one in the tags and the detected one."""
    choice = scalars.choice_of(db, document, SCALAR.name)
    data = features.load(db, document, ANALYSER.name, ANALYSER.version)
    return Keys(
        chosen=parse_key(choice.value) if choice and choice.value else None,
        chosen_by=accounts.name_of(db, choice.author) if choice else None,
        tagged=documents.metadata_of(db, document).key,
        detected=KeyEstimate.from_json(json.loads(data)) if data else None,
    )


def describe(found: Extracted) -> Iterator[Triple]:
    estimate, node = json.loads(found.stored), found.part("estimate")
    yield from found.annotation(node, HL.KeyEstimate, estimate["confidence"])
    yield node, HL.musicalKey, literal(estimate["key"])
    yield from found.data("start", "seconds", [span["start"] for span in estimate["timeline"]])
    yield from found.data("key", "key", [(span["key"] or "none").replace(" ", "_") for span in estimate["timeline"]])


SCALAR = Scalar(
    "key",
    title="Key",
    help="A musical key (Am, 8A, 1m, none); with ~, also those that mix with it",
    example="~8A",
    is_metadata=True,
    detected=_detected,
    tagged=_tagged,
    parse=_parse,
    format=_format,
    matches=_matches,
    details=_details,
)
ANALYSER = Analyser("key", 1, frozenset({"audio"}), analyse, deep=True, scalar=SCALAR)
DESCRIPTION = Description(describe, frozenset({HL.KeyEstimate, HL.musicalKey}))
