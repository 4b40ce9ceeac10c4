"""Telling the formats of exchange apart, and writing each."""

import re
from collections import Counter
from typing import IO

from lxml import etree

from humlens.catalogue import statements
from humlens.catalogue.view import View
from humlens.errors import UsageError
from humlens.exchange import dig35, markup, mpeg7, rdf
from humlens.exchange.batch import ImportBatch
from humlens.exchange.sheets import sheets
from humlens.ontology import syntax
from humlens.ontology.vocabulary import Vocabulary

_XML = {"Mpeg7": mpeg7, "METADATA": dig35}
_TURTLE_IRI = re.compile(rb"<[^<>\s]*>\s+(a\s|<[\w.-]*[:#/][^<>\s]*>|[\w-]*:)")


def write(view: View, numbers: list[int], format: str, file: IO[bytes], *, everything: bool) -> Counter[str]:
    """Returns what the format could not hold."""
    left_out: Counter[str] = Counter()
    if format in syntax.FORMATS:
        syntax.write(rdf.write(view, numbers, everything=everything), format, file)
        return left_out
    root = (mpeg7 if format == "mpeg7" else dig35).write(sheets(view, numbers, left_out))
    etree.cleanup_namespaces(root, root.nsmap)
    etree.ElementTree(root).write(file, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    left_out["statements"] += len(statements.own(view.db, view.user.id))
    return +left_out


def read(data: bytes, vocabulary: Vocabulary) -> ImportBatch:
    """Turtle, JSON-LD, RDF/XML, MPEG-7 or DIG35, as the first characters say."""
    start = data[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.strip():
        raise UsageError("it is empty, as after an export that failed.")
    if re.match(rb"\{|\[\s*(\{|\]\s*$)", start):
        return rdf.read(data, "jsonld", vocabulary)
    if not start.startswith((b"<", b"\xff\xfe<", b"\xfe\xff\0<")) or _TURTLE_IRI.match(start):
        return rdf.read(data, "turtle", vocabulary)
    root = markup.parse(data)
    if standard := _XML.get(markup.local(root)):
        batch: ImportBatch = standard.read(root)
        return batch
    if markup.local(root) != "RDF":
        raise UsageError(f"line {root.sourceline}: <{markup.local(root)}> begins neither MPEG-7, DIG35 nor RDF/XML.")
    # The RDF parser gets the tree without its declarations, whose entities it would expand without a limit.
    return rdf.read(b"\n" * (root.sourceline - 1) + etree.tostring(root), "rdfxml", vocabulary)
