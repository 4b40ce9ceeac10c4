"""The JSON sidecars of osxphotos, which hold tags under ExifTool's names, with or without their groups."""

from dataclasses import replace
from typing import Any

from humlens.media import photo_metadata
from humlens.media.dates import parse_moment
from humlens.media.metadata import Metadata, Original
from humlens.text import readable

_TAGS = {
    "DateTimeOriginal": "Exif.Photo.DateTimeOriginal",
    "OffsetTimeOriginal": "Exif.Photo.OffsetTimeOriginal",
    "Title": "Xmp.dc.title",
    "ObjectName": "Iptc.Application2.ObjectName",
    "Description": "Xmp.dc.description",
    "Caption-Abstract": "Iptc.Application2.Caption",
    "ImageDescription": "Exif.Image.ImageDescription",
    "Subject": "Xmp.dc.subject",
    "Keywords": "Iptc.Application2.Keywords",
    "TagsList": "Xmp.digiKam.TagsList",
    "HierarchicalSubject": "Xmp.lr.hierarchicalSubject",
    "PersonInImage": "Xmp.iptcExt.PersonInImage",
    "Rating": "Xmp.xmp.Rating",
    **{f"GPS{part}": f"Exif.GPSInfo.GPS{part}" for part in ("Latitude", "LatitudeRef", "Longitude", "LongitudeRef")},
}
_REGION = {
    "RegionName": "Name",
    "RegionType": "Type",
    **{f"RegionArea{part.upper()}": f"Area/stArea:{part}" for part in "xywh"},
}


def interpret(record: dict[str, Any]) -> Metadata | None:
    """None if the record is not of this kind."""
    if "SourceFile" not in record and not any(name.startswith(("EXIF:", "XMP:", "IPTC:")) for name in record):
        return None
    values = {name.rpartition(":")[2]: texts for name, value in record.items() if (texts := _texts(value))}
    tags: Original = {tag: values[name] for name, tag in _TAGS.items() if name in values}
    for name, part in _REGION.items():
        for index, text in enumerate(values.get(name, []), 1):
            tags[f"Xmp.mwg-rs.Regions/mwg-rs:RegionList[{index}]/mwg-rs:{part}"] = [text]
    coordinates = values.get("GPSCoordinates", [""])[0].replace(",", " ").split()
    if len(coordinates) in (2, 3):  # of a video
        tags |= {"Xmp.exif.GPSLatitude": coordinates[:1], "Xmp.exif.GPSLongitude": coordinates[1:2]}
    metadata = photo_metadata.interpret(tags)
    people = {mark["value"] for mark in metadata.marks}  # whom it also lists as keywords
    metadata = replace(metadata, keywords=[name for name in metadata.keywords if name not in people])
    return metadata.dated(metadata.moment or parse_moment(values.get("CreationDate", [""])[0]), "JSON sidecar")


def _texts(value: Any) -> list[str]:
    plain = (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str | int | float))
    return [text for each in plain if (text := readable(str(each)).strip())]
