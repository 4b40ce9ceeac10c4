"""XML without surprises: nothing is fetched, and every text that is not read is counted."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lxml import etree

from humlens.errors import UsageError

Element = Any
XSI = "http://www.w3.org/2001/XMLSchema-instance"
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(data: bytes) -> Element:
    """The root. An entity may only stand for text that the file itself holds."""
    try:
        return etree.fromstring(data, etree.XMLParser(resolve_entities="internal", no_network=True, load_dtd=False))
    except etree.XMLSyntaxError as error:
        raise UsageError(f"line {error.lineno or 1}: {error.msg}") from None


def legal(text: object) -> str:
    return _FORBIDDEN.sub("\ufffd", str(text))


def local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def add(parent: Element, path: str, text: object = None, /, **attributes: object) -> Element:
    """Append the last element of a path. Those before it are made unless they are the last child already.

    The attribute `xsi` is `xsi:type`.
    """
    namespace = etree.QName(parent).namespace
    *outer, last = path.split("/")
    for name in outer:
        parent = (
            parent[-1]
            if len(parent) and local(parent[-1]) == name
            else etree.SubElement(parent, f"{{{namespace}}}{name}")
        )
    named = {f"{{{XSI}}}type" if name == "xsi" else name: legal(value) for name, value in attributes.items()}
    element = etree.SubElement(parent, f"{{{namespace}}}{last}", named)
    element.text = None if text is None else legal(text)
    return element


def xsi_type(element: Element) -> str:
    return str(element.get(f"{{{XSI}}}type", "")).rpartition(":")[2]


def find(parent: Element, path: str) -> list[Element]:
    """In any namespace, since each version of a standard has its own."""
    return list(parent.iterfind("/".join(step if step in (".", "") else f"{{*}}{step}" for step in path.split("/"))))


class Reader:
    """Takes texts out of a document, and knows which are left."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._taken: set[Element] = set()

    def skip(self, *elements: Element) -> None:
        """Count some elements as read."""
        self._taken.update(inner for element in elements for inner in element.iter())

    def texts(self, parent: Element, path: str) -> Iterator[tuple[str, Element]]:
        """The text of each element at a path, with that of its children joined by spaces."""
        for element in find(parent, path):
            self.skip(element)
            if text := " ".join(filter(None, (part.strip() for part in element.itertext(etree.Element)))):
                yield text, element

    def text(self, parent: Element, *paths: str) -> str:
        return next((text for path in paths for text, _ in self.texts(parent, path)), "")

    def rest(self) -> Counter[str]:
        unread = (
            e
            for e in self._root.iter(etree.Element)
            if e not in self._taken and not len(e) and ((e.text or "").strip() or "value" in e.attrib)
        )
        return Counter("/".join(map(local, [*[*element.iterancestors()][1::-1], element])) for element in unread)
