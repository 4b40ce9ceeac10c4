"""MPEG-7 descriptions. They are written in the schema of 2004, and read in that and in the one of 2001."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote, unquote

from lxml import etree

from humlens.exchange.batch import Entry, ImportBatch, Record, at_line
from humlens.exchange.markup import XSI, Element, Reader, add, find, local, xsi_type
from humlens.exchange.sheets import Sheet
from humlens.media.regions import Region, region_pixels
from humlens.ontology.annotations import AGENTS, Annotation
from humlens.ontology.positions import Position

NAMESPACE = "urn:mpeg:mpeg7:schema:2004"
_SEGMENTS = {"photo": "Image", "audio": "Audio", "video": "Video", "text": "Multimedia"}
_CONTEXTS = {"Who": "who", "WhatObject": "what", "Where": "where", "When": "when"}
_AGENT_TYPES = {"person": "PersonType", "group": "PersonGroupType", "organisation": "OrganizationType"}
_ROLES = {"creator": "AUTHOR", "artist": "PERFORMER"}
_SAID = ("tag", "comment", "thing", "event", *AGENTS)
_HASH = "humlens-content-sha256"
_CREATION = "CreationInformation/Creation"
_TEXTS = {
    "caption": f"{_CREATION}/Abstract/FreeTextAnnotation",
    "captured": f"{_CREATION}/CreationCoordinates/Date/TimePoint",
    "copyright": f"{_CREATION}/CopyrightString",
    "genre": "CreationInformation/Classification/Genre/Name",
}


def write(sheets: Iterator[Sheet]) -> Element:
    root = etree.Element(f"{{{NAMESPACE}}}Mpeg7", nsmap={None: NAMESPACE, "xsi": XSI})
    for sheet in sheets:
        name = _SEGMENTS[sheet.kind]
        segment = add(
            add(add(root, "Description", xsi="ContentEntityType"), "MultimediaContent", xsi=f"{name}Type"), name
        )
        _write_media(segment, sheet)
        _write_creation(segment, sheet)
        _write_said(segment, sheet.take(*_SAID), sheet)
        if sheet.descriptors:
            _write_descriptors(segment, sheet.descriptors)
        if sheet.kind == "photo":
            _write_regions(segment, sheet)
    return root


def _write_media(segment: Element, sheet: Sheet) -> None:
    if sheet.content_hash:
        add(segment, "MediaInformation/MediaIdentification/EntityIdentifier", sheet.content_hash, type=_HASH)
    profile = add(segment, "MediaInformation/MediaProfile")
    add(add(profile, "MediaFormat/Content", href="urn:mpeg:mpeg7:cs:ContentCS:2001"), "Name", _SEGMENTS[sheet.kind])
    if sheet.size is not None:
        add(profile, "MediaFormat/FileSize", sheet.size)
    if sheet.metadata.width:
        add(profile, "MediaFormat/VisualCoding/Frame", width=sheet.metadata.width, height=sheet.metadata.height)
    for rating in sheet.take("rating"):
        assert rating.scale
        quality = add(profile, "MediaQuality/QualityRating", type="subjective")
        add(quality, "RatingValue", rating.value)
        add(quality, "RatingScheme", style="higherBetter", worst=f"{rating.scale[0]:g}", best=f"{rating.scale[1]:g}")
    add(profile, "MediaInstance/InstanceIdentifier")
    add(profile, "MediaInstance/MediaLocator/MediaUri", quote(sheet.name))


def _write_creation(segment: Element, sheet: Sheet) -> None:
    add(segment, f"{_CREATION}/Title", "".join(sheet.values("title")))  # the schema wants one, even if empty
    for album in sheet.values("album"):
        add(segment, f"{_CREATION}/Title", album, type="albumTitle")
    for caption in sheet.values("caption"):
        add(segment, _TEXTS["caption"], caption)
    for kind, role in _ROLES.items():
        for name in sheet.values(kind):
            creator = add(segment, f"{_CREATION}/Creator")
            add(creator, "Role", href=f"urn:mpeg:mpeg7:cs:RoleCS:2001:{role}")
            add(add(creator, "Agent", xsi="PersonType"), "Name/GivenName", name)
    for latitude, longitude in (gps.split(",") for gps in sheet.values("gps")):
        add(
            segment,
            f"{_CREATION}/CreationCoordinates/Location/GeographicPosition/Point",
            latitude=latitude,
            longitude=longitude,
        )
    for moment in sheet.values("captured"):
        add(segment, _TEXTS["captured"], moment)
    if camera := {kind: value for kind in ("make", "model") for value in sheet.values(kind)}:
        add(segment, f"{_CREATION}/CreationTool/Tool/Name", " ".join(camera.values()))
        for kind, value in camera.items():
            add(segment, f"{_CREATION}/CreationTool/Setting", name=kind.title(), value=value)
    for notice in sheet.values("copyright"):
        add(segment, _TEXTS["copyright"], notice)
    for genre in sheet.values("genre"):
        add(
            add(segment, "CreationInformation/Classification/Genre", href=f"urn:humlens:genre:{quote(genre)}"),
            "Name",
            genre,
        )


def _write_said(segment: Element, annotation: list[Annotation], sheet: Sheet) -> None:
    for one in annotation:
        if one.kind == "comment":
            add(segment, "TextAnnotation/FreeTextAnnotation", one.value)
        elif (one.kind, one.context) == ("tag", "misc"):
            add(segment, "TextAnnotation/KeywordAnnotation/Keyword", one.value)
    for name, context in _CONTEXTS.items():
        for one in annotation:
            if (one.kind, one.context) == ("tag", context):
                add(add(segment, f"TextAnnotation/StructuredAnnotation/{name}"), "Name", one.value)
    if depicted := [one for one in annotation if one.kind not in ("tag", "comment")]:
        add(segment, "Semantic/Label/Name", "What is depicted")
    for one in depicted:
        kind = "AgentObjectType" if one.kind in AGENTS else "EventType" if one.kind == "event" else "ObjectType"
        entity = add(segment, "Semantic/SemanticBase", xsi=kind)
        add(entity, "Label/Name", one.value)
        if one.kind in AGENTS:
            add(
                add(entity, "Agent", xsi=_AGENT_TYPES[one.kind]),
                "Name/GivenName" if one.kind == "person" else "Name",
                one.levels[-1],
            )
        sheet.left_out["role in an event"] += bool(one.role or one.event)


def _write_descriptors(segment: Element, stored: bytes) -> None:
    from xml.etree import ElementTree

    from humlens.analysers.descriptors import stored_descriptors
    from humlens.vision.mpeg7.markup import descriptor_element

    for name, values in stored_descriptors(stored).items():
        segment.append(etree.fromstring(ElementTree.tostring(descriptor_element(name, values, "VisualDescriptor"))))


def _write_regions(segment: Element, sheet: Sheet) -> None:
    boxes: dict[Region, list[Annotation]] = defaultdict(list)
    for one in sheet.take(*_SAID, placed=True):
        assert one.position
        if not one.position.box:
            sheet.left_out["position that is not a box, with its annotation"] += 1
        else:
            boxes[one.position.box].append(one)
    parts = add(segment, "SpatialDecomposition", gap="true", overlap="true") if boxes else None
    for box, annotation in boxes.items():
        region = add(parts, "StillRegion")
        _write_said(region, annotation, sheet)
        left, top, width, height = region_pixels(box, sheet.metadata.width or 0, sheet.metadata.height or 0)
        add(region, "SpatialLocator/Box", f"{left} {top} {left + width} {top + height}").set(
            f"{{{NAMESPACE}}}dim", "2 2"
        )


def read(root: Element) -> ImportBatch:
    reader, records = Reader(root), []
    for segment in (
        child
        for content in find(root, ".//MultimediaContent")
        for child in content
        if local(child) in _SEGMENTS.values()
    ):
        record = Record(segment.sourceline)
        hashes = reader.texts(segment, "MediaInformation/MediaIdentification/EntityIdentifier")
        record.content_hash = next((text for text, element in hashes if element.get("type") == _HASH), "")
        record.path = unquote(
            reader.text(
                segment, "MediaInformation/MediaProfile/MediaInstance/MediaLocator/MediaUri", "MediaLocator/MediaUri"
            )
        )
        found = [*_read_media(reader, segment), *_read_said(reader, segment)]
        frame: Element = next(iter(find(segment, "MediaInformation/MediaProfile/MediaFormat/VisualCoding/Frame")), None)
        for region in find(segment, ".//StillRegion") if frame is not None else ():
            for text, element in reader.texts(region, "SpatialLocator/Box"):
                with at_line(element.sourceline):
                    left, top, right, bottom = map(float, text.split())
                    position = Position(box=(left, top, right - left, bottom - top)).in_fractions(
                        int(frame.get("width", 0)), int(frame.get("height", 0))
                    )
                found += [(replace(annotation, position=position), at) for annotation, at in _read_said(reader, region)]
        record.entries = [Entry(annotation, element.sourceline) for annotation, element in found]
        records.append(record)
        for path in (
            "VisualDescriptor",
            "MediaInformation/MediaProfile/MediaFormat",
            ".//Semantic/Label",
        ):  # the file itself says these
            reader.skip(*find(segment, path))
    return ImportBatch(records, left_out=reader.rest())


def _read_media(reader: Reader, segment: Element) -> Iterator[tuple[Annotation, Element]]:
    for kind, path in _TEXTS.items():
        yield from ((Annotation(kind, text), element) for text, element in reader.texts(segment, path))
    for text, title in reader.texts(segment, f"{_CREATION}/Title"):
        yield Annotation("album" if title.get("type") == "albumTitle" else "title", text), title
    for creator in find(segment, f"{_CREATION}/Creator"):
        performs = any(role.get("href", "").endswith(_ROLES["artist"]) for role in find(creator, "Role"))
        if name := reader.text(creator, "Agent/Name"):
            yield Annotation("artist" if performs else "creator", name), creator
    for point in find(segment, f"{_CREATION}/CreationCoordinates/Location/GeographicPosition/Point"):
        yield Annotation("gps", f"{point.get('latitude')},{point.get('longitude')}"), point
    for setting in find(segment, f"{_CREATION}/CreationTool/Setting"):
        if setting.get("name") in ("Make", "Model") and setting.get("value", "").strip():
            reader.skip(setting, *find(setting.getparent(), "Tool"))
            yield Annotation(setting.get("name").lower(), setting.get("value")), setting
    for rating in find(segment, "MediaInformation/MediaProfile/MediaQuality/QualityRating"):
        for scheme in find(rating, "RatingScheme"):
            with at_line(scheme.sourceline):
                worst, best, value = (
                    float(scheme.get("worst", 0)),
                    float(scheme.get("best", 5)),
                    float(reader.text(rating, "RatingValue")),
                )
            scale = min(worst, best), max(worst, best)
            yield Annotation("rating", str(value if worst < best else worst + best - value), scale=scale), rating


def _read_said(reader: Reader, segment: Element) -> Iterator[tuple[Annotation, Element]]:
    paths = {f"StructuredAnnotation/{name}/Name": context for name, context in _CONTEXTS.items()}
    paths |= {
        "StructuredAnnotation/WhatAction/Name": "what",
        "KeywordAnnotation/Keyword": "misc",
        "FreeTextAnnotation": "",
    }
    for path, context in paths.items():
        for text, element in reader.texts(segment, f"TextAnnotation/{path}"):
            yield Annotation("tag" if context else "comment", text, context), element
    kinds = {
        "AgentObjectType": "person",
        "ObjectType": "thing",
        "EventType": "event",
        "SemanticPlaceType": "where",
        "SemanticTimeType": "when",
    }
    for entity in find(segment, "Semantic/SemanticBase"):
        if (kind := kinds.get(xsi_type(entity))) and (name := reader.text(entity, "Label/Name")):
            for agent in find(entity, "Agent"):
                reader.skip(*find(agent, "Name"))
                kind = next((known for known, type in _AGENT_TYPES.items() if type == xsi_type(agent)), kind)
            yield Annotation("tag", name, kind) if kind in ("where", "when") else Annotation(kind, name), entity
