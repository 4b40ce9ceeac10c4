"""Annotations as triples, and back."""

import hashlib
from collections.abc import Iterator
from urllib.parse import quote

from humlens.ontology.annotations import AGENTS, KINDS, Annotation
from humlens.ontology.positions import Position
from humlens.ontology.taxonomy import Taxonomy
from humlens.ontology.terms import DOCUMENTS, HL, PLACES, TYPE, Graph, Triple, below, literal, named
from humlens.text import fold

_TEXTS = {"context": HL.context, "role": HL.role, "event": HL.eventName, "type": HL.type}


def digest(*parts: object) -> str:
    """A name for a node that depends only on what it says."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def concepts_in(said: Annotation, taxonomy: Taxonomy) -> list[str]:
    """The most specific concepts that the levels of a tag name. Turkey as a place and Rose as a person name none."""
    levels = said.levels[:-1] if said.context == "who" else said.levels
    found = list(dict.fromkeys(concept for level in levels for concept in taxonomy.named(level)))
    if said.individual:
        apart = {HL.Person, HL.Group, HL.Organisation, HL.Event, HL.Scenery} - {said.individual}
        fitting = {said.individual} if said.individual != HL.TangibleThing else set()
        found = [c for c in found if (fitting <= (above := taxonomy.above(c)) or c not in HL) and not apart & above]
    elif said.context in ("where", "when"):
        found = [concept for concept in found if not {HL.LivingThing, HL.Agent} & taxonomy.above(concept)]
    broader = {other for one in found for other in taxonomy.above(one) if one not in taxonomy.above(other)}
    return [concept for concept in found if concept not in broader]


def depicted(document: str, said: Annotation, taxonomy: Taxonomy) -> Iterator[Triple]:
    """What a tag says is in a document: the individual that it names, or else one of each concept."""
    concepts, name = concepts_in(said, taxonomy), said.levels[-1]
    if said.individual and not (said.kind == "thing" and taxonomy.named(name) and concepts):
        yield document, HL.depictedEvent if said.individual == HL.Event else HL.depictedItem, named(name)
        yield from individual(name, said.individual, *concepts)
        yield from _participation(said, named(name))
        return
    for concept in concepts:
        node, above = below(document, digest(concept, said.position)), taxonomy.above(concept)
        link = HL.depictedEvent if HL.Event in above else HL.depictedItem if HL.TangibleThing in above else HL.depicts
        yield from ((document, link, node), (node, TYPE, concept))
        yield from _participation(said, node)


def individual(name: str, *classes: str) -> Iterator[Triple]:
    yield named(name), HL.name, literal(name)
    yield from ((named(name), TYPE, kind) for kind in classes)


def _participation(said: Annotation, participant: str) -> Iterator[Triple]:
    if said.event:
        name = said.event.rpartition("/")[2].strip() or said.event
        node = below(named(name), digest(participant, said.role))
        yield from individual(name, HL.Event)
        yield from ((named(name), HL.participation, node), (node, TYPE, HL.EventParticipation))
        yield node, HL.participant, participant
        if said.role:
            yield node, HL.role, literal(said.role)


def place(path: str) -> list[Triple]:
    """A place and those that it lies within. The first triple is about the place itself."""
    triples: list[Triple] = []
    levels = [level.strip() for level in path.split("/") if fold(level)]
    nodes = [PLACES["/".join(quote(fold(level), safe="") for level in levels[: i + 1])] for i in range(len(levels))]
    for i in reversed(range(len(levels))):
        triples += [(nodes[i], TYPE, HL.Place), (nodes[i], HL.name, literal(levels[i]))]
        triples += [(nodes[i], HL.within, nodes[i - 1])] if i else []
    return triples


def located(document: str, path: str) -> list[Triple]:
    triples = place(path)
    return [(document, HL.location, triples[0][0]), *triples]


def effects(document: str, said: Annotation, taxonomy: Taxonomy) -> Iterator[Triple]:
    """What an annotation states directly. Those that set a field of the metadata are stated through that."""
    kind = KINDS[said.kind]
    if kind.context:
        yield from ((document, HL.keyword, literal(name)) for name in dict.fromkeys([said.value, said.levels[-1]]))
        yield from depicted(document, said, taxonomy)
        if said.context == "where":
            yield from located(document, said.value)
    elif said.kind == "claimer":
        yield document, HL.iprClaimer, named(said.value)
        yield from individual(said.value, AGENTS[said.type])
    elif said.kind == "thumbnail":
        yield document, HL.thumbnail, DOCUMENTS[said.value]
    elif kind.property and not kind.field and not said.position:
        yield document, kind.property, literal(said.value)


def spelled_out(document: str, node: str, said: Annotation) -> Iterator[Triple]:
    """All of an annotation, on its own node."""
    yield from ((node, HL.kind, literal(said.kind)), (node, HL.value, literal(said.value)))
    yield from ((node, term, literal(text)) for name, term in _TEXTS.items() if (text := getattr(said, name)))
    if said.scale:
        numbers = zip((HL.ratingValue, HL.minimum, HL.maximum), (float(said.value), *said.scale), strict=True)
        yield from ((node, term, literal(number)) for term, number in numbers)
    if said.position:
        position = below(node, "position")
        yield from ((node, HL.position, position), (position, HL.positionIn, document))
        yield from said.position.triples(position)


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
