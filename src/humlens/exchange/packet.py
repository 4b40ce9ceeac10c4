"""Editing an XMP packet in place, so that all which is not touched stays as it was."""

from collections.abc import Callable, Iterable

from lxml import etree

from humlens.errors import UsageError
from humlens.exchange import markup
from humlens.exchange.markup import Element, legal
from humlens.ontology.terms import PREFIXES

_NAMESPACES = {prefix: PREFIXES[prefix] for prefix in ("rdf", "dc", "xmp", "xmpRights", "iptcExt")} | {
    "xml": "http://www.w3.org/XML/1998/namespace",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
}
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{PREFIXES["rdf"]}"/></x:xmpmeta>'.encode()


def _full(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


def add(parent: Element, name: str, text: str | None = None, attributes: dict[str, object] | None = None) -> Element:
    attributes = attributes or {}
    prefixes = {one.partition(":")[0] for one in (name, *attributes)} - {"xml"}
    values = {_full(key): legal(value) for key, value in attributes.items()}
    element = etree.SubElement(
        parent, _full(name), values, nsmap={prefix: _NAMESPACES[prefix] for prefix in sorted(prefixes)}
    )
    element.text = text and legal(text)
    return element


def field(item: Element, name: str) -> str:
    """A field of a structure, be it written as an attribute or as an element."""
    full = _full(name)
    return next(
        (
            str(text).strip()
            for part in item.iter(etree.Element)
            if (text := part.text if part.tag == full else part.get(full))
        ),
        "",
    )


def text_of(item: Element) -> str:
    return str(item.text or "").strip()


class Packet:
    """`changed` says whether any call has made a difference."""

    def __init__(self, data: bytes | None) -> None:
        self._root = markup.parse(_EMPTY if data is None else data.removeprefix(b"\xef\xbb\xbf").lstrip())
        self._new, self.changed = data is None, False
        self._rdf: Element = next(self._root.iter(_full("rdf:RDF")), None)
        if self._rdf is None or self._root.getroottree().docinfo.doctype:
            raise UsageError("it is not XMP")
        if not self._descriptions:
            add(self._rdf, "rdf:Description", attributes={"rdf:about": ""})

    @property
    def _descriptions(self) -> list[Element]:
        return list(self._rdf.iterchildren(_full("rdf:Description")))

    def to_bytes(self) -> bytes:
        if self._new:
            etree.indent(self._root, " ")
        return bytes(etree.tostring(self._root.getroottree(), encoding="UTF-8", xml_declaration=False)) + b"\n"

    def element(self, name: str) -> Element:
        """A property of the document, or None."""
        return next(
            (found for description in self._descriptions for found in description.iterchildren(_full(name))), None
        )

    def create(self, name: str, attributes: dict[str, object] | None = None) -> Element:
        self.changed = True
        return add(self._descriptions[0], name, attributes=attributes)

    def inner(self, name: str) -> Element:
        """The first element of a name at any depth, or None."""
        return next(self._rdf.iter(_full(name)), None)

    def items(self, name: str, container: str = "rdf:Bag") -> list[Element]:
        """The items of a list. A plain value, as some programs write for a list of one, becomes that."""
        for description in self._descriptions:
            if _full(name) in description.attrib:
                add(description, name, description.attrib.pop(_full(name)))
        element = self.element(name)
        if element is not None and not len(element):
            text, element.text = text_of(element), None
            holder = add(element, container)
            if text:
                add(holder, "rdf:li", text, {"xml:lang": "x-default"} if container == "rdf:Alt" else {})
        return self.items_of(element)

    @staticmethod
    def items_of(element: Element) -> list[Element]:
        return [] if element is None else list(element.iterfind(f"*/{_full('rdf:li')}"))

    def drop(self, items: Iterable[Element]) -> None:
        for item in items:
            holder = item.getparent()
            holder.remove(item)
            holder.text = holder.text if len(holder) else None  # exiftool takes spaces for a value
            self.changed = True

    def append(
        self, element: Element, container: str, text: str | None, attributes: dict[str, object] | None = None
    ) -> Element:
        """Add an item to the list in an element."""
        self.changed = True
        holder = next(element.iterchildren(etree.Element), None)
        return add(add(element, container) if holder is None else holder, "rdf:li", text, attributes)

    def merge(
        self,
        name: str,
        wanted: Iterable[str],
        key: Callable[[str], object],
        gone: Callable[[str], bool],
        container: str = "rdf:Bag",
    ) -> None:
        """Drop the items of a list that are gone, and add those that it lacks."""
        self.drop(item for item in self.items(name, container) if gone(text_of(item)))
        present = {key(text_of(item)) for item in self.items(name, container)}
        for text in wanted:
            if key(legal(text)) not in present:
                present.add(key(legal(text)))
                element = self.element(name)
                self.append(self.create(name) if element is None else element, container, text)

    def text(self, name: str) -> str:
        """A text that may have translations, in the default language."""
        item = self._default(name)
        return "" if item is None else text_of(item)

    def set_text(self, name: str, text: str) -> None:
        """Translations stay, unless the text is removed."""
        if legal(text) == self.text(name):
            return
        item, element, self.changed = self._default(name), self.element(name), True
        if not text:
            self.drop([element])
        elif item is None:
            self.append(self.create(name) if element is None else element, "rdf:Alt", text, {"xml:lang": "x-default"})
        else:
            item.text = legal(text)

    def _default(self, name: str) -> Element:
        items = self.items(name, "rdf:Alt")
        return next((item for item in items if item.get(_full("xml:lang")) == "x-default"), items[0] if items else None)

    def value(self, name: str) -> str:
        element = self.element(name)
        return (
            next((one.get(_full(name)) for one in self._descriptions if _full(name) in one.attrib), "")
            if element is None
            else text_of(element)
        )

    def set_value(self, name: str, value: str) -> None:
        if value != self.value(name):
            self.changed = True
            for description in self._descriptions:
                description.attrib.pop(_full(name), None)
                self.drop(list(description.iterchildren(_full(name))))
            if value:
                self.create(name).text = value
