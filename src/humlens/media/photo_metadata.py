"""EXIF, IPTC and XMP, embedded or in a sidecar. Text prefers XMP, then IPTC, then EXIF."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import exiv2

from humlens import limits
from humlens.errors import MediaError
from humlens.media.dates import parse_moment
from humlens.media.metadata import Metadata, Original, position
from humlens.text import readable

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

_LONGEST_BINARY_BYTES = 256

# Each moment is a date tag and the tag that completes it with a time or a zone. No tag of a later edit is here.
_MOMENTS = [
    ("Exif.Photo.DateTimeOriginal", "", "Exif.Photo.OffsetTimeOriginal"),
    ("Exif.Image.DateTimeOriginal", "", ""),
    ("Xmp.exif.DateTimeOriginal", "", ""),
    ("Xmp.photoshop.DateCreated", "", ""),
    ("Iptc.Application2.DateCreated", "T", "Iptc.Application2.TimeCreated"),
    ("Exif.Photo.DateTimeDigitized", "", "Exif.Photo.OffsetTimeDigitized"),
    ("Xmp.xmp.CreateDate", "", ""),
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
_CAMERA_BOILERPLATE = re.compile(r"(SONY DSC|(\w+ )?DIGITAL CAMERA|SAMSUNG( CAMERA PICTURES)?|default)")
_COLOUR_LABELS = dict(
    zip("123456789", ["Red", "Orange", "Yellow", "Green", "Blue", "Magenta", "Gray", "Black", "White"], strict=True)
)


def read_tags(data: bytes) -> Original:
    """Every tag in the bytes of a picture or a sidecar. Raises `exiv2.Exiv2Error` if they cannot be parsed."""
    image = exiv2.ImageFactory.open(data)  # bytes, because exiv2 refuses paths that are not UTF-8
    image.readMetadata()
    tags: Original = {}
    for block in (image.exifData(), image.iptcData(), image.xmpData()):
        for datum in block:
            for value in _values(datum):
                if text := readable(value.partition("\0")[0]).strip():
                    tags.setdefault(datum.key(), []).append(text)
    return tags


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


def embedded_tags(path: Path) -> Original:
    """A picture's tags. Damaged metadata does not make a picture unreadable, so it gives none."""
    try:
        return read_tags(path.read_bytes())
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
    if not tags:
        raise MediaError(f"{path.name} holds no XMP that can be parsed")
    return tags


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

    caption = first("Xmp.dc.description", "Iptc.Application2.Caption", "Exif.Image.ImageDescription")
    paths = [path.replace("|", "/") for path in every("Xmp.lr.hierarchicalSubject")]
    paths += every("Xmp.digiKam.TagsList", "Xmp.MicrosoftPhoto.LastKeywordXMP")
    captured, utc_offset = _captured(tags)
    rating = _number(first("Xmp.xmp.Rating", "Exif.Image.Rating"))
    return Metadata(
        captured=captured,
        utc_offset=utc_offset,
        gps=_position(tags, "Exif.GPSInfo.") or _position(tags, "Xmp.exif."),
        make=first("Exif.Image.Make", "Xmp.tiff.Make"),
        model=first("Exif.Image.Model", "Xmp.tiff.Model"),
        lens=first("Exif.Photo.LensModel", "Xmp.exifEX.LensModel", "Xmp.aux.Lens"),
        label=first("Xmp.xmp.Label") or _COLOUR_LABELS.get(first("Xmp.digiKam.ColorLabel") or ""),
        title=first("Xmp.dc.title", "Iptc.Application2.ObjectName", "Exif.Image.XPTitle"),
        caption=None if caption and _CAMERA_BOILERPLATE.fullmatch(caption) else caption,
        keywords=every("Xmp.dc.subject", "Iptc.Application2.Keywords") or split("Exif.Image.XPKeywords"),
        hierarchies=list(dict.fromkeys(paths)),
        creator=every("Xmp.dc.creator", "Iptc.Application2.Byline") or split("Exif.Image.Artist"),
        rights=first("Xmp.dc.rights", "Iptc.Application2.Copyright", "Exif.Image.Copyright"),
        rating=rating if rating is not None and -1 <= rating <= 5 else None,
        orientation=int(turn)
        if (turn := first("Exif.Image.Orientation", "Xmp.tiff.Orientation") or "") in [*"2345678"]
        else None,
        marks=_marks(tags),
    )


def _marks(tags: Original) -> list[dict[str, Any]]:
    """Named regions, and IPTC's people, organisations, event and rights. Of a name, the best-placed form counts."""
    found: list[dict[str, Any]] = []
    for prefix in (name.removesuffix("mwg-rs:Name") for name in tags if _MWG_NAME.fullmatch(name)):
        x, y, width, height = (_number(tags.get(f"{prefix}mwg-rs:Area/stArea:{part}", [""])[0]) for part in "xywh")
        kind = "person" if tags.get(f"{prefix}mwg-rs:Type") == ["Face"] else "tag"
        found.append({"kind": kind, "value": tags[f"{prefix}mwg-rs:Name"][0]})
        if x is not None and y is not None and width and height:
            found[-1]["stored_box"] = [x - width / 2, y - height / 2, width, height]
    for prefix in (name.removesuffix("PersonDisplayName") for name in tags if _WINDOWS_NAME.fullmatch(name)):
        box = [_number(part.strip()) for part in tags.get(f"{prefix}Rectangle", [""])[0].split(",")]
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


def _captured(tags: Original) -> tuple[str | None, str | None]:
    for date, joint, rest in _MOMENTS:
        if date in tags and (moment := parse_moment(joint.join([tags[date][0], *tags.get(rest, [])[:1]]))):
            # exiv2 prints +00:00 for an IPTC time that has no zone
            return (moment[0], None) if joint and moment[1] == "+00:00" else moment
    return None, None


def _number(text: str | None) -> float | None:
    if not text or not re.fullmatch(r"[+-]?\d{1,20}(\.\d{1,30}|/0{0,20}[1-9]\d{0,20})?", text):
        return None
    return float(Fraction(text))


def _position(tags: Original, prefix: str) -> list[float] | None:
    def degrees(name: str) -> float | None:
        text = " ".join(tags.get(prefix + name, []) + tags.get(f"{prefix}{name}Ref", [])).upper()
        parts = [_number(part) for part in re.findall(r"[-\d./]+", text)[:3]]
        if not parts or parts[0] is None:
            return None
        size: float = sum(abs(part or 0) / 60**i for i, part in enumerate(parts))
        return -size if re.search(r"^-|\bSOUTH|\bWEST|[\d ][SW]\b", text) else size

    return position(degrees("GPSLatitude"), degrees("GPSLongitude"))
