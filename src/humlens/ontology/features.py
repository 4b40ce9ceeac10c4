"""How an analyser shows its results in the graph: features and automatic annotations, as in figure 4.9."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass

from humlens.ontology.terms import HL, TYPE, XSD, Namespace, Triple, below, literal

ALGORITHMS = Namespace("urn:humlens:algorithm:")
DATA_TERMS = frozenset({HL.Data, HL.data, HL.dataName, HL.dataType, HL.dimension, HL.values})
TERMS = DATA_TERMS | {HL.Feature, HL.hasFeature, HL.AlgorithmInfo, HL.algorithmInfo, HL.algorithmName, HL.timeStamp}
TERMS |= {HL.algorithmVersion, HL.AutomaticAnnotation, HL.automaticAnnotation, HL.confidence}


@dataclass(frozen=True)
class Extracted:
    """What one analyser stored for the node `document`. `rejected` names the suggestions that people turned down."""

    document: str
    analyser: str
    version: int
    created: str
    stored: bytes
    rejected: tuple[str, ...] = ()

    @property
    def node(self) -> str:
        """The `hl:Feature`."""
        return below(self.document, f"feature/{self.analyser}")

    def feature(self) -> Iterator[Triple]:
        algorithm = ALGORITHMS[f"{self.analyser}:{self.version}"]
        yield from ((self.document, HL.hasFeature, self.node), (self.node, TYPE, HL.Feature))
        yield from self._provenance(self.node)
        yield from ((algorithm, TYPE, HL.AlgorithmInfo), (algorithm, HL.algorithmName, literal(self.analyser)))
        yield algorithm, HL.algorithmVersion, literal(self.version)

    def data(self, name: str, type: str, values: Iterable[object]) -> Iterator[Triple]:
        """One named part of the feature, such as a descriptor."""
        texts = [*map(str, values)]
        return self._data(name, type, texts, " ".join(texts))

    def opaque(self) -> Iterator[Triple]:
        return self._data(self.analyser, "bytes in Base64", self.stored, base64.b64encode(self.stored).decode())

    def part(self, name: str) -> str:
        """A node of the analyser's own."""
        return below(self.node, name)

    def annotation(self, node: str, kind: str, confidence: float) -> Iterator[Triple]:
        """Make a node an automatic annotation of a class, with its algorithm, time and confidence."""
        yield below(self.document, "user"), HL.automaticAnnotation, node
        yield from ((node, TYPE, kind), (node, TYPE, HL.AutomaticAnnotation), (node, HL.hasFeature, self.node))
        yield from self._provenance(node)
        yield node, HL.confidence, literal(round(min(max(float(confidence), 0.0), 1.0), 3))

    def _data(self, name: str, type: str, items: Sized, text: str) -> Iterator[Triple]:
        node = self.part(name)
        yield from ((self.node, HL.data, node), (node, TYPE, HL.Data), (node, HL.dataName, literal(name)))
        yield from ((node, HL.dataType, literal(type)), (node, HL.dimension, literal(len(items))))
        yield node, HL.values, literal(text)

    def _provenance(self, node: str) -> Iterator[Triple]:
        yield node, HL.algorithmInfo, ALGORITHMS[f"{self.analyser}:{self.version}"]
        yield node, HL.timeStamp, literal(self.created, XSD.dateTime)


@dataclass(frozen=True)
class Description:
    """An analyser's module may define one as `DESCRIPTION`; without, its bytes show as they are.

    `terms` are the classes and properties that `triples` uses beyond those of `Extracted`, such as the class of its
    annotations, since features are read only for a query that could find them.
    Every node must be given its class.
    """

    triples: Callable[[Extracted], Iterable[Triple]] = Extracted.opaque
    terms: frozenset[str] = frozenset()
