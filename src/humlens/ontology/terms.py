"""RDF terms as the strings of N-Triples (`<iri>`, `_:blank`, `"text"`), which hash, store and load as they are."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from json.encoder import encode_basestring
from urllib.parse import quote, unquote

from humlens.text import fold

Triple = tuple[str, str, str]

PREFIXES = {
    "hl": "urn:humlens:ontology#",
    "my": "urn:humlens:vocabulary#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "swrl": "http://www.w3.org/2003/11/swrl#",
    "swrlb": "http://www.w3.org/2003/11/swrlb#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "ma": "http://www.w3.org/ns/ma-ont#",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpRights": "http://ns.adobe.com/xap/1.0/rights/",
    "xmpDM": "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "iptcExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "iptc": "urn:humlens:iptc#",
    "mpeg7": "urn:humlens:mpeg7#",
    "dig35": "urn:humlens:dig35#",
}


class Namespace:
    """`HL.Dog` and `HL["Dog"]` are the term `<urn:humlens:ontology#Dog>`."""

    def __init__(self, base: str) -> None:
        self._start = f"<{base}"

    def __getitem__(self, name: str) -> str:
        return f"{self._start}{name}>"

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, self[name])
        return self[name]

    def __contains__(self, term: str) -> bool:
        return term.startswith(self._start)


HL, MY, RDF, RDFS, OWL, XSD, SKOS, SWRL = (
    Namespace(PREFIXES[prefix]) for prefix in ("hl", "my", "rdf", "rdfs", "owl", "xsd", "skos", "swrl")
)
DOCUMENTS, NAMED, PLACES = (Namespace(f"urn:humlens:{kind}:") for kind in ("document", "named", "place"))
TYPE, SAME = RDF.type, OWL.sameAs


def literal(value: str | float, datatype: str | None = None) -> str:
    if isinstance(value, bool):
        value, datatype = str(value).lower(), XSD.boolean
    elif isinstance(value, int):
        value, datatype = str(value), datatype or XSD.integer
    elif isinstance(value, float):
        value, datatype = f"{Decimal(repr(value)):f}", datatype or XSD.decimal
    text = encode_basestring(value)
    return text if datatype in (None, XSD.string) else f"{text}^^{datatype}"


def is_literal(term: str) -> bool:
    return term[0] == '"'


def text_of(term: str) -> str:
    """A literal's text, or an IRI without its brackets."""
    return str(json.loads(term[: term.rindex('"') + 1])) if is_literal(term) else term.strip("<>")


def datatype_of(term: str) -> str:
    suffix = term[term.rindex('"') + 1 :]
    return suffix[2:] if suffix.startswith("^^") else RDF.langString if suffix else XSD.string


def named(name: str) -> str:
    """The person, group, event or thing of a name. All spellings that fold alike mean the same one."""
    return NAMED[quote(fold(name), safe="")]


def below(node: str, part: str) -> str:
    """A node that belongs to another, such as an annotation of a document."""
    return f"{node[:-1]}/{part}>"


def local_name(term: str) -> str:
    return unquote(re.split("[#/:]", term[1:-1].rstrip("#/"))[-1])


def short(term: str) -> str:
    """A term for people to read."""
    if is_literal(term):
        return term[: term.rindex('"') + 1]
    if term in NAMED or term in PLACES:
        return local_name(term)
    for prefix, base in PREFIXES.items():
        if term.startswith(base, 1) and re.fullmatch(r"[\w%-]+", name := term[len(base) + 1 : -1]):
            return "a" if term == TYPE else f"{prefix}:{name}"
    return term


def topic_of(triple: Triple) -> str:
    """What a triple is about: its class if it states one, or else its property."""
    return triple[2] if triple[1] == TYPE else triple[1]


class Graph:
    """Triples that can be looked up by subject or by property, in the order in which they came."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.about: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for subject, predicate, value in dict.fromkeys(triples):
            self.about[subject].setdefault(predicate, []).append(value)
            self._pairs[predicate].append((subject, value))

    def pairs(self, *predicates: str) -> list[tuple[str, str]]:
        return [pair for predicate in predicates for pair in self._pairs.get(predicate, ())]

    def values(self, subject: str, *predicates: str) -> list[str]:
        properties = self.about.get(subject, {})
        return [value for predicate in predicates for value in properties.get(predicate, ())]

    def value(self, subject: str, *predicates: str) -> str:
        """The first value, or the empty string."""
        return next(iter(self.values(subject, *predicates)), "")

    def text(self, subject: str, *predicates: str) -> str:
        value = self.value(subject, *predicates)
        return value and text_of(value)

    def members(self, head: str) -> list[str]:
        """The items of an RDF list. One that runs in a circle ends where it would repeat."""
        items: dict[str, str] = {}
        while head not in items and (item := self.value(head, RDF.first)):
            items[head], head = item, self.value(head, RDF.rest)
        return list(items.values())
