"""Basic and creation metadata, the editing history, and the place."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from humlens.catalogue import retractions
from humlens.catalogue.rights import Right
from humlens.knowledge.describer import Described, Describer, Section, part
from humlens.knowledge.sections.system import CLASSES
from humlens.media.metadata import Original
from humlens.ontology import meaning
from humlens.ontology.annotations import KINDS
from humlens.ontology.terms import HL, RDFS, XSD, Triple, below, literal, text_of

_FIELDS = {kind.field: kind.property for kind in KINDS.values() if kind.field and kind.property}
_FIELDS |= {"width": HL.pixelWidth, "height": HL.pixelHeight, "duration": HL.duration, "disc": HL.disc}
_FIELDS |= {"album_artist": HL.albumArtist, "key": HL.taggedKey}
_EDITS = {"action": HL.editAction, "softwareAgent": HL.editSoftware, "when": HL.editTime}
_EDITS |= {"changed": HL.editDetails, "parameters": HL.editDetails}
_EDIT = re.compile(r"Xmp\.xmpMM\.History\[(\d+)\]/\w+:(\w+)|Xmp\.darktable\.history\[(\d+)\]/darktable:operation")


def _fields(describer: Describer) -> Described:
    fields = [item for item in _FIELDS.items() if describer.wanted is None or item[1] in describer.wanted]
    for number, node, text in describer.rows(
        "m.merged", "documents d JOIN descriptions m ON m.document = d.n", Right.METADATA
    ):
        stated, triples = json.loads(text), []
        for name, term in fields:
            value = stated.get(name)
            if name == "captured" and value and "T" in value:
                triples.append((node, term, literal(value + stated.get("utc_offset", ""), XSD.dateTime)))
            elif value is not None:
                triples += [(node, term, literal(one)) for one in (value if isinstance(value, list) else [value])]
        yield number, triples


def _file_tags(describer: Describer) -> Described:
    graph = describer.vocabulary.graph
    sources: dict[str, list[str]] = defaultdict(list)
    for term, tag in graph.pairs(HL.fileTag):
        sources[term] += [text_of(tag)] if describer.wanted is None or term in describer.wanted else []
    ends = {term: (graph.value(term, RDFS.domain), graph.value(term, RDFS.range)) for term in sources}
    for number, node, kind in describer.rows("d.kind", "documents d", Right.METADATA):
        original = retractions.original_for(describer.view, number)
        yield number, _edits(node, original)
        for term, names in sources.items():
            values, (domain, datatype) = next((original[name] for name in names if name in original), []), ends[term]
            if values and (domain == CLASSES[kind] or domain not in CLASSES.values()):
                yield number, [(node, term, value) for text in values if (value := _typed(text, datatype))]


def _typed(text: str, datatype: str) -> str | None:
    """A file's tag as a value of a property's range. Cameras write fractions, and some write nonsense."""
    if datatype not in (XSD.decimal, XSD.integer):
        return literal(text)
    if not (found := re.match(r"[+-]?\d{1,20}(/0*[1-9]\d{0,20}|\.\d{1,20})?(?!\S)", text)):
        return None
    return literal(round(float(Fraction(found[0])), 8) if datatype == XSD.decimal else int(Fraction(found[0])))


def _edits(document: str, original: Original) -> Iterator[Triple]:
    for name, values in original.items():
        if name.startswith("Xmp.") and (found := _EDIT.fullmatch(name)) and (term := _EDITS.get(found[2] or "action")):
            order = int(found[1] or found[3])
            node = below(document, f"{'edit' if found[1] else 'development'}/{order}")
            yield from part(document, HL.edit, node, HL.Edit, order=order)
            yield node, term, literal(values[0])


def _places(describer: Describer) -> Described:
    tables = "located l CROSS JOIN documents d ON d.n = l.document LEFT JOIN terms t ON t.id = l.term"
    place = cache(meaning.place)
    for number, node, latitude, longitude, path in describer.rows(
        "l.latitude, l.longitude, t.path", tables, Right.METADATA
    ):
        spot, position = below(node, "gps"), ((HL.latitude, literal(latitude)), (HL.longitude, literal(longitude)))
        yield (
            number,
            [*part(node, HL.location, spot, HL.Place), *((one, *pair) for one in (node, spot) for pair in position)],
        )
        yield number, [(spot, HL.within, place(path)[0][0]), *place(path)] if path else []


SECTIONS = [
    Section(_fields, more=lambda vocabulary: _FIELDS.values()),
    Section(
        _file_tags,
        "edit Edit order editAction editSoftware editTime editDetails",
        lambda vocabulary: dict(vocabulary.graph.pairs(HL.fileTag)),
    ),
    Section(_places, "location Place name within latitude longitude"),
]
