"""The MPEG-7 descriptors that search needs, one after the other, a byte for each value."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.media.formats import VISUAL_KINDS

if TYPE_CHECKING:
    from humlens.media.subject import Subject

COLOR_LAYOUT = slice(0, 12)
COLOR_STRUCTURE = slice(12, 268)
EDGE_HISTOGRAM = slice(268, 348)


def analyse(subject: "Subject") -> bytes:
    from humlens.vision import mpeg7

    extractors = (mpeg7.color_layout, mpeg7.color_structure, mpeg7.edge_histogram)
    return b"".join(extract(subject.picture).tobytes() for extract in extractors)


ANALYSER = Analyser("mpeg7", 1, VISUAL_KINDS, analyse)
