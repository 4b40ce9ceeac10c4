"""The MPEG-7 descriptors that search needs, and the outline and grids that go with them, one after the other."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.media.formats import VISUAL_KINDS
from humlens.ontology.features import Description, Extracted
from humlens.ontology.terms import Triple

if TYPE_CHECKING:
    import numpy as np

    from humlens.media.subject import Subject

_PARTS = {
    "ColorLayout": slice(0, 12),
    "ColorStructure": slice(12, 268),
    "EdgeHistogram": slice(268, 348),
    "ScalableColor": slice(348, 604),  # 128 little-endian int16; all else is a byte for each value
    "DominantColor": slice(604, 636),
    "HomogeneousTexture": slice(636, 698),
    "RegionShape": slice(698, 733),
    "ContourShape": slice(733, 757),
    "outline": slice(757, 873),
    "colours": slice(873, 1065),
    "lines": slice(1065, 1321),
}


def analyse(subject: "Subject") -> bytes:
    import numpy as np
    from PIL import Image

    from humlens.vision import mpeg7, shapes, sketches
    from humlens.vision.mpeg7 import common, contour, dominant_colour, homogeneous, silhouettes

    picture, grey = subject.picture, common.mean_grey(subject.picture)
    whole = Image.fromarray(grey).resize((homogeneous.SIDE,) * 2, Image.Resampling.BICUBIC)
    mask, small = shapes.mask_of(subject.image), sketches.miniature(subject.image)
    outline = silhouettes.outline(mask, contour.POINTS)
    parts = (
        mpeg7.color_layout(picture),
        mpeg7.color_structure(picture),
        mpeg7.edge_histogram(grey),
        mpeg7.scalable_color(picture)[:128].astype("<i2"),
        dominant_colour.padded(mpeg7.dominant_color(picture, bits=4)),
        mpeg7.homogeneous_texture(np.asarray(whole)),
        mpeg7.region_shape(mask),
        contour.of_outline(outline),
        shapes.outline_spectrum(outline),
        sketches.colour_grid(small),
        sketches.line_grid(small),
    )
    return b"".join(values.tobytes() for values in parts)


def part(rows: "np.ndarray", name: str) -> "np.ndarray":
    """One part of stored results, which are uint8 along the last axis, in the form that its extractor gives."""
    values = rows[..., _PARTS[name]]
    if name == "ScalableColor":
        return values.copy().view("<i2")
    tuples = {"DominantColor": (8, 4), "colours": (64, 3)}
    return values.reshape(*values.shape[:-1], *tuples[name]) if name in tuples else values


def stored_descriptors(data: bytes) -> "dict[str, np.ndarray]":
    """The standard's descriptors in one stored result, by name, as `mpeg7.descriptor_element` takes them."""
    import numpy as np

    return {name: part(np.frombuffer(data, np.uint8), name) for name in _PARTS if name[0].isupper()}


def describe(found: Extracted) -> Iterator[Triple]:
    for name, values in stored_descriptors(found.stored).items():
        yield from found.data(name, f"MPEG-7 {name}Type", values.ravel().tolist())


ANALYSER = Analyser("mpeg7", 2, VISUAL_KINDS, analyse)
DESCRIPTION = Description(describe)
