"""Bringing an XMP packet in line with a document's annotations."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from humlens.catalogue import file_annotations
from humlens.catalogue.annotations import StoredAnnotation
from humlens.catalogue.file_annotations import Echo, date_in, echo, echoes
from humlens.catalogue.tags import folded_path, levels_in
from humlens.exchange.markup import Element
from humlens.exchange.packet import Packet, add, field
from humlens.media.metadata import Metadata
from humlens.media.photo_metadata import interpret
from humlens.media.regions import as_stored
from humlens.ontology.annotations import Annotation, as_text, value_for
from humlens.ontology.terms import HL
from humlens.text import fold, join_levels, split_levels

_TEXTS = {"title": "dc:title", "caption": "dc:description", "copyright": "dc:rights"}
_WRITTEN = (*_TEXTS, "rating", "creator", "claimer", "terms", "captured", "gps", "label")
_DATES = ("exif:DateTimeOriginal", "photoshop:DateCreated")
_OTHERS_PATHS = ("digiKam:TagsList", "MicrosoftPhoto:LastKeywordXMP")
_OTHERS_NAMES = ("iptcExt:PersonInImage", "iptcExt:OrganisationInImageName")


class SidecarContent:
    """What a sidecar should say and should no longer say. `picture` is the embedded metadata of its file."""

    def __init__(self, rows: list[StoredAnnotation], owner: int, merged: Metadata, picture: Metadata) -> None:
        rows = [row for row in rows if file_annotations.counts(row, owner)]
        self.unwritable = [reason for row in rows if (reason := _why_not(row, rows, picture))]
        rows = [row for row in rows if row.annotation.value and _fits(row.annotation)]
        self._merged, self._picture, self._has_rival = merged, picture, False
        self._standing = [row for row in rows if not row.removed]
        self._ours = {one for row in self._standing if _is_ours(row) for one in echoes(row.annotation)}
        self._gone = {echo(form) for row in rows if row.removed for form in (row.annotation, row.as_written)}
        self._gone |= {one for row in self._standing if row.written for one in echoes(row.as_written)}
        # A keyword's levels may also be listed one by one. They stay and go with it.
        tags = [row for row in rows if row.annotation.kind == "tag" and row.origin == "file"]
        self._levels = levels_in(row.annotation.value for row in tags if not row.removed)
        standing = self._ours | {echo(row.annotation) for row in self._standing}
        dropped = levels_in(row.as_written.value for row in tags if echo(row.as_written) in self._gone - standing)
        self._gone |= {("tag", level, None) for level in dropped - self._levels}
        self._gone -= standing

    def __bool__(self) -> bool:
        """Whether anyone has changed anything that a sidecar can hold."""
        return bool(self._ours or self._gone)

    def unmet_by(self, sidecar: Metadata) -> bool:
        said = [*file_annotations.annotations_in(sidecar, self._picture.orientation), *date_in(sidecar)]
        annotation = set(map(echo, said))
        return bool(self._ours - annotation or self._gone & annotation)

    def apply(self, packet: Packet, *, has_rival: bool = False) -> None:
        """Where a file has a second sidecar, what counts now goes into both, since the later one wins."""
        self._has_rival = has_rival
        self._keywords(packet)
        self._regions(packet)
        for kind, name in _TEXTS.items():
            self._single(kind, partial(packet.text, name), partial(packet.set_text, name))
        self._single("rating", partial(packet.value, "xmp:Rating"), partial(packet.set_value, "xmp:Rating"))
        self._single("label", partial(packet.value, "xmp:Label"), partial(packet.set_value, "xmp:Label"))
        for name in _DATES:
            self._single("captured", partial(packet.value, name), partial(packet.set_value, name))
        self._single("gps", partial(_position_in, packet), partial(_set_position, packet))
        for kind, name, container in (("creator", "dc:creator", "rdf:Seq"), ("claimer", "xmpRights:Owner", "rdf:Bag")):
            if self._touched(kind):
                packet.merge(name, self._values(kind), fold, partial(self._is_gone, kind), container)
        if self._touched("terms"):
            kept = [
                line for line in packet.text("xmpRights:UsageTerms").splitlines() if not self._is_gone("terms", line)
            ]
            packet.set_text(
                "xmpRights:UsageTerms",
                "\n".join({fold(line): line for line in (*kept, *self._values("terms"))}.values()),
            )

    def _touched(self, kind: str) -> bool:
        return any(one[0] == kind for one in (*self._ours, *self._gone))

    def _values(self, kind: str) -> list[str]:
        return [row.annotation.value for row in self._standing if row.annotation.kind == kind]

    def _is_gone(self, kind: str, text: str) -> bool:
        readings = (_folded_lightroom_path(text), folded_path(text)) if kind == "tag" else (fold(text),)
        return any((kind, reading, None) in self._gone for reading in readings)

    def _single(self, kind: str, get: Callable[[], str], put: Callable[[str], None]) -> None:
        if ours := [row.annotation for row in self._standing if (row.annotation.kind, row.origin) == (kind, "user")]:
            put(as_text(ours[-1].stars) if kind == "rating" else ours[-1].value)
        elif self._is_gone(kind, get().removesuffix(".0") if kind == "rating" else get()):
            put("")
        elif get() and kind in (*_TEXTS, "rating") and (theirs := self._values(kind)) and self._has_rival:
            put(theirs[-1])

    def _keywords(self, packet: Packet) -> None:
        """The file's own keywords go along, since other programs read a sidecar instead of them."""
        if not self._touched("tag"):
            return
        flat = [name for name in self._merged.keywords if folded_path(name) in self._levels]
        paths: list[str] = []
        for row in (row for row in self._standing if row.annotation.context):
            if _is_ours(row):
                flat.append(row.annotation.levels[-1])
                paths += file_annotations.paths(row.annotation)
            elif row.annotation.kind == "tag" and not row.annotation.position:
                flat += [row.annotation.value] if row.annotation.value in self._merged.keywords else []
                paths += [row.annotation.value] if row.annotation.value in self._merged.hierarchies else []
        gone, nested = partial(self._is_gone, "tag"), [path for path in paths if len(split_levels(path)) > 1]
        packet.merge("dc:subject", flat, folded_path, gone)
        if self._picture.keywords and packet.element("dc:subject") is None:
            add(packet.create("dc:subject"), "rdf:Bag")
        packet.merge(
            "lr:hierarchicalSubject",
            ["|".join(split_levels(path)) for path in nested if "|" not in path],
            _folded_lightroom_path,
            gone,
        )
        leaves = {folded_path(join_levels(split_levels(path)[-1:])) for path in nested}
        for name in _OTHERS_PATHS:  # where their programs find these, they read nothing else
            if packet.items(name):
                packet.merge(name, [path for path in paths if folded_path(path) not in leaves], folded_path, gone)
        for name in _OTHERS_NAMES:
            packet.merge(name, [], folded_path, gone)
        if gone(packet.text("iptcExt:Event")):
            packet.set_text("iptcExt:Event", "")

    def _regions(self, packet: Packet) -> None:
        """MWG regions are given by their centre, on the picture as it is stored."""
        present = {item: self._echo_of(item) for item in packet.items_of(packet.inner("mwg-rs:RegionList"))}
        packet.drop(item for item, annotation in present.items() if annotation in self._gone)
        boxed = {
            echo(annotation): annotation
            for row in self._standing
            if row.annotation.position and row.annotation.position.bounds
            for annotation in [_by_leaf(row.annotation)]
        }
        unwanted = {name for _, name, box in self._gone if box} - {name for _, name, _ in boxed}
        packet.drop(
            item
            for item in packet.items_of(packet.inner("MPRI:Regions"))
            if folded_path(field(item, "MPReg:PersonDisplayName")) in unwanted
        )
        if not any(box for _, _, box in (*self._ours, *self._gone)):
            return
        for (_, _, box), annotation in boxed.items():
            if box and echo(annotation) not in present.values():
                left, top, width, height = as_stored(box, self._picture.orientation)
                item = packet.append(self._region_list(packet), "rdf:Bag", None, {"rdf:parseType": "Resource"})
                add(item, "mwg-rs:Name", annotation.levels[-1])
                if annotation.individual == HL.Person:
                    add(item, "mwg-rs:Type", "Face")
                area = dict(zip("xywh", (left + width / 2, top + height / 2, width, height), strict=True))
                add(
                    item,
                    "mwg-rs:Area",
                    None,
                    {f"stArea:{name}": f"{part:.7f}" for name, part in area.items()} | {"stArea:unit": "normalized"},
                )

    def _region_list(self, packet: Packet) -> Element:
        if (known := packet.inner("mwg-rs:RegionList")) is not None:
            return known
        packet.drop([] if (empty := packet.element("mwg-rs:Regions")) is None else [empty])
        regions = packet.create("mwg-rs:Regions", {"rdf:parseType": "Resource"})
        size = [self._picture.width, self._picture.height][:: -1 if (self._picture.orientation or 1) > 4 else 1]
        add(
            regions, "mwg-rs:AppliedToDimensions", None, {"stDim:w": size[0], "stDim:h": size[1], "stDim:unit": "pixel"}
        )
        return add(regions, "mwg-rs:RegionList")

    def _echo_of(self, item: Element) -> Echo | None:
        try:
            x, y, width, height = (float(field(item, f"stArea:{name}")) for name in "xywh")
        except ValueError:
            return "tag", folded_path(field(item, "mwg-rs:Name")), None
        mark = {
            "kind": "tag",
            "value": field(item, "mwg-rs:Name"),
            "stored_box": [x - width / 2, y - height / 2, width, height],
        }
        return next(map(echo, file_annotations.annotations_in(Metadata(marks=[mark]), self._picture.orientation)), None)


