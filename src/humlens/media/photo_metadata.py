"""EXIF, IPTC and XMP, embedded or in a sidecar. Text prefers XMP, then IPTC, then EXIF."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import exiv2

from humlens import limits
from humlens.errors import MediaError
from humlens.media import apple, captions, photo_dates
from humlens.media.metadata import Metadata, Original, number, position, stars
from humlens.text import fold, join_levels, readable, split_levels

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

_LONGEST_BINARY_BYTES = 256

_COMMENT = "Exif.Photo.UserComment"
_MAKER_NOTE = "Exif.Photo.MakerNote"
_CAPTIONS = (
    "Xmp.dc.description",
    "Iptc.Application2.Caption",
    "Exif.Image.ImageDescription",
    "Exif.Image.XPComment",
    "Exif.Image.XPSubject",
    "Xmp.exif.UserComment",
    _COMMENT,
)
# Each standard's tags for the country, the region, the town and the spot.
_PLACES = [
    ["Xmp.photoshop.Country", "Xmp.photoshop.State", "Xmp.photoshop.City", "Xmp.iptc.Location"],
    [f"Iptc.Application2.{part}" for part in ("CountryName", "ProvinceState", "City", "SubLocation")],
    *(
        [
            f"Xmp.iptcExt.{kind}[1]/Iptc4xmpExt:{part}"
            for part in ("CountryName", "ProvinceState", "City", "Sublocation")
        ]
        for kind in ("LocationShown", "LocationCreated")
    ),
]
_MWG_NAME = re.compile(r"Xmp\.mwg-rs\.Regions/mwg-rs:RegionList\[\d+\]/mwg-rs:Name")
_WINDOWS_NAME = re.compile(r"Xmp\.MP\.RegionInfo/MPRI:Regions\[\d+\]/MPReg:PersonDisplayName")
_MARKED = {
    "Xmp.iptcExt.PersonInImage": "person",
    "Xmp.iptcExt.OrganisationInImageName": "organisation",
    "Xmp.iptcExt.Event": "event",
    "Xmp.xmpRights.Owner": "claimer",
    "Xmp.xmpRights.UsageTerms": "terms",
}
_COLOUR_LABELS = {"1": "Red", "2": "Orange", "3": "Yellow", "4": "Green", "5": "Blue", "6": "Magenta", "7": "Gray"}


def read_tags(data: bytes) -> Original:
    """Every tag in the bytes of a picture or a sidecar. Raises `exiv2.Exiv2Error` if they cannot be parsed."""
    image = exiv2.ImageFactory.open(data)  # bytes, because exiv2 refuses paths that are not UTF-8
    image.readMetadata()
    tags: Original = {}
    for block in (image.exifData(), image.iptcData(), image.xmpData()):
        for datum in block:
            for value in [_comment(datum, image.byteOrder())] if datum.key() == _COMMENT else _values(datum):
                if text := readable(value.partition("\0")[0]).strip():
                    tags.setdefault(datum.key(), []).append(text)
            if datum.key() == _MAKER_NOTE and (burst := apple.burst_in(_bytes_of(datum))):
                tags[apple.BURST_TAG] = [burst]
    return tags


def _bytes_of(datum: Any) -> bytes:
    return bytes(datum.value().data()) if datum.size() and hasattr(datum.value(), "data") else b""


def _values(datum: Any) -> Iterator[str]:
    kind = datum.typeName()
    if kind == "LangAlt":
        languages = dict(datum.value())
        yield languages.pop("x-default", "")
        yield from languages.values()
    elif kind in ("XmpBag", "XmpSeq", "XmpAlt"):
        yield from (datum.toString(i) for i in range(datum.count()))
    elif kind == "Byte" and datum.tagName().startswith("XP"):  # Windows Explorer writes UTF-16
        yield bytes(map(int, datum.toString().split())).decode("utf-16-le", "replace")
    elif kind in ("Ascii", "String", "XmpText") or datum.size() <= _LONGEST_BINARY_BYTES:
        yield datum.toString()


def _comment(datum: Any, order: Any) -> str:
    """EXIF's comment names its character set in eight bytes."""
    data = _bytes_of(datum)
    charset, text = data[:8].rstrip(b"\0 ").upper(), data[8:]
    if charset == b"UNICODE":  # Windows writes it little-endian, whatever the order of the file
        lean = text[::2].count(0) - text[1::2].count(0)
        is_big = lean > 0 if lean else order == exiv2.ByteOrder.bigEndian
        return text.decode("utf-16-be" if is_big else "utf-16-le", "replace").lstrip("\ufeff")
    return (text if charset in (b"ASCII", b"") else b"").decode("utf-8", "surrogateescape")


