"""A picture's parts as segments with vectors, for search by region. The bytes say which part each patch is in."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.analysers.scene import patches
from humlens.media.formats import VISUAL_KINDS
from humlens.model.analysis import Analysis, Segment
from humlens.pretrained.registry import SIGLIP

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> Analysis:
    from humlens.vision.scenes.parts import appearance, box_around, cluster_parts

    vectors, part_of_patch = cluster_parts(appearance(patches(subject)))
    segments = tuple(
        Segment(number, box=box_around(part_of_patch == number), vector=vector.tobytes())
        for number, vector in enumerate(vectors)
        if vector.any()
    )
    return Analysis(part_of_patch.tobytes(), segments)


ANALYSER = Analyser("parts", 2, VISUAL_KINDS, analyse, deep=True, models=(SIGLIP,))