def _by_leaf(annotation: Annotation) -> Annotation:
    return replace(annotation, value=value_for(annotation.kind, join_levels(annotation.levels[-1:])))


def _folded_lightroom_path(text: str) -> str:
    """Bars separate its levels."""
    return folded_path(join_levels(text.split("|")))


def _fits(annotation: Annotation) -> bool:
    return bool(annotation.context) or annotation.kind in _WRITTEN


def _is_ours(row: StoredAnnotation) -> bool:
    """What a file said is ours to write once it has been renamed."""
    return row.origin == "user" or bool(row.written)


def _why_not(row: StoredAnnotation, rows: list[StoredAnnotation], picture: Metadata) -> str | None:
    """What a sidecar cannot say of one edit, in words."""
    annotation = row.annotation
    if row.origin == "user" and not annotation.value:
        return f"the removed {annotation.kind} is still in the file"
    if row.origin == "user" and not _fits(annotation) and annotation.kind not in ("rejection", "thumbnail"):
        return f"a sidecar has no place for the {str(annotation)[:60]}"
    if row.origin == "file" and row.written in (*picture.keywords, *picture.hierarchies) and not row.removed:
        return f"the old name {row.written[:60]} is still in the file"
    if row.origin == "file" and _is_a_lost_mark(row, rows, picture):
        return f"the {annotation.kind} {row.as_written.value[:60]} is still in the file"
    is_replaced = any(other.annotation.kind == annotation.kind and not other.removed for other in rows)
    if row.removed and annotation.kind == "gps" and picture.gps and not is_replaced:
        return "the removed position is still in the file"
    return None