def embedded_tags(data: bytes, decoded: Mapping[Any, Any]) -> Original:
    """A picture's tags, from its bytes and the `info` that its decoder gave.

    exiv2 gives up on a file for one bad part, such as a colour profile with spare bytes. It then gets the EXIF and
    the XMP that the decoder found, each by itself.
    """
    tags: Original = {}
    with suppress(exiv2.Exiv2Error):
        tags = read_tags(data)
    if not tags:
        with suppress(exiv2.Exiv2Error):
            tags |= read_tags(decoded["exif"].removeprefix(b"Exif\0\0")) if decoded.get("exif") else {}
        tags |= packet_tags(decoded.get("xmp") or b"")
        if decoded.get("original_orientation"):  # the HEIF decoder resets it in the EXIF that it hands over
            tags["Exif.Image.Orientation"] = [str(decoded["original_orientation"])]
    if made := decoded.get("Creation Time"):
        tags[photo_dates.PNG_TAG] = [readable(str(made)).strip()]
    return tags


def packet_tags(packet: bytes) -> Original:
    """The tags of the XMP inside a file, or none if it is damaged."""
    try:
        return xmp_tags(packet) if packet else {}
    except exiv2.Exiv2Error:
        return {}


def sidecar_tags(path: Path) -> Original:
    """The tags of an XMP sidecar."""
    if path.stat().st_size > limits.SIDECAR_BYTES:
        raise MediaError(f"{path.name} is larger than {limits.SIDECAR_BYTES >> 20} MB")
    try:
        tags = xmp_tags(path.read_bytes())
    except exiv2.Exiv2Error as error:
        raise MediaError(f"{path.name} is not XMP in UTF-8") from error
    if not tags and not _is_empty_packet(path):
        raise MediaError(f"{path.name} holds no XMP that can be parsed")
    return tags


def _label(text: str | None) -> str | None:
    """A colour, or a few words such as "To print". Anything else, such as a path, is no label."""
    return text if text and re.fullmatch(r"[\w '-]{1,40}", text) else None


def _is_empty_packet(path: Path) -> bool:
    """exiv2 gives no tags both for a broken packet and for one from which the last has been taken."""
    from lxml import etree

    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError:
        return False
    return next(root.iter("{*}RDF"), None) is not None


