"""DIG35 metadata, whose elements JPEG 2000 took over. Positions are fractions of the picture."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from lxml import etree

from humlens.exchange.batch import Entry, ImportBatch, Record, at_line
from humlens.exchange.markup import Element, Reader, add, find, local
from humlens.exchange.sheets import Sheet
from humlens.ontology.annotations import AGENTS, CONTEXTS, Annotation, last_level, value_for
from humlens.ontology.positions import Position
from humlens.text import join_levels

NAMESPACE = "http://www.digitalimaging.org/dig35/1.1/xml"
_HASH = "urn:humlens:content-sha256"
_BASIC, _CONTENT = "BASIC_IMAGE_PARAM/BASIC_IMAGE_INFO", "CONTENT_DESCRIPTION"
_TEXTS = {  # in the order of the standard, around the content description
    "captured": "IMAGE_CREATION/GENERAL_CREATION_INFO/CREATION_TIME",
    "creator": "IMAGE_CREATION/GENERAL_CREATION_INFO/IMAGE_CREATOR",
    "make": "IMAGE_CREATION/CAMERA_CAPTURE/CAMERA_INFO/MANUFACTURER",
    "model": "IMAGE_CREATION/CAMERA_CAPTURE/CAMERA_INFO/MODEL",
    "caption": f"{_CONTENT}/CAPTION",
}
_RIGHTS = {"title": "IPR/IPR_DESCRIPTION/IPR_TITLE", "copyright": "IPR/IPR_DESCRIPTION/COPYRIGHT"}
_TERMS = {"mechanism": "IPR_PROTECTION", "restriction": "IPR_USE_RESTRICTION", "obligation": "IPR_OBLIGATION"}
_PERSON = "PERSON_NAME/NAME_COMP"
_DEPICTED = {"person": ("PERSON", _PERSON), "thing": ("THING", "NAME"), "organisation": ("ORGANIZATION", "ORG_NAME")}
_BOX, _CURVE = ("X", "Y", "WIDTH", "HEIGHT"), ("X1", "Y1", "X2", "Y2", "X", "Y")


def write(sheets: Iterator[Sheet]) -> Element:
    root = etree.Element(f"{{{NAMESPACE}}}METADATA", TYPE="Collection", nsmap={None: NAMESPACE})
    for sheet in sheets:
        if sheet.kind != "photo":
            sheet.left_out["documents that are not pictures"] += 1
            continue
        image = add(root, "METADATA", TYPE="Single")
        add(image, f"{_BASIC}/FILE_FORMAT/FILE_NAME", sheet.name)
        if sheet.content_hash:
            _add_all(add(image, f"{_BASIC}/IMAGE_ID"), ("UID", "ID_TYPE"), (sheet.content_hash, _HASH))
        if sheet.metadata.width:
            _add_all(add(image, f"{_BASIC}/IMAGE_SIZE"), _BOX[2:], (sheet.metadata.width, sheet.metadata.height))
        for kind, path in _TEXTS.items():
            for value in sheet.values(kind):
                add(add(image, path), _PERSON, value) if kind == "creator" else add(image, path, value)
        for gps in sheet.values("gps"):
            _add_all(add(image, f"{_CONTENT}/LOCATION/COORD_LOC"), ("LONGITUDE", "LATITUDE"), gps.split(",")[::-1])
        _write_content(image, sheet)
        _write_rights(image, sheet)
        sheet.left_out["descriptors"] += bool(sheet.descriptors)
    return root


def _add_all(parent: Element, names: tuple[str, ...], values: Any) -> None:
    for name, value in zip(names, values, strict=False):
        add(parent, name, value)


def _write_content(image: Element, sheet: Sheet) -> None:
    """DIG35 lacks groups, tags and ratings: a group is an organisation that says so, the others are properties."""
    events: dict[str, list[tuple[str, str]]] = {one.value: [] for one in sheet.take("event")}
    for kind, (name, path) in _DEPICTED.items():
        for one in sheet.take(kind, *["group"] * (kind == "organisation"), placed=True):
            element = add(image, f"{_CONTENT}/{name}")
            add(element, path, one.value)
            _write_position(element, one.position)
            if one.kind == "group":
                _add_all(add(element, "PROPERTY"), ("NAME", "VALUE"), ("kind", "group"))
            if one.event:
                element.set("ID", f"i{len(image.getparent())}-{len(element.getparent())}")
                event = next((known for known in events if last_level("event", known) == one.event), one.event)
                events.setdefault(event, []).append((one.role, element.get("ID")))
            sheet.left_out["role without an event"] += bool(one.role and not one.event)
    for name, participants in events.items():
        event = add(image, f"{_CONTENT}/EVENT")
        *types, description = Annotation("event", name).levels or [name]
        _add_all(event, ("EVENT_TYPE", "DESCRIPTION"), (join_levels(types), description))
        for participant in participants:
            _add_all(add(event, "PARTICIPANT"), ("ROLE", "OBJECT_REF"), participant)
    for one in sheet.take("tag", placed=True):
        parent = add(image, f"{_CONTENT}/THING") if one.position else None
        if parent is not None:
            _write_position(parent, one.position)
        _add_all(
            add(image, f"{_CONTENT}/PROPERTY") if parent is None else add(parent, "PROPERTY"),
            ("NAME", "VALUE"),
            (one.context, one.value),
        )
        sheet.left_out["role of a tag"] += bool(one.role or one.event)
    for one in sheet.take("rating"):
        assert one.scale
        _add_all(
            add(image, f"{_CONTENT}/PROPERTY"),
            ("NAME", "VALUE", "COMMENT"),
            ("rating", one.value, "{:g}..{:g}".format(*one.scale)),
        )
    for comment in sheet.values("comment"):
        add(image, f"{_CONTENT}/COMMENT", comment)


def _write_position(parent: Element, position: Position | None) -> None:
    if position and position.comment:
        add(parent, "POSITION/COMMENT", position.comment)
    elif position and not position.splines:
        _add_all(
            add(parent, f"POSITION/{'RECT' if position.box else 'SINGLE_POINT'}"), _BOX, position.box or position.point
        )
    for spline in (position and position.splines) or ():
        region, closed = add(parent, "POSITION/REGION"), [*spline, *spline[:2]]
        _add_all(add(region, "POINT"), _BOX[:2], closed)
        for start in range(2, len(closed), 6):
            _add_all(add(region, "SPLINE"), _CURVE, closed[start:])


def _write_rights(image: Element, sheet: Sheet) -> None:
    for one in sheet.take("claimer"):
        claimer = add(image, "IPR/IPR_NAMES/IPR_PERSON", DESCRIPTION="Right Owner")
        add(claimer, f"PERSON/{_PERSON}" if one.type == "person" else "ORGANIZATION/ORG_NAME", one.value)
    for kind, path in _RIGHTS.items():
        for value in sheet.values(kind):
            add(image, path, value)
    for one in sorted(sheet.take("terms"), key=lambda one: [*_TERMS].index(one.type)):
        add(image, f"IPR/IPR_EXPLOITATION/{_TERMS[one.type]}", one.value)


def read(root: Element) -> ImportBatch:
    reader, records = Reader(root), []
    for image in [root, *find(root, ".//METADATA")]:
        if find(image, "METADATA") or image.get("TYPE") == "Collection":
            continue
        record = Record(image.sourceline, path=reader.text(image, f"{_BASIC}/FILE_FORMAT/FILE_NAME"))
        if reader.text(image, f"{_BASIC}/IMAGE_ID/ID_TYPE") == _HASH:
            record.content_hash = reader.text(image, f"{_BASIC}/IMAGE_ID/UID")
        reader.skip(*find(image, _BASIC))
        found = chain(_read_fields(reader, image), _read_content(reader, image))
        record.entries = [Entry(annotation, element.sourceline) for annotation, element in found]
        records.append(record)
    return ImportBatch(records, left_out=reader.rest())


def _read_fields(reader: Reader, image: Element) -> Iterator[tuple[Annotation, Element]]:
    for kind, path in (_TEXTS | _RIGHTS | {"comment": f"{_CONTENT}/COMMENT"}).items():
        path += "/PERSON_NAME" if kind == "creator" else ""
        yield from ((Annotation(kind, text), element) for text, element in reader.texts(image, path))
    for type, name in _TERMS.items():
        yield from (
            (Annotation("terms", text, type=type), at)
            for text, at in reader.texts(image, f"IPR/IPR_EXPLOITATION/{name}")
        )
    for type, path in (("person", "PERSON/PERSON_NAME"), ("organisation", "ORGANIZATION/ORG_NAME")):
        yield from (
            (Annotation("claimer", text, type=type), at)
            for text, at in reader.texts(image, f"IPR/IPR_NAMES/IPR_PERSON/{path}")
        )
    for place in find(image, f"{_CONTENT}/LOCATION/COORD_LOC"):
        yield Annotation("gps", f"{reader.text(place, 'LATITUDE')},{reader.text(place, 'LONGITUDE')}"), place


def _read_content(reader: Reader, image: Element) -> Iterator[tuple[Annotation, Element]]:
    roles = {}
    for event in find(image, f"{_CONTENT}/EVENT"):
        levels = [text for part in ("EVENT_TYPE", "DESCRIPTION") if (text := reader.text(event, part))]
        for participant in find(event, "PARTICIPANT") if levels else ():
            roles[reader.text(participant, "OBJECT_REF")] = reader.text(participant, "ROLE"), levels[-1]
        yield from [(Annotation("event", _event_named(levels)), event)] if levels else []
    for kind, (name, path) in _DEPICTED.items():
        for element in find(image, f"{_CONTENT}/{name}"):
            with at_line(element.sourceline):
                position = _read_position(reader, element)
            role, event = roles.get(element.get("ID"), ("", ""))
            if not (value := reader.text(element, path.partition("/")[0])):
                yield from _read_properties(reader, element, position)
                continue
            own = [
                part for part in find(element, "PROPERTY") if [*part.itertext("{*}NAME", with_tail=False)] == ["kind"]
            ]
            annotation = next(
                (text for part in own if reader.text(part, "NAME") and (text := reader.text(part, "VALUE")) in AGENTS),
                kind,
            )
            yield Annotation(annotation, value, position=position, role=role, event=event), element
    for content in find(image, _CONTENT):
        yield from _read_properties(reader, content, None)


def _read_properties(
    reader: Reader, parent: Element, position: Position | None
) -> Iterator[tuple[Annotation, Element]]:
    for element in find(parent, "PROPERTY"):
        name, value = reader.text(element, "NAME"), reader.text(element, "VALUE")
        if name == "rating":
            with at_line(element.sourceline):
                low, high = map(float, (reader.text(element, "COMMENT") or "0..5").split(".."))
            yield Annotation("rating", value, scale=(low, high)), element
        elif name in CONTEXTS and value:
            yield Annotation("tag", value, name, position), element
        elif name or value:
            yield Annotation("tag", "/".join(filter(None, (name, value))), position=position), element


def _read_position(reader: Reader, parent: Element) -> Position | None:
    def numbers(element: Element, names: tuple[str, ...]) -> Any:
        return tuple(float(reader.text(element, name)) for name in names)

    splines = []
    for region in find(parent, "POSITION/REGION"):
        closed: list[float] = []
        for step in region.iterchildren(etree.Element):
            end = numbers(step, _BOX[:2])
            # A straight line is a curve whose control points are its ends.
            closed += (
                numbers(step, _CURVE) if local(step) == "SPLINE" else [*closed[-2:], *end, *end] if closed else end
            )
        splines.append(closed[:-2] if closed[-2:] == closed[:2] else [*closed, *closed[-2:], *closed[:2]])
    found = [Position(splines=splines)] if splines else []
    found += [Position(box=numbers(box, _BOX)) for box in find(parent, "POSITION/RECT")]
    found += [Position(point=numbers(point, _BOX[:2])) for point in find(parent, "POSITION/SINGLE_POINT")]
    found += [] if found else [Position(comment=text) for text, _ in reader.texts(parent, "POSITION/COMMENT")]
    return found[0].in_fractions(1, 1) if found else None


def _event_named(parts: list[str]) -> str:
    *types, name = parts
    return value_for("event", "/".join([*types, join_levels([name])]))