def _is_a_lost_mark(row: StoredAnnotation, rows: list[StoredAnnotation], picture: Metadata) -> bool:
    """Whether the picture itself names a person or the like who has been taken off."""
    name = fold(row.as_written.value)
    is_marked = any(mark["kind"] == row.annotation.kind and fold(mark["value"]) == name for mark in picture.marks)
    standing = (other.as_written for other in rows if other.annotation.context and not other.removed)
    return is_marked and bool(row.annotation.context) and all(fold(one.levels[-1]) != name for one in standing)


def _position_in(packet: Packet) -> str:
    tags = {f"Xmp.exif.{name}": [packet.value(f"exif:{name}")] for name in ("GPSLatitude", "GPSLongitude")}
    return as_text(interpret(tags).gps or "")


def _set_position(packet: Packet, text: str) -> None:
    """XMP has degrees and minutes, then the hemisphere."""
    if text == _position_in(packet):
        return
    parts = [float(part) for part in text.split(",")] if text else [None, None]
    for name, degrees, sides in zip(("exif:GPSLatitude", "exif:GPSLongitude"), parts, ("NS", "EW"), strict=True):
        whole, minutes = divmod(round(abs(degrees or 0) * 60, 8), 60)
        packet.set_value(name, "" if degrees is None else f"{whole:.0f},{minutes:.8f}{sides[degrees < 0]}")
