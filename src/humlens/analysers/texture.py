"""The texture signature of a picture: 74 signed bytes."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.media.formats import VISUAL_KINDS

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes:
    from humlens.vision.texture.signature import texture_signature

    return texture_signature(subject.picture).tobytes()


ANALYSER = Analyser("texture", 1, VISUAL_KINDS, analyse, deep=True)
