"""The windows of a photo, by which words find what is small in it: one `windows.RECORD`."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser
from humlens.analysers.embedding import forward_pass
from humlens.pretrained.registry import SIGLIP

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes:
    from humlens.vision.embedding import windows

    return windows.encode(*windows.cut(forward_pass(subject).tokens))


ANALYSER = Analyser("windows", 1, {"photo"}, analyse, deep=True, models=(SIGLIP,))