def xmp_tags(data: bytes) -> Original:
    """exiv2 knows a sidecar by its very first bytes, and its EXIF and IPTC are only echoes of the XMP."""
    tags = read_tags(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    return {name: values for name, values in tags.items() if name.startswith("Xmp.")}


def interpret(tags: Original) -> Metadata:
    """Choose among the tags that say the same."""

    def every(*names: str) -> list[str]:
        return next((tags[name] for name in names if name in tags), [])

    def first(*names: str) -> str | None:
        return next(iter(every(*names)), None)

    def split(name: str) -> list[str]:
        return [part.strip() for value in every(name) for part in value.split(";") if part.strip()]

    def written(*names: str) -> str | None:
        texts = (tags[name][0] for name in names if name in tags and _is_by_a_person(name, tags[name][0], make, model))
        return next(texts, None)

    make, model = first("Exif.Image.Make", "Xmp.tiff.Make"), first("Exif.Image.Model", "Xmp.tiff.Model")
    paths = [join_levels(path.split("|")) for path in every("Xmp.lr.hierarchicalSubject")]
    paths += _others_paths(every("Xmp.digiKam.TagsList", "Xmp.MicrosoftPhoto.LastKeywordXMP"), paths)
    place = _place(tags)
    if place and not any(
        fold(path).endswith(fold(join_levels(["", place[-1]]))) and fold(path).startswith("places/") for path in paths
    ):
        paths.append(join_levels(["Places", *place]))
    rating = number(first("Xmp.xmp.Rating", "Exif.Image.Rating"))
    if rating is None:
        rating = stars(number(first("Xmp.MicrosoftPhoto.Rating", "Exif.Image.RatingPercent")))
    metadata = Metadata(
        place=join_levels(place) or None,
        lens=first("Exif.Photo.LensModel", "Xmp.exifEX.LensModel", "Xmp.aux.Lens"),
        label=_label(first("Xmp.xmp.Label")) or _COLOUR_LABELS.get(first("Xmp.digiKam.ColorLabel") or ""),
        gps=_position(tags, "Exif.GPSInfo.") or _position(tags, "Xmp.exif."),
        make=make,
        model=model,
        title=written("Xmp.dc.title", "Iptc.Application2.ObjectName", "Exif.Image.XPTitle"),
        caption=written(*_CAPTIONS),
        keywords=every("Xmp.dc.subject", "Iptc.Application2.Keywords") or split("Exif.Image.XPKeywords"),
        hierarchies=list(dict.fromkeys(paths)),
        creator=every("Xmp.dc.creator", "Iptc.Application2.Byline")
        or split("Exif.Image.Artist")
        or split("Exif.Image.XPAuthor"),
        rights=first("Xmp.dc.rights", "Iptc.Application2.Copyright", "Exif.Image.Copyright"),
        rating=rating if rating is not None and -1 <= rating <= 5 else None,
        orientation=int(turn)
        if (turn := first("Exif.Image.Orientation", "Xmp.tiff.Orientation") or "") in [*"2345678"]
        else None,
        marks=_marks(tags),
    )
    return photo_dates.dated(metadata, tags)


def _is_by_a_person(tag: str, text: str, make: str | None, model: str | None) -> bool:
    if tag.endswith("UserComment") and captions.is_camera_data(text):
        return False
    if tag.endswith("ImageDescription") and captions.is_shooting_mode(text, make):
        return False
    return not captions.is_boilerplate(text, make, model)


def _others_paths(paths: list[str], known: list[str]) -> list[str]:
    """digiKam and Windows cannot mark a slash inside a level, so Lightroom's form of the same keyword counts."""
    unmarked = {"/".join(split_levels(path)) for path in known}
    return [path for path in paths if path not in unmarked]


def _place(tags: Original) -> list[str]:
    """Of each level, the first standard that has it counts."""
    levels = (next((tags[name][0] for name in names if name in tags), "") for names in zip(*_PLACES, strict=True))
    return list(dict.fromkeys(level for level in levels if fold(level)))


def _marks(tags: Original) -> list[dict[str, Any]]:
    """Named regions, and IPTC's people, organisations, event and rights. Of a name, the best-placed form counts."""
    found: list[dict[str, Any]] = []
    for prefix in (name.removesuffix("mwg-rs:Name") for name in tags if _MWG_NAME.fullmatch(name)):
        x, y, width, height = (number(tags.get(f"{prefix}mwg-rs:Area/stArea:{part}", [""])[0]) for part in "xywh")
        kind = "person" if tags.get(f"{prefix}mwg-rs:Type") == ["Face"] else "tag"
        found.append({"kind": kind, "value": tags[f"{prefix}mwg-rs:Name"][0]})
        if x is not None and y is not None and width and height:
            found[-1]["stored_box"] = [x - width / 2, y - height / 2, width, height]
    for prefix in (name.removesuffix("PersonDisplayName") for name in tags if _WINDOWS_NAME.fullmatch(name)):
        box = [number(part.strip()) for part in tags.get(f"{prefix}Rectangle", [""])[0].split(",")]
        if (name := tags[f"{prefix}PersonDisplayName"][0]) not in [mark["value"] for mark in found]:
            found.append(
                {"kind": "person", "value": name} | ({"box": box} if len(box) == 4 and None not in box else {})
            )
    for tag, kind in _MARKED.items():
        placed = [mark["value"] for mark in found if mark["kind"] == kind]
        values = tags.get(tag, [])[: 1 if kind in ("event", "terms") else None]  # the rest are translations
        values = "".join(values).splitlines() if kind == "terms" else values
        found += [{"kind": kind, "value": value} for value in values if value not in placed]
    return found


def _position(tags: Original, prefix: str) -> list[float] | None:
    def degrees(name: str) -> float | None:
        text = " ".join(tags.get(prefix + name, []) + tags.get(f"{prefix}{name}Ref", [])).upper()
        parts = [number(part) for part in re.findall(r"[-\d./]+", text)[:3]]
        if not parts or parts[0] is None:
            return None
        size: float = sum(abs(part or 0) / 60**i for i, part in enumerate(parts))
        return -size if re.search(r"^-|\bSOUTH|\bWEST|[\d ][SW]\b", text) else size

    return position(degrees("GPSLatitude"), degrees("GPSLongitude"))
