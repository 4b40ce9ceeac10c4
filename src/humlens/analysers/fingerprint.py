"""The 64 bits by which near duplicates are found."""

from typing import TYPE_CHECKING

from humlens.analysers import Analyser

if TYPE_CHECKING:
    from humlens.media.subject import Subject


def analyse(subject: "Subject") -> bytes:
    from humlens.vision.likeness import fingerprint

    return fingerprint(subject.image)


ANALYSER = Analyser("fingerprint", 1, frozenset({"photo"}), analyse)
