"""The vectors of a picture's parts, for search by region. `vision.scenes.parts` has the layout."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.analysers.scene import patches
from humlens.media.formats import VISUAL_KINDS

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes:
    from humlens.vision.scenes.parts import appearance, encode_parts

    return encode_parts(appearance(patches(subject)))


ANALYSER = Analyser("parts", 1, VISUAL_KINDS, analyse, deep=True, needs_model=True)
