"""Annotations as triples, and back."""

import hashlib
from collections.abc import Iterator
from urllib.parse import quote

from humlens.ontology.annotations import AGENTS, KINDS, Annotation, last_level
from humlens.ontology.positions import Position
from humlens.ontology.taxonomy import Taxonomy
from humlens.ontology.terms import DOCUMENTS, HL, PLACES, TYPE, Graph, Triple, below, literal, named
from humlens.text import fold, split_levels

_TEXTS = {"context": HL.context, "role": HL.role, "event": HL.eventName, "type": HL.type}


def digest(*parts: object) -> str:
    """A name for a node that depends only on what it says."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def concepts_in(annotation: Annotation, taxonomy: Taxonomy) -> list[str]:
    """The most specific concepts that the levels of a tag name. Turkey as a place and Rose as a person name none."""
    levels = annotation.levels[:-1] if annotation.context == "who" else annotation.levels
    found = list(dict.fromkeys(concept for level in levels for concept in taxonomy.named(level)))
    if annotation.individual:
        apart = {HL.Person, HL.Group, HL.Organisation, HL.Event, HL.Scenery} - {annotation.individual}
        fitting = {annotation.individual} if annotation.individual != HL.TangibleThing else set()
        found = [c for c in found if (fitting <= (above := taxonomy.above(c)) or c not in HL) and not apart & above]
    elif annotation.context in ("where", "when"):
        found = [concept for concept in found if not {HL.LivingThing, HL.Agent} & taxonomy.above(concept)]
    broader = {other for one in found for other in taxonomy.above(one) if one not in taxonomy.above(other)}
    return [concept for concept in found if concept not in broader]


def depicted(document: str, annotation: Annotation, taxonomy: Taxonomy) -> Iterator[Triple]:
    """What a tag says is in a document: the individual that it names, or else one of each concept."""
    concepts, name = concepts_in(annotation, taxonomy), annotation.levels[-1]
    if annotation.individual and not (annotation.kind == "thing" and taxonomy.named(name) and concepts):
        yield document, HL.depictedEvent if annotation.individual == HL.Event else HL.depictedItem, named(name)
        yield from individual(name, annotation.individual, *concepts)
        yield from _participation(annotation, named(name))
        return
    for concept in concepts:
        node, above = below(document, digest(concept, annotation.position)), taxonomy.above(concept)
        link = HL.depictedEvent if HL.Event in above else HL.depictedItem if HL.TangibleThing in above else HL.depicts
        yield from ((document, link, node), (node, TYPE, concept))
        yield from _participation(annotation, node)


def individual(name: str, *classes: str) -> Iterator[Triple]:
    yield named(name), HL.name, literal(name)
    yield from ((named(name), TYPE, kind) for kind in classes)


def _participation(annotation: Annotation, participant: str) -> Iterator[Triple]:
    if annotation.event:
        name = last_level("event", annotation.event)
        node = below(named(name), digest(participant, annotation.role))
        yield from individual(name, HL.Event)
        yield from ((named(name), HL.participation, node), (node, TYPE, HL.EventParticipation))
        yield node, HL.participant, participant
        if annotation.role:
            yield node, HL.role, literal(annotation.role)


def place(path: str) -> list[Triple]:
    """A place and those that it lies within. The first triple is about the place itself."""
    triples: list[Triple] = []
    levels = split_levels(path)
    nodes = [PLACES["/".join(quote(fold(level), safe="") for level in levels[: i + 1])] for i in range(len(levels))]
    for i in reversed(range(len(levels))):
        triples += [(nodes[i], TYPE, HL.Place), (nodes[i], HL.name, literal(levels[i]))]
        triples += [(nodes[i], HL.within, nodes[i - 1])] if i else []
    return triples


def located(document: str, path: str) -> list[Triple]:
    triples = place(path)
    return [(document, HL.location, triples[0][0]), *triples]


def effects(document: str, annotation: Annotation, taxonomy: Taxonomy) -> Iterator[Triple]:
    """What an annotation states directly. Those that set a field of the metadata are stated through that."""
    kind = KINDS[annotation.kind]
    if kind.context:
        yield from (
            (document, HL.keyword, literal(name)) for name in dict.fromkeys([annotation.value, annotation.levels[-1]])
        )
        yield from depicted(document, annotation, taxonomy)
        if annotation.context == "where":
            yield from located(document, annotation.value)
    elif annotation.kind == "claimer":
        yield document, HL.iprClaimer, named(annotation.value)
        yield from individual(annotation.value, AGENTS[annotation.type])
    elif annotation.kind == "thumbnail":
        yield document, HL.thumbnail, DOCUMENTS[annotation.value]
    elif kind.property and not kind.field and not annotation.position:
        yield document, kind.property, literal(annotation.value)


def spelled_out(document: str, node: str, annotation: Annotation) -> Iterator[Triple]:
    """All of an annotation, on its own node."""
    yield from ((node, HL.kind, literal(annotation.kind)), (node, HL.value, literal(annotation.value)))
    yield from ((node, term, literal(text)) for name, term in _TEXTS.items() if (text := getattr(annotation, name)))
    if annotation.scale:
        numbers = zip(
            (HL.ratingValue, HL.minimum, HL.maximum), (float(annotation.value), *annotation.scale), strict=True
        )
        yield from ((node, term, literal(number)) for term, number in numbers)
    if annotation.position:
        position = below(node, "position")
        yield from ((node, HL.position, position), (position, HL.positionIn, document))
        yield from annotation.position.triples(position)


def read_back(graph: Graph, node: str) -> Annotation:
    """The inverse of `spelled_out`. It is not checked yet."""
    position, low, high = graph.value(node, HL.position), graph.text(node, HL.minimum), graph.text(node, HL.maximum)
    return Annotation(
        graph.text(node, HL.kind),
        graph.text(node, HL.value),
        position=Position.from_graph(graph, position) if position else None,
        scale=(float(low), float(high)) if low and high else None,
        **{name: graph.text(node, term) for name, term in _TEXTS.items()},
    )
