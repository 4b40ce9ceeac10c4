"""Quantised descriptors as XML in the MPEG-7 schema of 2004."""

from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from humlens.vision.mpeg7.browsing import DIRECTIONS, REGULARITIES, SCALES
from humlens.vision.mpeg7.dominant_colour import ABSENT

NAMESPACE = "urn:mpeg:mpeg7:schema:2004"
_MPEG7, _TYPE = f"{{{NAMESPACE}}}", "{http://www.w3.org/2001/XMLSchema-instance}type"

# The descriptors that are only lists of numbers: each child, and the part of the values that it holds.
_LISTS: dict[str, dict[str, slice]] = {
    "ScalableColor": {"Coeff": np.s_[:]},
    "ColorLayout": {
        "YDCCoeff": np.s_[:1],
        "CbDCCoeff": np.s_[6:7],
        "CrDCCoeff": np.s_[9:10],
        "YACCoeff5": np.s_[1:6],
        "CbACCoeff2": np.s_[7:9],
        "CrACCoeff2": np.s_[10:],
    },
    "ColorStructure": {"Values": np.s_[:]},
    "HomogeneousTexture": {
        "Average": np.s_[:1],
        "StandardDeviation": np.s_[1:2],
        "Energy": np.s_[2:32],
        "EnergyDeviation": np.s_[32:],
    },
    "EdgeHistogram": {"BinCounts": np.s_[:]},
    "RegionShape": {"MagnitudeOfART": np.s_[:]},
}


def descriptor_element(name: str, values: np.ndarray, tag: str = "Descriptor", *, discarded: int = 0) -> Element:
    """Write one descriptor, for a document whose default namespace is `NAMESPACE`.

    Args:
        name: The descriptor's name.
        values: Its codes.
        tag: In a still region it is `VisualDescriptor`.
        discarded: How many of Scalable Color's lowest bits are left out.

    Returns:
        The XML element.
    """
    element = Element(_MPEG7 + tag, {_TYPE: f"{name}Type"})
    for child, part in _LISTS.get(name, {}).items():
        _add(element, child, *values[part])
    if name == "ScalableColor":
        element.attrib |= {"numOfCoeff": str(len(values)), "numOfBitplanesDiscarded": str(discarded)}
    elif name == "ColorStructure":
        element.set("colorQuant", str(len(values).bit_length() - 5))
    elif name == "DominantColor":
        _add(element, "SpatialCoherency", values[0, 7] if values.shape[1] > 4 else 0)  # 0 says "not computed"
        for row in values[values[:, 0] != ABSENT]:
            value = SubElement(element, f"{_MPEG7}Value")
            _add(value, "Percentage", row[0])
            _add(value, "Index", *row[1:4])
            if len(row) > 4:
                _add(value, "ColorVariance", *row[4:7])
    elif name == "TextureBrowsing":
        _add(element, "Regularity", REGULARITIES[values[0]])
        for direction, scale in values[1:].reshape(2, 2):
            _add(element, "Direction", DIRECTIONS[direction])
            _add(element, "Scale", SCALES[scale])
    elif name == "ContourShape":
        _add(element, "GlobalCurvature", *values[:2])
        if values[5]:
            _add(element, "PrototypeCurvature", *values[2:4])
        _add(element, "HighestPeakY", values[5])
        for place, height in values[6:].reshape(-1, 2):
            if height:
                SubElement(element, f"{_MPEG7}Peak", peakX=str(place), peakY=str(height))
    return element


def _add(parent: Element, tag: str, *values: object) -> None:
    SubElement(parent, _MPEG7 + tag).text = " ".join(map(str, values))


def to_xml(descriptors: Mapping[str, np.ndarray], *, discarded: int = 0) -> str:
    """Write descriptors as a whole MPEG-7 document.

    Args:
        descriptors: What `describe` gave.
        discarded: How many of Scalable Color's lowest bits are left out.

    Returns:
        The XML.
    """
    root = Element(f"{_MPEG7}Mpeg7")
    unit = SubElement(root, f"{_MPEG7}DescriptionUnit", {_TYPE: "DescriptorCollectionType"})
    unit.extend(descriptor_element(name, values, discarded=discarded) for name, values in descriptors.items())
    ElementTree.indent(root)
    ElementTree.register_namespace("", NAMESPACE)
    return str(ElementTree.tostring(root, "utf-8", xml_declaration=True), "utf-8")
